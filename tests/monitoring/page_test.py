"""Follows a real daemon's status page in headless Chromium."""

import json
import os
import shutil
import signal
import unittest
from typing import Any

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

import faulty_daemon
from faulty_daemon import EVENTS, PATHS, eventually, get

DEAD, HOT, TRACK = [255, 84, 104], [255, 196, 77], [76, 181, 245]


def open_browser() -> Any:
    options: Any = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.ignore_local_proxy_environment_variables()
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
                 "disable-component-update", "disable-sync", "disable-dev-shm-usage", "window-size=1600,1400",
                 "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    return webdriver.Chrome(service=Service(str(shutil.which("chromedriver"))), options=options)


class PageTest(faulty_daemon.FaultyDaemonTest):
    def text(self, selector: str) -> str:
        return str(self.browser.execute_script("return document.querySelector(arguments[0]).textContent", selector))

    def await_text(self, selector: str, wanted: str) -> None:
        eventually(lambda: wanted in self.text(selector))

    def rows(self, table: str) -> Any:
        return self.browser.execute_script("""return [...document.getElementById(arguments[0]).tBodies[0].rows]
            .map((row) => [...row.cells].map((cell) => cell.textContent))""", table)

    def places(self, selector: str, colour: list[int]) -> Any:
        """For each canvas, the centre of what has that colour, in shares of its size from the top left; or None."""
        return self.browser.execute_script("""return [...document.querySelectorAll(arguments[0])].map((canvas) => {
            const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
            let [count, x, y] = [0, 0, 0];
            for (let i = 0; i < width * height; ++i) {
              if (arguments[1].some((part, k) => Math.abs(data[4 * i + k] - part) > 8)) continue;
              [count, x, y] = [count + 1, x + i % width, y + Math.floor(i / width)];
            }
            return count > 0 ? [x / count / width, y / count / height] : null;
        })""", selector, colour)

    def test_the_page_follows_a_run(self) -> None:
        self.browser = open_browser()
        self.addCleanup(self.browser.quit)
        self.browser.get(self.address)
        self.await_text("#identity", "cpu")
        self.send_events()
        self.await_text("#state", "held back")
        self.take_results()
        self.await_text("#tiles > :nth-child(2)", f"{EVENTS} in all")
        self.check_occupancy()
        self.check_physics()
        self.check_paths()
        self.assertEqual(self.browser.get_log("browser"), [])

        status = json.loads(get(self.address + "/status.json"))
        self.daemon.send_signal(signal.SIGSTOP)
        self.await_text("#state", "unreachable")
        self.check_names_stay_text(status)
        self.check_self_calibration(status)
        self.daemon.send_signal(signal.SIGCONT)
        self.await_text("#state", "idle")
        self.daemon.terminate()
        self.await_text("#notices", "does not answer")
        self.assertEqual(self.daemon.wait(), 0)

    def check_occupancy(self) -> None:
        self.await_text("#notices", "The occupancy shows 1 dead module, 1 hot crystal.")
        self.assertEqual([row[:2] for row in self.rows("findings")],
                         [["Module 42: layer 0, r 2.7 cm, z −10.1 cm, φ +166°", "dead"],
                          ["Crystal 838941796: EB, iη +30, iφ 100", "hot"]])
        module, *other_layers = self.places("#modules canvas", DEAD)
        crystal, *endcaps = self.places("#crystals canvas", HOT)
        self.assertEqual(other_layers + endcaps, [None] * 11)
        for found, expected in zip(module + crystal, (2.5 / 8, 0.5 / 12, 99.5 / 360, 55.5 / 170)):
            self.assertAlmostEqual(found, expected, delta=0.02)

    def check_physics(self) -> None:
        self.await_text("#event-note", "run 1, section")
        self.assertIsNotNone(self.places("#event", TRACK)[0])
        self.assertRegex(self.text("#vertex-note"), r"mean .0\.\d+ cm, rms [2-5]\.\d+ cm")
        self.await_text("#beam-note", ") cm")
        for chart in ("rates", "latency", "vertices", "beam"):
            eventually(lambda: bool(self.browser.execute_script(
                "return Chart.getChart(arguments[0]).data.datasets[0].data.some((point) => point.y)", chart)))
        self.assertIn(["physics", str(EVENTS)], [row[::2] for row in self.rows("streams")])

    def check_paths(self) -> None:
        self.assertEqual(len(self.rows("paths")), PATHS)
        self.assertEqual(self.rows("paths")[0][::5], ["Tracks1", str(EVENTS)])
        self.browser.find_element("id", "path-filter").send_keys("tracks20")
        for expected in (["Tracks20", "Tracks200"], ["Tracks200", "Tracks20"]):
            self.browser.find_element("css selector", "#paths th button").click()
            self.assertEqual([row[0] for row in self.rows("paths")], expected)

    def check_self_calibration(self, status: Any) -> None:
        def shown(offset: float | None, scale: float | None, shift: float | None = 0) -> Any:
            measured = {"beamX": 0.016, "beamY": -0.012, "beamOffset": offset, "errorScale": scale,
                        "extraHitError": 0.004, "barrelShift": shift, "secondSearches": 0.25}
            return self.browser.execute_script("""const status = arguments[0];
                return import("./status.js").then(({ assess, drawStatus }) => {
                  drawStatus(status);
                  const warnings = [...document.querySelectorAll("#tiles .warning")].map((tile) => tile.textContent);
                  return [...warnings, ...assess(status).notices.map((notice) => notice.text)];
                })""", {**status, "inputAge": 0, "selfCalibration": measured})

        self.assertEqual(shown(None, None, None), [])
        self.assertEqual(shown(0.009, 1.25, 0.009), [])
        self.assertEqual(shown(0.02, 1), ["Beam offset200 µmat x 160 µm, y -120 µm",
                                          "The beam is 200 µm from the conditions' beam spot."])
        self.assertEqual(shown(0.001, 1.5), ["Error scale1.50+40 µm; 25 % searched twice",
                                             "Residuals are 1.5 times those expected: check the alignment."])
        self.assertEqual(shown(0.001, 1, 0.02), ["Barrel shift200 µmof its furthest quadrant",
                                                 "The barrel is shifted by 200 µm: check the alignment."])

    def check_names_stay_text(self, status: Any) -> None:
        name = "<b>tracks20</b>"
        self.browser.execute_script("""const name = arguments[0];
            return import("./status.js").then(({ drawStatus }) => drawStatus({ ...arguments[1],
              hardware: name, paths: [{ ...arguments[1].paths[0], name }] }))""", name, status)
        self.assertEqual(self.rows("paths")[0][0], name)
        self.assertIn(name, self.text("#identity"))


if __name__ == "__main__":
    unittest.main()
