"""The compiled shaders in test/corpus, and what each must write. docs/testing.md has the layout."""

import re
from dataclasses import dataclass
from pathlib import Path

import kit

FOLDER = kit.TEST / "corpus"
TARGET = ["--target-env=vulkan1.3", "--scalar-block-layout"]
LEGAL = ["--legalize-hlsl"]
OPTIMIZED = ["--legalize-hlsl", "-O"]
NATIVE = ["--legalize-hlsl", "--descriptor-heap", "-O"]


@dataclass
class Case:
    suite: str
    name: str
    rule: str
    expected: str

    def __str__(self) -> str:
        return f"{self.suite}/{self.name}"

    @property
    def path(self) -> Path:
        return FOLDER / "built" / self.suite / f"{self.name}.spv"

    @property
    def may_be_refused(self) -> bool:
        """DXC's front end lost something that the shader needs."""
        return self.rule == "right-or-refused"

    @property
    def rounds(self) -> bool:
        """It computes with floats, whose last bits depend on the order of operations."""
        return (
            self.suite == "growth" or (FOLDER / "sources/renderer" / f"{self.name}.hlsl").exists()
        )

    def writes(self) -> kit.Writes | None:
        if self.expected == "-":
            return None
        return kit.parse_writes((FOLDER / "expected" / f"{self.expected}.txt").read_text())

    def patterns(self, verb: str) -> list[str]:
        """The `// has:` or `// lacks:` lines of its source."""
        sources = (FOLDER / "sources" / self.suite).glob(f"{self.name}.*")
        return [p for s in sources for p in re.findall(rf"^// {verb}: (.*)", s.read_text(), re.M)]


def cases(*suites: str) -> list[Case]:
    """Those of the named suites, or all."""
    rows = [Case(*line.split("\t")) for line in (FOLDER / "index.tsv").read_text().splitlines()]
    return [case for case in rows if case.suite in suites or not suites]


def case(name: str) -> Case:
    """By its name, such as "renderer/blur"."""
    return next(case for case in cases() if str(case) == name)
