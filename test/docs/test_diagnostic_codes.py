"""The codes that the source can report are those that docs/diagnostics lists."""

import re
import unittest

import kit

CODE = r"[a-z][a-z0-9]*(?:-[a-z0-9]+)*"
# In each reporting function, the code is the first string among the arguments.
REPORT = rf'\w*(?:fail|give_up|error|warn|refuse|report)\w*\((?:[^"();]|\([^"();]*\))*"({CODE})",|\.code = "({CODE})"'


def text_of(*patterns: str) -> str:
    return "\n".join(p.read_text(encoding="utf-8") for g in patterns for p in kit.ROOT.glob(g))


class DiagnosticCodes(unittest.TestCase):
    def setUp(self):
        tops = ("src", "passes", "driver", "reduce", "check", "compat", "dxc")
        self.source = text_of(*(f"{top}/**/*.[ch]*" for top in tops))
        pages = text_of("docs/diagnostics/*.md")
        self.listed = set(re.findall(rf"^(?:###|\|) `({CODE})`", pages, re.MULTILINE))

    def test_each_reported_code_is_listed(self):
        reported = {"".join(groups) for groups in re.findall(REPORT, self.source)}
        self.assertIn("out-of-memory", reported)
        self.assertEqual(reported - self.listed, set())

    def test_each_listed_code_is_in_the_source(self):
        self.assertIn("out-of-memory", self.listed)
        self.assertEqual({code for code in self.listed if f'"{code}"' not in self.source}, set())
