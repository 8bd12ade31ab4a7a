"""Runs the commands of docs/bug-reports.md."""

import os
import re
import shutil

import reducing

import corpus
import kit

PAGE = (kit.ROOT / "docs" / "bug-reports.md").read_text()
SHADER = "reports/local-texture-table-indexed"


def blocks(language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.M | re.S)


class WalkThrough(kit.TestCase):
    def shell(self, line: str) -> kit.Result:
        path = f"{kit.BUILD}{os.pathsep}{os.environ['PATH']}"
        return kit.run("sh", "-c", line, cwd=self.scratch, env={**os.environ, "PATH": path})

    def test_from_dxc_to_an_anonymous_case(self):
        sources = corpus.FOLDER / "sources"
        shutil.copy(sources / f"{SHADER}.hlsl", self.scratch / "terrain.hlsl")
        shutil.copy(sources / "world.hlsli", self.scratch)
        compiling, *rest = blocks("sh")
        if shutil.which("dxc"):
            kit.succeeded(self.shell(compiling))
        else:
            # The corpus holds what that command writes.
            shutil.copy(reducing.built(SHADER), self.scratch / "raw.spv")
        messages = "".join(kit.succeeded(self.shell(line)).stderr for line in rest)

        for line in blocks("text")[0].splitlines():
            self.assertIn(line, messages)
        self.assertIn("06924", self.shell(re.search("Reproduce: (.*)", messages)[1]).stderr)
        case = self.scratch / "case.spv"
        kit.validate(case, ["--before-hlsl-legalization"])
        self.assertLess(case.stat().st_size, 1200)
        self.assertEqual(re.findall('"(.*)"', (self.scratch / "case.spvasm").read_text()), ["main"])
