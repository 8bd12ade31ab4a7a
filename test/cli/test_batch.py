"""Many modules in one run."""

import json
import os
import signal
import subprocess
import time
import unittest

import command_kit
from command_kit import on_terminal

import corpus
import kit


def meet_at(pipe, process):
    """Opens a named pipe for writing, once the batch has come to it."""
    while process.poll() is None:
        try:
            return open(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK), "wb")
        except OSError:
            time.sleep(0.01)
    raise AssertionError(f"the batch exits {process.returncode} before it reads {pipe}")


class Batch(command_kit.TestCase):
    def setUp(self):
        super().setUp()
        self.folder = self.scratch / "out"

    def module_at(self, *names):
        for name in names:
            self.write(name, self.plain.read_bytes())

    def batch(self, *arguments, **options):
        return kit.spvmend("--output-dir=out", *arguments, cwd=self.scratch, **options)

    def written(self):
        files = self.files()
        return sorted(str(p.relative_to(self.folder)) for p in files if self.folder in p.parents)

    def test_takes_files_folders_and_lists(self):
        self.module_at("x/a.spv", "tree/b.spv", "tree/deep/er/b.spv", "y/c d.bin", "z/e.spv")
        self.write("tree/readme.txt", "not a module")
        (self.scratch / "tree/loop").symlink_to(".")
        self.write("list", "\ufeff# shaders\r\ny/c d.bin \r\n\r\nz/\r\n")
        result = kit.succeeded(self.batch("x/a.spv", "tree", "@list"))
        self.assertEqual(self.written(), ["a.spv", "b.spv", "c d.bin", "deep/er/b.spv", "e.spv"])
        self.assertEqual(result.stdout + result.stderr, "")

    def test_reads_a_list_from_standard_input(self):
        kit.succeeded(self.batch("@-", input="plain.spv\n"))
        self.assertEqual(self.written(), ["plain.spv"])

    def test_leaves_out_its_own_earlier_results(self):
        (self.scratch / "plain.spvasm").unlink()
        for _ in range(2):
            kit.succeeded(self.batch("."))
        self.assertEqual(self.written(), ["plain.spv"])

    def test_works_in_place(self):
        self.module_at("out/a.spv", "out/deep/b.spv")
        kit.succeeded(self.batch("-O", "out"))
        for name in ("a.spv", "deep/b.spv"):
            self.assertEqual((self.folder / name).read_bytes(), self.output_of("-O", self.plain))

    def test_refuses_before_any_work(self):
        self.module_at("a/same.spv", "b/same.spv", "a/other.spv")
        (self.scratch / "empty").mkdir()
        for code, arguments in [
            ("output-collision", ["a", "b/same.spv"]),
            ("no-inputs", ["empty"]),
            ("cannot-read", ["a", "@absent"]),
            ("bad-value", ["a", "--target-env=oops"]),
            ("conflicting-arguments", ["a", "--heap-report=a/other.spv"]),
            ("conflicting-arguments", ["-"]),
        ]:
            said = self.assert_refused(code, "--output-dir=out", *arguments)
            self.assertEqual(said.count("error"), 1)
            self.assertFalse(self.folder.exists())

    def test_refuses_to_overwrite_another_input(self):
        self.module_at("in/deep/a.spv", "out/deep/a.spv")
        self.assert_refused("output-collision", "--output-dir=out", "in", "out/deep")

    def test_one_bad_module_does_not_stop_the_rest(self):
        self.module_at("in/a.spv", "in/z.spv")
        self.assembled(command_kit.INVALID, "in/bad").with_suffix(".spvasm").unlink()
        result = self.batch("in", "absent.spv", "--heap-report=report.json", "--jobs=2")
        self.assertEqual((result.returncode, self.written()), (1, ["a.spv", "z.spv"]))
        self.assertRegex(result.stderr, r"in/bad.spv: note: .*\nshader.hlsl:12:3: error")
        self.assertIn("2 of 4 modules written, 2 failed", result.stderr)
        modules = json.loads((self.scratch / "report.json").read_text())["modules"]
        self.assertEqual(
            [(entry["name"], entry["report"] is not None) for entry in modules],
            [("a.spv", True), ("absent.spv", False), ("bad.spv", False), ("z.spv", True)],
        )

    def test_any_number_of_jobs_gives_the_bytes_of_single_runs(self):
        cases = [case for case in corpus.cases("heap") if not case.may_be_refused][::4]
        flags = [*corpus.NATIVE, *corpus.TARGET, "--heap-report=report.json"]
        seen = []
        for jobs in (1, 2, 7):
            kit.succeeded(self.batch(*flags, f"--jobs={jobs}", *(case.path for case in cases)))
            seen.append(self.files())
        self.assertTrue(seen[0] == seen[1] == seen[2])

        report = self.scratch / "report.json"
        entries = {
            entry["name"]: entry["report"] for entry in json.loads(report.read_text())["modules"]
        }
        for case in cases[::5]:
            single = self.output_of(*flags, case.path, cwd=self.scratch)
            self.assertEqual(single, seen[0][self.folder / case.path.name])
            self.assertEqual(json.loads(report.read_text()), entries[case.path.name])

    def test_a_terminal_gets_progress_and_a_summary(self):
        shown = on_terminal(f"--output-dir={self.folder}", self.plain).decode()
        self.assertRegex(
            shown, r"1/1 modules.*1 of 1 modules written.* KB in, .* KB out; .* s\r\n$"
        )

    def test_an_interrupt_leaves_only_whole_files(self):
        self.module_at("in/a.spv", "in/c.spv")
        os.mkfifo(self.scratch / "in/b.spv")
        command = [kit.SPVMEND, "--output-dir=out", "--jobs=1", "--heap-report=out/report", "in"]
        with subprocess.Popen(command, cwd=self.scratch, stderr=subprocess.DEVNULL) as process:
            with meet_at(self.scratch / "in/b.spv", process) as pipe:
                process.send_signal(signal.SIGTERM)
                pipe.write(self.plain.read_bytes())
        self.assertEqual((process.returncode, self.written()), (1, ["a.spv"]))

    @unittest.skipIf(kit.SANITIZED, "the sanitizer keeps freed memory")
    def test_memory_stays_flat(self):
        def peak_kilobytes(count):
            self.module_at(*(f"in{count}/{n}.spv" for n in range(count)))
            last = self.scratch / f"in{count}/last.spv"
            os.mkfifo(last)
            command = [
                kit.SPVMEND,
                "-O",
                "--jobs=1",
                "--heap-report=report",
                "--output-dir=out",
                last.parent,
            ]
            with (
                subprocess.Popen(command, cwd=self.scratch) as process,
                meet_at(last, process) as pipe,
            ):
                with open(f"/proc/{process.pid}/status") as status:
                    peak = next(line for line in status if line.startswith("VmHWM"))
                pipe.write(self.plain.read_bytes())
            self.assertEqual(process.returncode, 0)
            return int(peak.split()[1])

        self.assertLess(peak_kilobytes(3000) - peak_kilobytes(10), 3000)
