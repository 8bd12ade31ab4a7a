"""The command line, and how tests are run and judged."""

import os
import pty
import re
import signal
import struct
import subprocess

import reducing
from reducing import HAS_PRODUCT, SMALL, SmallCase, built, holds, wait_until

import kit

MISFORMS = {
    "CRLF": (b"#!/bin/sh\r\ntrue\r\n", ["./t.sh"]),
    "CRLF after env": (b"#!/usr/bin/env sh\r\ntrue\r\n", ["./t.sh"]),
    "CRLF given to a shell": (b"true\r\n", ["sh", "t.sh"]),
    "CRLF in shell text": (b"#!/bin/sh\r\ntrue\r\n", ["./t.sh --quick"]),
    "BOM": (b"\xef\xbb\xbf#!/bin/bash\n[[ 1 ]]\n", ["./t.sh"]),
    "UTF-16": ("#!/bin/sh\ntrue\n".encode("utf-16"), ["./t.sh"]),
}


def is_running(process_id: str) -> bool:
    state = kit.run("ps", "-o", "stat=", "-p", process_id).stdout.strip()
    return bool(state) and not state.startswith("Z")


class CommandLine(SmallCase):
    def test_options_anywhere_and_no_separator(self):
        test = self.write("t.sh", f'[ "$1" = "two words" ] && shift && {HAS_PRODUCT}')
        command = ["--relax-struct-store", self.module, "sh", test, "-o", self.output, "two words"]
        kit.must(kit.REDUCE, *command)
        self.assert_reduced()

    def test_one_quoted_word_is_shell_text_but_no_path_is(self):
        prefix = "--temp-file-prefix=a b;$(touch hit)'"
        messages = self.reduce(self.module, prefix, "--", f"f() {{ {HAS_PRODUCT}; }}; f")
        self.assert_reduced()
        self.assertFalse((self.scratch / "hit").exists())
        self.assertTrue((self.scratch / "a b;$(touch hit)'0001.spv").exists())
        kit.must("sh", "-c", re.search("Reproduce: (.*)", messages)[1])

    def test_a_program_with_a_space_in_its_path(self):
        self.reduce(self.module, "--", self.script(HAS_PRODUCT, "my tests/é.sh"))
        self.assert_reduced()

    def test_nothing_is_left_behind(self):
        test = self.script(f'touch "$1.o"; {HAS_PRODUCT}')
        before = {*self.scratch.iterdir(), self.output, self.calls}
        self.reduce(self.module, "--", test, env={**os.environ, "TMPDIR": str(self.scratch)})
        self.assertEqual(set(self.scratch.iterdir()), before)

    @kit.for_each(["assembly", "hex", "swapped"])
    def test_input_form(self, form):
        words = kit.words_of(self.module)
        forms = {
            "assembly": SMALL,
            "hex": ", ".join(f"{word:#010x}" for word in words),
            "swapped": struct.pack(f">{len(words)}I", *words),
        }
        self.reduce(self.write("form", forms[form]), "--", self.script(HAS_PRODUCT))
        self.assert_reduced()

    def test_standard_streams(self):
        command = [kit.REDUCE, "-", "-o", "-", "--", self.script(HAS_PRODUCT)]
        self.output.write_bytes(kit.must(*command, input=self.module.read_bytes(), text=False))
        self.assert_reduced()

    @kit.for_each(
        [
            ("unknown-flag", "--job=2", "true"),
            ("bad-value", "--jobs=0", "true"),
            ("bad-value", "--timeout=soon", "true"),
            ("missing-value", "--prints=", "true"),
            ("missing-test",),
            ("conflicting-arguments", "--hangs", "--crashes", "true"),
            ("conflicting-arguments", "--invalid-output", "--", "spirv-opt", "-o", "fixed.spv"),
            ("conflicting-arguments", "--anonymize", "--keep-names", "true"),
            ("conflicting-arguments", "spirv-opt", "-o", "fixed.spv"),
            ("cannot-run-test", "./absent.sh"),
        ],
        name=" ".join,
    )
    def test_mistake(self, case):
        self.refusal(case[0], self.module, *case[1:])

    def test_a_wrong_function_gets_a_list(self):
        said = self.refusal("no-such-function", self.module, "--target-function=9999", "true")
        self.assertRegex(said, r"its functions are: \d+")

    def test_the_manuals_name_every_flag(self):
        flags = re.findall(r"^  (--[a-z-]+)", kit.must(kit.REDUCE, "--help"), re.M)
        self.assertIn("--anonymize", flags)
        for page in ("docs/reducer.md", "man/spvmend-reduce.1"):
            text = (kit.ROOT / page).read_text().replace("\\-", "-")
            self.assertEqual([flag for flag in flags if flag not in text], [], page)


class Symptoms(SmallCase):
    def test_the_same_crash(self):
        body = f"{HAS_PRODUCT} && kill -SEGV $$\n{holds('OpTypeInt')} || kill -ABRT $$\nexit 1"
        self.reduce(self.module, "--crashes", "--", self.script(body))
        self.assert_reduced()

    def test_a_hang_and_all_its_children(self):
        children = self.scratch / "children"
        test = self.script(f"{HAS_PRODUCT} || exit\nsleep 300 &\necho $! >>{children}\nwait")
        self.reduce(self.module, "--hangs", "--timeout=1", "--", test)
        self.assert_reduced()
        wait_until(lambda: not any(map(is_running, children.read_text().split())))

    def test_a_timeout_is_not_interesting(self):
        test = self.script(f"{HAS_PRODUCT} && exit\n{holds('OpIAdd')} && sleep 300\nexit 1")
        self.assertIn("Timeouts:", self.reduce(self.module, "--timeout=2", "--", test))
        self.assert_reduced()

    def test_printed_text(self):
        self.reduce(self.module, "--prints=OpIMul", "--", "spirv-dis", "{input}", "--no-color")
        self.assert_reduced()

    def test_an_invalid_output(self):
        module = built("reports/local-texture-table-indexed")
        messages = self.reduce(
            module, "--invalid-output=06924", "--", "spirv-opt", "--legalize-hlsl"
        )
        again = kit.run("sh", "-c", re.search("Reproduce: (.*)", messages)[1])
        self.assertIn("06924", again.stderr)
        self.assertLess(self.output.stat().st_size, 1200)

    def test_spvmend_loses_its_needless_flags(self):
        flags = ["--strip-debug", "--loop-fission", "5", "--emit-text", "--compact-ids"]
        command = [kit.SPVMEND, *flags, "-o", "-"]
        messages = self.reduce(self.module, "--prints=OpIMul", "--", *command)
        kept = re.search("Reproduce: (.*)", messages)[1].split()[1:]
        self.assertEqual(kept, ["--emit-text", "-o", "-", str(self.output)])
        self.assert_reduced()


class Advice(SmallCase):
    def test_a_dull_input_shows_the_output(self):
        test = self.script("echo said; echo shouted >&2; exit 3")
        messages = self.refusal("not-interesting", self.module, "--", test)
        self.assertRegex(messages, r"(?s)status 3.*said\nshouted")

    def test_a_test_that_anything_passes(self):
        self.assertIn("[test-too-lenient]", self.reduce(self.module, "--", "spirv-val"))
        self.assertNotIn("warning", self.reduce(self.module, "--", self.script(HAS_PRODUCT)))

    @kit.for_each(MISFORMS)
    def test_a_script_from_a_windows_editor(self, cause):
        text, command = MISFORMS[cause]
        self.write("t.sh", text).chmod(0o755)
        said = self.refusal("cannot-run-test", self.module, "--", *command)
        self.assertRegex(said, f"the script '.*t.sh'.*{cause.split()[0]}")

    def test_a_log_gets_a_line_of_progress_now_and_then(self):
        test = self.script(f'[ "$(wc -l <{self.calls})" = 5 ] && sleep 2.1\n{HAS_PRODUCT}')
        lines = re.findall(
            r"(?m)^\d+ bytes after \d+ test runs", self.reduce(self.module, "--", test)
        )
        self.assertIn(len(lines), range(1, 7))

    def test_a_terminal_shows_progress_at_once(self):
        test = self.script(HAS_PRODUCT)
        screen, terminal = pty.openpty()
        environment = {**os.environ, "TERM": "xterm"}
        self.attempt(self.module, "--step-limit=1", "--", test, stderr=terminal, env=environment)
        self.assertRegex(os.read(screen, 4096).decode(), r"\d+ bytes after \d+ test runs; trying")
        os.close(screen)
        os.close(terminal)


class Search(reducing.TestCase):
    MODULE = built("renderer/prefix_sum")
    TEST = holds("OpControlBarrier", "OpLoopMerge", "OpShiftLeftLogical|OpIMul")

    @kit.for_each(["--step-limit=20", "--anonymize"])
    def test_jobs_change_nothing_and_repeat_little(self, flag):
        self.script(f'cp "$1" fixed.spv && set fixed.spv && {self.TEST}')
        results = []
        for jobs in (1, 4):
            self.calls.write_text("")
            self.reduce(self.MODULE, flag, f"--jobs={jobs}", "--", "./test.sh")
            results.append(self.output.read_bytes())
            calls = self.checksums()
            self.assertLess(len(calls) - len(set(calls)), 10)
        self.assertEqual(results[0], results[1])

    def test_the_step_limit_and_going_on(self):
        test = self.script(self.TEST)
        self.assertIn("step limit", self.reduce(self.MODULE, "--step-limit=0", "--", test))
        self.assertEqual(self.output.read_bytes(), self.MODULE.read_bytes())
        self.reduce(self.output, "--step-limit=5", "--", test)
        partial = self.output.stat().st_size
        self.assertLess(partial, self.MODULE.stat().st_size)
        messages = self.reduce(self.output, "--", test)
        self.assertIn(f"{partial} bytes to {self.output.stat().st_size} bytes", messages)
        self.assertLess(self.output.stat().st_size, 500)

    @kit.for_each([signal.SIGINT, signal.SIGKILL], name=lambda number: number.name)
    def test_the_best_result_outlives(self, number):
        stalled = self.scratch / "stalled"
        stall = f'[ "$(wc -l <{self.calls})" = 15 ] && echo $$ >{stalled} && exec sleep 20'
        test = self.script(f"{stall}\n{self.TEST}")
        command = [kit.REDUCE, self.MODULE, "-o", self.output, "--", test]
        environment = {**os.environ, "TMPDIR": str(self.scratch)}
        # A shell's background job ignores SIGINT, and would pass that on.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as run:
            wait_until(stalled.exists)
            run.send_signal(number)
            messages = run.communicate()[1]
        if number == signal.SIGINT:
            self.assertEqual(run.returncode, 130)
            self.assertIn("Stopped: interrupted", messages)
            self.assertFalse(is_running(stalled.read_text().strip()))
        self.assertLess(self.output.stat().st_size, self.MODULE.stat().st_size)
        kit.must(test, self.output)
