"""Runs spvmend-dxc on the stand-in for DXC."""

import json
import os
import shutil

import kit

PROGRAM = kit.BUILD / "spvmend-dxc"
STAND_IN = kit.TEST / "dxc" / "stand_in.py"
SHADERS = kit.TEST / "dxc" / "shaders"


class DxcCase(kit.TestCase):
    def setUp(self):
        super().setUp()
        self.output = self.scratch / "out.spv"
        self.log = self.scratch / "log"
        self.temporary = self.scratch / "temporary"
        self.temporary.mkdir()

    def shader(self, name):
        """Copies a shader here, and returns its command line without an output."""
        for suffix in (".hlsl", ".spv"):
            shutil.copy(SHADERS / (name + suffix), self.scratch)
        first_line = (self.scratch / f"{name}.hlsl").read_text().splitlines()[0]
        return ["-spirv", *first_line.split()[2:], f"{name}.hlsl"]

    def dxc(self, *words, program=PROGRAM, **variables):
        given = {"SPVMEND_DXC": STAND_IN, "STAND_IN_LOG": self.log, "TMPDIR": self.temporary}
        env = os.environ | {name: str(value) for name, value in (given | variables).items()}
        result = kit.run(program, *words, env=env, cwd=self.scratch, timeout=60)
        self.assertEqual(list(self.temporary.iterdir()), [])
        return result

    def calls(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()]

    def listing(self, name, *words):
        kit.succeeded(self.dxc(*self.shader(name), *words, "-Fo", self.output))
        return kit.disassemble(self.output)

    def assert_refused(self, result, code):
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertIn(f"[{code}]", result.stderr)
        self.assertFalse(self.output.exists())
