"""Closed streams, pipes that nobody serves, and one file under two names."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import command_kit

import kit


def closing(*descriptors: int) -> dict:
    return {"preexec_fn": lambda: [os.close(descriptor) for descriptor in descriptors]}


def catches_signals(process: subprocess.Popen) -> bool:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return bool(int(status.split("SigCgt:")[1].split()[0], 16) >> signal.SIGTERM - 1 & 1)


class ClosedStreams(command_kit.TestCase):
    @kit.for_each([(2,), (1, 2), (0, 1, 2)])
    def test_messages_stay_out_of_the_files(self, descriptors):
        flags = ["--descriptor-heap", "--time-report", self.plain]
        outputs = ["--output-dir=out", "--heap-report=report"]
        kit.succeeded(kit.spvmend(*flags, *outputs, cwd=self.scratch, **closing(*descriptors)))
        self.assertEqual(len(json.loads((self.scratch / "report").read_text())["modules"]), 1)
        self.assertEqual((self.scratch / "out/plain.spv").read_bytes(), self.output_of(*flags))

    @kit.for_each(["-", "/dev/stdout"])
    def test_a_closed_output_is_an_error(self, name):
        self.assert_refused("cannot-write", self.plain, "-o", name, "--heap-report=r", **closing(1))

    def test_a_closed_input_is_an_error(self):
        self.assert_refused("cannot-read", "-o", self.out, **closing(0))

    def test_the_reducer_works_without_streams(self):
        command = [kit.REDUCE, self.plain, "-o", self.out, "--prints=OpIAdd", "--", "spirv-dis"]
        kit.must(*command, **closing(0, 1, 2))
        self.assertIn("OpIAdd", kit.disassemble(self.out))


class Waiting(command_kit.TestCase):
    @kit.for_each(
        [
            "--output-dir=out pipe",
            "--output-dir=out --jobs=3 pipe pipe2 pipe3",
            "--output-dir=out plain.spv --heap-report=pipe",
            "plain.spv -o out.spv --heap-report=pipe",
            "plain.spv -o pipe --heap-report=report",
        ]
    )
    def test_a_signal_ends_the_wait_for_a_pipe(self, arguments):
        for name in ("pipe", "pipe2", "pipe3"):
            os.mkfifo(self.scratch / name)
        before = self.files()
        command = [kit.SPVMEND, "--skip-validation", *arguments.split()]
        with subprocess.Popen(command, cwd=self.scratch, stderr=subprocess.DEVNULL) as process:
            try:
                while not catches_signals(process) and process.poll() is None:
                    time.sleep(0.01)
                time.sleep(0.1)
                process.terminate()
                self.assertEqual(process.wait(60), 1)
            finally:
                process.kill()
        self.assertEqual(self.files(), before)


class OneFile(command_kit.TestCase):
    def setUp(self):
        super().setUp()
        (self.scratch / "deep/er").mkdir(parents=True)
        links = {"here": ".", "down": "deep/er", "dangling": "new.spv", "later": "out"}
        for name, target in links.items():
            (self.scratch / name).symlink_to(target)

    @kit.for_each(["./new.spv", "here//new.spv", "down/../../new.spv", "dangling", "{}/new.spv"])
    def test_a_report_and_a_new_output(self, name):
        report = f"--heap-report={name.format(self.scratch)}"
        self.assert_refused("conflicting-arguments", self.plain, "-o", "new.spv", report)

    def test_dots_after_a_link_lead_elsewhere(self):
        arguments = ["-o", "new.spv", "--heap-report=down/../new.spv"]
        kit.succeeded(kit.spvmend(self.plain, *arguments, cwd=self.scratch))
        self.assertEqual((self.scratch / "new.spv").read_bytes(), self.plain.read_bytes())

    @kit.for_each(["./out/plain.spv", "later/plain.spv", "out/../plain.spv"])
    def test_a_report_and_a_module_of_a_batch(self, name):
        arguments = ["--output-dir=out", f"--heap-report={name}"]
        self.assert_refused("conflicting-arguments", self.plain, *arguments)

    def test_standard_streams_under_other_names(self):
        code = "conflicting-arguments"
        self.assert_refused(code, self.plain, "-o", "-", "--heap-report=/dev/stdout")
        with self.plain.open("rb") as stream:
            self.assert_refused(code, "-o", "new.spv", "--heap-report=plain.spv", stdin=stream)
        with self.out.open("wb") as stream:
            self.assert_refused(code, self.plain, "-o", "-", "--heap-report=out.spv", stdout=stream)

    def test_config_files_and_lists_are_spared(self):
        self.write("flags", "-O")
        self.write("list", "plain.spv")
        code = "conflicting-arguments"
        self.assert_refused(code, "-Oconfig=flags", self.plain, "-o", "./flags")
        self.assert_refused(code, "--output-dir=out", "@list", "--heap-report=here/list")

    def test_two_outputs_of_a_batch(self):
        other = self.write("other.spv", self.plain.read_bytes())
        (self.scratch / "deep/other.spv").symlink_to("plain.spv")
        self.assert_refused("output-collision", "--output-dir=deep", self.plain, other)

    def test_hard_links_are_replaced_one_by_one(self):
        other = self.scratch / "other.spv"
        os.link(self.plain, other)
        wanted = self.output_of("-O", self.plain)
        kit.succeeded(kit.spvmend("-O", f"--output-dir={self.scratch}", self.plain, other))
        self.assertEqual((self.plain.read_bytes(), other.read_bytes()), (wanted, wanted))


class LineEnds(command_kit.TestCase):
    @kit.for_each(["\r", "\r\n", "\n"], repr)
    def test_end_comments_in_every_kind_of_text(self, end):
        flags = self.write("flags", f"# release{end}--strip-debug # names{end}-O{end}")
        wanted = self.output_of("--strip-debug", "-O", self.plain)
        source = self.write("text", f"; first{command_kit.PLAIN}".replace("\n", end))
        self.assertEqual(self.output_of(f"-Oconfig={flags}", source)[20:], wanted[20:])

        listed = self.write("list", f"# modules{end}{self.plain}{end}")
        kit.succeeded(kit.spvmend(f"-Oconfig={flags}", f"--output-dir={self.out}", f"@{listed}"))
        self.assertEqual((self.out / "plain.spv").read_bytes(), wanted)

    def test_a_dxil_listing_is_named(self):
        listing = self.write("listing", '; SV_Position\r\ntarget triple = "dxil-ms-dx"\r\n')
        self.assert_refused("dxil-input", listing, "-o", self.out)
