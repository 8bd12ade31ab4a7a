"""What the reducer's tests share."""

import re
import shlex
import time
from pathlib import Path

import corpus
import kit

FRONT = """
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
"""

TYPES = """
%void = OpTypeVoid
%action = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%one = OpConstant %uint 1
%two = OpConstant %uint 2
"""


def main_with(code: str) -> str:
    return (
        f"%main = OpFunction %void None %action\n%top = OpLabel\n{code}\nOpReturn\nOpFunctionEnd\n"
    )


def built(name: str) -> Path:
    return corpus.case(name).path


def holds(*patterns: str) -> str:
    """Shell text that succeeds if the disassembly of "$1" matches every pattern."""
    checks = (f'printf "%s\\n" "$text" | grep -Eq {shlex.quote(p)}' for p in patterns)
    return " && ".join(['text=$(spirv-dis --no-header "$1")', *checks])


SMALL = FRONT + TYPES + main_with("%a = OpIAdd %uint %one %two\n%b = OpIMul %uint %a %a")
HAS_PRODUCT = holds("OpIMul")


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


class TestCase(kit.TestCase):
    def setUp(self) -> None:
        super().setUp()
        self.output = self.scratch / "out.spv"
        self.calls = self.scratch / "calls"

    def script(self, body: str, name: str = "test.sh") -> Path:
        """An executable that notes a checksum of each module that it is given."""
        path = self.write(name, f'#!/bin/sh\nsha1sum <"$1" >>"{self.calls}"\n{body}\n')
        path.chmod(0o755)
        return path

    def checksums(self) -> list[str]:
        return self.calls.read_text().splitlines()

    def attempt(self, module: Path | str, *arguments: object, **options) -> kit.Result:
        command = [kit.REDUCE, module, "-o", self.output, *arguments]
        return kit.run(*command, cwd=self.scratch, **options)

    def reduce(self, module: Path | str, *arguments: object, **options) -> str:
        """Returns the messages of a run that has to succeed."""
        return kit.succeeded(self.attempt(module, *arguments, **options)).stderr

    def refusal(self, code: str, module: Path | str, *arguments: object) -> str:
        result = self.attempt(module, *arguments)
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertIn(f"[{code}]", result.stderr)
        self.assertFalse(self.output.exists())
        return result.stderr

    def keeping(self, module: Path, *patterns: str, flags: tuple[str, ...] = ()) -> str:
        """Reduces for a test that looks for the patterns, and returns the result's disassembly."""
        self.messages = self.reduce(module, *flags, "--", self.script(holds(*patterns)))
        text = kit.disassemble(self.output, "--no-header")
        for pattern in patterns:
            self.assertRegex(text, pattern)
        return text

    def assert_count(self, text: str, pattern: str, count: int) -> None:
        self.assertEqual(len(re.findall(pattern, text)), count, f"{pattern} in\n{text}")


class SmallCase(TestCase):
    def setUp(self):
        super().setUp()
        self.module = self.assembled(SMALL)

    def assert_reduced(self):
        text = kit.disassemble(self.output)
        self.assertIn("OpIMul", text)
        self.assertNotIn("OpIAdd", text)
