"""Nothing is lost or left behind, and the result shows the same fault as the input."""

import os
import re
import signal
import subprocess

import reducing
from reducing import HAS_PRODUCT, SmallCase, built, holds, wait_until

import kit

SIGNALS = ["SIGQUIT", "SIGUSR1", "SIGALRM", "SIGXCPU", "SIGRTMAX", "SIGABRT", "SIGSEGV", "SIGKILL"]

# What a driver prints before it dies: for the fault, and for another one that is easier to reach.
ASAN = (
    "==$$==ERROR: AddressSanitizer: heap-use-after-free on address 0x$$\n"
    "    #0 0x$$ in __interceptor_memcpy\n    #1 0x$$ in copy /src/a.c:9\n    #2 0x$$ in {} /src/b.c\n"
)
LAST_WORDS = {
    "assertion": ("lower.c:7: Assertion 'a' failed.", "lower.c:7: Assertion 'b' failed."),
    "line": ("lower.c:7: Assertion '0' failed.", "lower.c:8: Assertion '0' failed."),
    "ids": ("$1: assert: %$$ at 0x$$ has no type\nbye", "$1: assert: %$$ has no name\nbye"),
    "plain words": ("cannot lower value $$", "cannot spill value $$"),
    "frames": (ASAN.format("lower"), ASAN.format("spill")),
}


class Files(SmallCase):
    def test_a_second_run_keeps_the_first_result(self):
        test = self.script(HAS_PRODUCT)
        self.reduce(self.module, "--", test)
        first = self.output.read_bytes()
        self.assertIn("no result", self.reduce(self.module, "--step-limit=0", "--", test))
        self.assertEqual(self.output.read_bytes(), first)
        self.reduce(self.module, "--", self.script(holds("OpIAdd")))
        self.assertEqual((self.scratch / "out.spv.1").read_bytes(), first)
        second = self.output.read_bytes()
        self.assertIn("out.spv.2", self.reduce(self.module, "--", self.script(HAS_PRODUCT)))
        self.assertEqual((self.scratch / "out.spv.2").read_bytes(), second)

    def test_a_run_in_place_keeps_the_original_as_private_as_it_was(self):
        original = self.module.read_bytes()
        self.write("out.spv", original).chmod(0o600)
        self.reduce(self.output, "--", self.script(HAS_PRODUCT))
        self.assert_reduced()
        kept = self.scratch / "out.spv.1"
        self.assertEqual((kept.read_bytes(), kept.stat().st_mode & 0o777), (original, 0o600))

    def test_kept_candidates_replace_no_file(self):
        earlier = self.write("step0001.spv", "earlier")
        self.reduce(self.module, "--temp-file-prefix=step", "--", self.script(HAS_PRODUCT))
        self.assertEqual(earlier.read_text(), "earlier")

    def test_an_unwritable_output_is_found_before_any_run(self):
        self.output = self.scratch / "absent" / "out.spv"
        self.refusal("cannot-write", self.module, "--", self.script(HAS_PRODUCT))
        self.assertFalse(self.calls.exists())

    @kit.for_each(SIGNALS)
    def test_no_copy_outlives(self, name):
        private = self.scratch / "private"
        private.mkdir()
        test = self.script(f'[ "$(wc -l <{self.calls})" = 3 ] && touch stalled && exec sleep 60\n:')
        command = [kit.REDUCE, self.module, "-o", self.output, "--", test]
        environment = {**os.environ, "TMPDIR": str(private)}
        # A shell's background job ignores SIGQUIT, and would pass that on.
        signal.signal(signal.SIGQUIT, signal.SIG_DFL)
        options = {"stderr": subprocess.PIPE, "env": environment, "cwd": self.scratch}
        with subprocess.Popen(command, **options) as run:
            wait_until((self.scratch / "stalled").exists)
            run.send_signal(getattr(signal, name))
            run.communicate()
        self.assertNotEqual(run.returncode, 0)
        self.assertEqual(list(private.iterdir()), [])
        self.assertFalse(self.output.exists())


class SameFault(SmallCase):
    @kit.for_each(LAST_WORDS)
    def test_a_crash_is_told_by(self, kind):
        wanted, other = LAST_WORDS[kind]
        ending = "exit 1" if kind == "frames" else "kill -ABRT $$"
        test = self.script(
            f'if {HAS_PRODUCT}; then echo "{wanted}"; else echo "{other}"; fi\n{ending}'
        )
        messages = self.reduce(self.module, "--crashes", "--", test)
        self.assert_reduced()
        self.assertRegex(messages, "Crash kept: .*(lower|no type)")
        self.assertNotIn("warning", messages)

    def test_a_log_before_a_bad_access_is_no_part_of_it(self):
        test = self.script(f'spirv-dis "$1" | tr -d "\\n"; {HAS_PRODUCT} && kill -SEGV $$')
        self.reduce(self.module, "--crashes", "--", test)
        self.assert_reduced()

    def test_a_wrapper_reports_a_crash_as_a_status(self):
        test = self.script(f"{HAS_PRODUCT} && sh -c 'kill -SEGV $$'\nexit $?")
        self.assertIn("Crash kept: signal 11", self.reduce(self.module, "--crashes", "--", test))
        self.assert_reduced()

    def test_an_ordinary_failure_is_no_crash(self):
        self.refusal("not-interesting", self.module, "--crashes", "--", self.script("exit 255"))

    def test_a_tool_that_refuses_and_copies_has_shown_nothing(self):
        module = built("reports/local-texture-table-indexed")
        command = ["spirv-opt", "--target-env=vulkan1.3", "-O"]
        said = self.refusal("not-interesting", module, "--invalid-output", "--", *command)
        self.assertIn("has shown no bug", said)


class Flakiness(SmallCase):
    def on_call(self, condition: str) -> str:
        """Shell text that succeeds if the condition holds for n, the number of this run."""
        return f"n=$(wc -l <{self.calls}) && [ $(({condition})) = 1 ]"

    @kit.for_each([4, 5, 7, 9])
    def test_one_false_pass_is_undone(self, call):
        self.reduce(
            self.module, "--", self.script(f"{self.on_call(f'n == {call}')} && exit\n{HAS_PRODUCT}")
        )
        self.assertIn("OpIMul", kit.disassemble(self.output))

    def test_a_test_that_often_lies_is_noticed(self):
        test = self.script(f"{self.on_call('n % 4 == 0')} && exit\n{HAS_PRODUCT}")
        self.assertIn("going back", self.reduce(self.module, "--", test))
        self.assert_reduced()

    @kit.for_each(["n != 2", "n % 3 == 0", "n % 5 < 3"])
    def test_a_fault_that_shows_only_when(self, condition):
        test = self.script(f"{self.on_call(condition)} && {HAS_PRODUCT}")
        self.assertIn("[flaky-test]", self.reduce(self.module, "--", test))
        self.assert_reduced()

    def test_a_result_that_does_not_reproduce_is_an_error(self):
        test = self.script(f"{self.on_call('n < 9')} && {HAS_PRODUCT}")
        result = self.attempt(self.module, "--", test)
        self.assertEqual(result.returncode, 1)
        self.assertIn("[not-reproduced]", result.stderr)


class Economy(reducing.TestCase):
    def test_a_part_that_is_needed_is_not_asked_about_again_and_again(self):
        test = self.script(holds("OpAtomicIAdd"))
        size = re.search(r"to (\d+) bytes", self.reduce(built("renderer/culling"), "--", test))[1]
        self.assertLess(int(size), 600)
        self.assertLess(len(self.checksums()), 90)
