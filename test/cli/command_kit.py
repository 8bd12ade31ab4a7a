"""What the tests of the command share."""

import os
import pty
import subprocess
from pathlib import Path

import corpus
import kit

HEAP_SHADER = corpus.case("debug/counter-local").path

# Valid, with a name and some dead code, so that passes have an effect to look for.
PLAIN = """
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%file = OpString "shader.hlsl"
OpName %main "entry"
OpDecorate %knob SpecId 7
%void = OpTypeVoid
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%one = OpConstant %uint 1
%knob = OpSpecConstant %uint 5
%signature = OpTypeFunction %void
%main = OpFunction %void None %signature
%start = OpLabel
OpLine %file 12 3
%sum = OpIAdd %uint %one %knob
OpReturn
OpFunctionEnd
"""
# Only the validator knows that this instruction needs another capability.
INVALID = PLAIN.replace("OpIAdd %uint %one", "OpSizeOf %uint")


def on_terminal(*arguments: object, **environment: str) -> bytes:
    """What spvmend shows when both of its streams are a terminal."""
    ours, theirs = pty.openpty()
    variables = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
    command = [str(word) for word in (kit.SPVMEND, *arguments)]
    shown = b""
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=variables):
        os.close(theirs)
        try:
            while chunk := os.read(ours, 65536):
                shown += chunk
        except OSError:  # how Linux says that the other end has closed
            pass
    os.close(ours)
    return shown


class TestCase(kit.TestCase):
    def setUp(self) -> None:
        super().setUp()
        self.plain = self.assembled(PLAIN, "plain")
        self.out = self.scratch / "out.spv"

    def output_of(self, *arguments: object, **options) -> bytes:
        result = kit.spvmend(*arguments, "-o", "-", text=False, **options)
        return kit.succeeded(result).stdout

    def files(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in self.scratch.rglob("*") if path.is_file()}

    def assert_refused(self, code: str, *arguments: object, **options) -> str:
        """It exits with 1 and that code, and changes no file. Returns the message."""
        before = self.files()
        result = kit.spvmend(*arguments, cwd=self.scratch, **options)
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertRegex(result.stderr, rf"(?s)error: .*\[{code}\]")
        self.assertFalse(result.stdout)
        self.assertEqual(self.files(), before)
        return result.stderr
