"""Recordings: old ones, torn ones, and those in a command's way. Usage: stored_test.py PROGRAM"""
import resource
import signal
import subprocess
import time
import unittest
from pathlib import Path

from program_case import FIXTURES, PROGRAM, ProgramCase, rows

EVENTS = FIXTURES / "0.1.0/events.rec"
RESULTS = FIXTURES / "0.1.0/results.rec"
HEADER_BYTES = 128
RECORD_BYTES = EVENTS.stat().st_size - HEADER_BYTES


class Fixtures(ProgramCase):
    """Never make these files again: they stand for those that users have. A later release may add columns."""

    def test_results_hold_what_they_did(self) -> None:
        for recording in RESULTS, FIXTURES / "menu/results.rec":
            self.succeed("dump", recording, "--csv", "now")
            tables = list(recording.with_suffix("").iterdir())
            self.assertGreaterEqual(len(tables), 4)
            for table in tables:
                then, now = rows(table), rows(self.folder / "now" / table.name)
                self.assertEqual([{name: row[name] for name in then[0]} for row in now], then, table)

    def test_events_give_the_digis_that_they_did(self) -> None:
        self.assertIn("run 1 section 1 event 0: 108 fragments, 878 words", self.succeed("dump", EVENTS))
        self.succeed("process", EVENTS, "--csv", "out")
        self.assertEqual([(row["status"], row["digis"]) for row in rows(self.folder / "out/events.csv")],
                         [("ok", "419")])

    def test_a_stream_copy_gives_its_input(self) -> None:
        self.succeed("process", FIXTURES / "menu/results.rec", "--csv", "out")
        [then], [now] = rows(FIXTURES / "menu/results/events.csv"), rows(self.folder / "out/events.csv")
        for name in "event", "lumi_section", "bunch_crossing", "digis", "ecal_hits":
            self.assertEqual(now[name], then[name])

    def test_printed_settings_load(self) -> None:
        printed = self.succeed("check-config", "--config", FIXTURES / "0.1.0/settings.yaml")
        self.assertIn(" fit: riemann\n", printed)
        self.assertIn(" threads: 3\n", printed)


class Torn(ProgramCase):
    def source(self) -> str:
        endpoint = f"ipc://{self.folder}/link"
        self.start("replay", EVENTS, "--to", endpoint, "--count", 10**6, "--rate", 2000)
        return endpoint

    def test_record_killed_leaves_every_whole_message(self) -> None:
        file = self.folder / "out.rec"
        record = self.start("record", file, "--from", self.source())
        while record.poll() is None and (not file.exists() or file.stat().st_size < 20 * RECORD_BYTES):
            time.sleep(0.001)
        record.kill()
        self.assertEqual(record.wait(), -signal.SIGKILL)
        whole, torn = divmod(file.stat().st_size - HEADER_BYTES, RECORD_BYTES)
        output = self.refuse(1, "cut short", "dump", file) if torn else self.succeed("dump", file)
        self.assertIn(f"\n{whole} messages\n", output)

    def test_record_out_of_disk_says_what_it_kept(self) -> None:
        caps = {resource.RLIMIT_FSIZE: HEADER_BYTES + 3 * RECORD_BYTES + 100}
        self.refuse(1, "out.rec holds 3 whole messages; the rest cannot be written: File too large",
                    "record", "out.rec", "--from", self.source(), caps=caps)
        lost = f"out.rec: the message at byte {HEADER_BYTES + 3 * RECORD_BYTES} is cut short"
        self.assertIn("\n3 messages\n", self.refuse(1, lost, "dump", "out.rec"))

    def test_every_writer_reports_a_full_disk(self) -> None:
        to_files: list[list[object]] = [
            ["record", "--from", f"ipc://{self.folder}/link"], ["process", EVENTS, "--output"], ["simulate"],
            ["merge", RESULTS, "--output"], ["missing", EVENTS, RESULTS, "--output"]]
        to_folders: list[list[object]] = [
            ["process", EVENTS, "--csv"], ["dump", RESULTS, "--csv"], ["describe"],
            ["simulate", "/dev/null", "--force", "--events", 1, "--pileup", 0, "--truth"]]
        for command in to_files:
            self.refuse(1, "cannot write /dev/full: No space left", *command, "/dev/full", "--force")
        for command in to_folders:
            self.refuse(1, f"{command[0]}/.*: File too large", *command, command[0], caps={resource.RLIMIT_FSIZE: 200})

    def test_process_writes_what_it_can_of_a_csv_cut_short(self) -> None:
        for header, row in ("module,row,column,adc", "1,2,3,90"), ("detid," + ",".join(f"w{i}" for i in range(10)),
                                                                   "838861313" + ",4300" * 10):
            self.save("cut.csv", f"event,{header}\n5,{row}\n4,{row}\n6,{row}\n6,{row[:-5]}")
            self.refuse(1, "cut.csv: line 5: .*cut short.*event 6", "process", "cut.csv", "--csv", "out")
            self.assertEqual([row["event"] for row in rows(self.folder / "out/events.csv")], ["4", "5"])


class InTheWay(ProgramCase):
    def test_no_command_overwrites_a_recording_unasked(self) -> None:
        commands: list[tuple[str, list[object]]] = [
            ("old", ["simulate", "old"]),
            ("old", ["merge", RESULTS, "--output", "old"]),
            ("old", ["missing", EVENTS, RESULTS, "--output", "old"]),
            ("key.public", ["keygen", "key"]),
            ("a/tracks.csv", ["process", EVENTS, "--csv", "a"]),
            ("b/events.csv", ["dump", "b/events.csv", "--csv", "b"]),
            ("c/sections.csv", ["dump", FIXTURES / "menu/results.rec", "--csv", "c"]),
            ("d/modules.csv", ["describe", "d"]),
            ("e/truth_showers.csv.gz", ["simulate", "new", "--truth", "e"])]
        for name, command in commands:
            file = self.save(name, RESULTS.read_bytes())
            self.refuse(2, f"{name} (exists|is a recording)", *command)
            self.assertEqual(file.read_bytes(), RESULTS.read_bytes())


class Failing(ProgramCase):
    def contents(self) -> dict[Path, bytes]:
        return {file: file.read_bytes() for file in self.folder.rglob("*") if file.is_file()}

    def test_no_command_that_fails_harms_a_file_or_leaves_one(self) -> None:
        self.succeed("simulate", "old", "--events", 2, "--pileup", 0, "--truth", "out")
        self.succeed("process", "old", "--csv", "out")
        self.succeed("describe", "out")
        self.save("bad.csv", "event,module,row,column,adc\n1,1,2,3,90\n2,1,2,3,90\n3,x,2,3,90\n4,1,2,3,90\n")
        before = self.contents()
        full = {resource.RLIMIT_FSIZE: 200}
        for name in "old", "new":
            output = "--output", name, "--force"
            self.refuse(2, "results", "process", RESULTS, "--csv", "out", *output)
            self.refuse(1, "module is 'x'", "process", "bad.csv", "--csv", "out", *output)
            self.refuse(2, "holds events", "merge", RESULTS, EVENTS, *output)
            self.refuse(1, "too large", "missing", EVENTS, RESULTS, "--count", 3, *output, caps=full)
            self.refuse(1, "too large", "simulate", name, "--force", "--truth", "out", caps=full)
        self.refuse(1, "too large", "dump", FIXTURES / "menu/results.rec", "--csv", "out", caps=full)
        self.refuse(1, "too large", "describe", "out", "--force", caps=full)
        self.assertEqual(self.contents(), before)

    def test_a_replaced_file_keeps_its_link_and_its_mode(self) -> None:
        self.save("private", "old").chmod(0o600)
        (self.folder / "link").symlink_to("private")
        self.succeed("merge", RESULTS, "--output", "link", "--force")
        self.assertTrue((self.folder / "link").is_symlink())
        self.assertEqual((self.folder / "private").stat().st_mode & 0o777, 0o600)
        self.assertIn("\n1 messages\n", self.succeed("dump", "private"))

    def test_a_dash_is_the_standard_output(self) -> None:
        self.succeed("process", EVENTS, "--output", "file")
        piped = subprocess.check_output([PROGRAM, "process", EVENTS, "--output", "-"], cwd=self.folder)
        self.assertEqual(self.contents(), {self.folder / "file": piped})


unittest.main()
