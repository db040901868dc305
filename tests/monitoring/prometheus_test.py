"""Has a real Prometheus scrape a real daemon, and holds the alerts, the dashboard and the manual to its metrics."""

import json
import re
import subprocess
import unittest
import urllib.parse
from typing import Any

import faulty_daemon
from faulty_daemon import EVENTS, PATHS, ROOT, eventually, get

ALERTS = ROOT / "monitoring" / "alerts.yml"
MANUAL = (ROOT / "docs" / "monitoring.md").read_text()


class PrometheusTest(faulty_daemon.FaultyDaemonTest):
    api: str

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        settings = cls.folder / "prometheus.yml"
        settings.write_text(json.dumps({
            "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
            "rule_files": [str(ALERTS)],
            "scrape_configs": [{"job_name": "hairtrigger",
                                "static_configs": [{"targets": [cls.address.removeprefix("http://")]}]}]}))
        cls.start("prometheus", "prometheus", f"--config.file={settings}", "--web.listen-address=127.0.0.1:0",
                  f"--storage.tsdb.path={cls.folder}/data")
        cls.api = "http://" + cls.await_log("prometheus", r'"Listening on" address=(\S+)') + "/api/v1"
        cls.await_log("prometheus", "(Server is ready)")
        eventually(lambda: cls.query("hairtrigger_events_received_total == 0"))
        cls.take_results()
        cls.send_events()
        for awaited in (f"hairtrigger_events_published_total == {EVENTS}", "hairtrigger_beam_spot_length_meters",
                        'hairtrigger_channels{kind="crystal",verdict="hot"} > 0'):
            eventually(lambda: cls.query(awaited))

    @classmethod
    def query(cls, expression: str) -> list[Any]:
        return list(json.loads(get(f"{cls.api}/query?query={urllib.parse.quote(expression)}"))["data"]["result"])

    def value(self, expression: str) -> float:
        (series,) = self.query(expression)
        return float(series["value"][1])

    def test_promtool_finds_no_fault(self) -> None:
        subprocess.run(["promtool", "check", "metrics"], input=get(self.address + "/metrics"), text=True, check=True)
        subprocess.run(["promtool", "check", "rules", ALERTS], check=True)

    def test_every_event_is_counted(self) -> None:
        for name in ("events_received_total", "events_reconstructed_total", "events_accepted_total", "batch_events_sum",
                     "latency_seconds_count", 'path_accepted_total{path="Tracks1"}',
                     'stream_sent_total{stream="physics"}'):
            with self.subTest(name):
                eventually(lambda: self.value(f"hairtrigger_{name}") >= EVENTS)
                self.assertEqual(self.value(f"hairtrigger_{name}"), EVENTS)
        self.assertEqual(self.value("count(hairtrigger_path_accepted_total)"), PATHS)
        self.assertEqual(self.value('hairtrigger_info{backend="cpu",version=~"[0-9.]+"}'), 1)
        self.assertLess(self.value('count({__name__=~"hairtrigger_.*",path=""})'), 200)

    def test_the_faulty_channels_raise_their_alert(self) -> None:
        alerts = 'ALERTS{alertname="HairtriggerOddChannels"}'
        eventually(lambda: len(self.query(alerts)) >= 2)
        self.assertCountEqual([(each["metric"]["kind"], each["metric"]["verdict"]) for each in self.query(alerts)],
                              [("module", "dead"), ("crystal", "hot")])

    def test_every_query_of_the_dashboard_gives_data(self) -> None:
        panels = json.loads((ROOT / "monitoring" / "dashboard.json").read_text())["panels"]
        targets = [target for panel in panels for target in panel["targets"]]
        self.assertTrue(targets)
        for target in targets:
            with self.subTest(target["expr"]):
                series = self.query(target["expr"].replace("$instance", ".*").replace("$__rate_interval", "5m"))
                self.assertTrue(series)
                self.assertLessEqual(set(re.findall(r"{{(\w+)}}", target["legendFormat"])), set(series[0]["metric"]))

    def test_the_alerts_select_series_that_exist(self) -> None:
        selectors = set(re.findall(r"(?<!:)hairtrigger_\w+(?:{.*?})?", ALERTS.read_text()))
        self.assertTrue(selectors)
        self.assertEqual([selector for selector in selectors if not self.query(selector)], [])

    def test_each_metric_and_alert_is_in_the_manual_and_each_alert_is_tested(self) -> None:
        metrics = re.findall(r"^# TYPE hairtrigger_(\w+)", get(self.address + "/metrics"), re.MULTILINE)
        rows = re.findall(r"^\| (.*?) \|", MANUAL[MANUAL.index("### Metrics"):], re.MULTILINE)
        alerts = re.findall(r"alert: (\w+)", ALERTS.read_text())
        self.assertCountEqual(re.findall(r"`(\w+)`", " ".join(rows)), metrics + alerts)
        tested = re.findall(r"- alertname: (\w+)", (ROOT / "tests" / "monitoring" / "alerts_test.yml").read_text())
        self.assertCountEqual(tested, alerts)


if __name__ == "__main__":
    unittest.main()
