"""Runs the commands of docs/bug-reports.md."""

import os
import re
import shutil

import reducing

import corpus
import kit

FAILURE, WRONG_RESULT = (kit.ROOT / "docs" / "bug-reports.md").read_text().split("\n## ")[1:]
SHADER = "reports/local-texture-table-indexed"


def blocks(part: str, language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", part, re.M | re.S)


class WalkThrough(kit.TestCase):
    def shell(self, line: str) -> kit.Result:
        path = f"{kit.BUILD}{os.pathsep}{os.environ['PATH']}"
        return kit.run("sh", "-c", line, cwd=self.scratch, env={**os.environ, "PATH": path})

    def test_from_dxc_to_an_anonymous_case(self):
        sources = corpus.FOLDER / "sources"
        shutil.copy(sources / f"{SHADER}.hlsl", self.scratch / "terrain.hlsl")
        shutil.copy(sources / "world.hlsli", self.scratch)
        compiling, *rest = blocks(FAILURE, "sh")
        if shutil.which("dxc"):
            kit.succeeded(self.shell(compiling))
        else:
            # The corpus holds what that command writes.
            shutil.copy(reducing.built(SHADER), self.scratch / "raw.spv")
        messages = "".join(kit.succeeded(self.shell(line)).stderr for line in rest)

        for line in blocks(FAILURE, "text")[0].splitlines():
            self.assertIn(line, messages)
        self.assertIn("06924", self.shell(re.search("Reproduce: (.*)", messages)[1]).stderr)
        case = self.scratch / "case.spv"
        kit.validate(case, ["--before-hlsl-legalization"])
        self.assertLess(case.stat().st_size, 1200)
        self.assertEqual(re.findall('"(.*)"', (self.scratch / "case.spvasm").read_text()), ["main"])

    def test_from_a_wrong_result_to_source(self):
        source = (
            "layout(binding = 0) buffer Game { int score, bonus; }; void main() { score /= 3; }"
        )
        self.compiled(f"#version 460\n{source}", name="game")
        self.write("differs.sh", blocks(WRONG_RESULT, "bash")[0]).chmod(0o755)
        # In place of two drivers, which differ on any signed division.
        replay = (
            'case $VK_DRIVER_FILES in /usr/share/*) ;; *) spirv-dis "$1" | grep OpSDiv ;; esac; :'
        )
        self.write("replay", f"#!/bin/sh\n{replay}\n").chmod(0o755)
        reducing_line, translating = blocks(WRONG_RESULT, "sh")
        messages = kit.succeeded(self.shell(f"VK_DRIVER_FILES= {reducing_line}")).stderr
        self.assertIn("no text of the input is left", messages)
        self.assertIn("OpSDiv", kit.disassemble(self.scratch / "wrong.spv"))
        if shutil.which("spirv-cross"):
            kit.succeeded(self.shell(translating))
            self.assertIn("binding = 0", (self.scratch / "wrong.glsl").read_text())
