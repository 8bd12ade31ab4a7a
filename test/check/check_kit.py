"""Builds two modules from one source, and compares them."""

import json
from pathlib import Path

import kit

SAME, DIFFERENT, CANNOT_TELL = 0, 1, 2
EXTENSIONS = """
    EXT_shader_explicit_arithmetic_types EXT_nonuniform_qualifier EXT_buffer_reference
    EXT_debug_printf KHR_shader_subgroup_arithmetic KHR_shader_subgroup_ballot
    KHR_shader_subgroup_quad EXT_scalar_block_layout
""".split()
HEAD = "#version 460\n" + "".join(f"#extension GL_{name} : require\n" for name in EXTENSIONS)


class CheckCase(kit.TestCase):
    def pair(self, stage: str, source: str, first: str, second: str, *options: str) -> list[Path]:
        """Each side puts its own text in the place of @."""
        return [
            self.compiled(HEAD + source.replace("@", text), *options, name=name, stage=stage)
            for name, text in (("first", first), ("second", second))
        ]

    def answer(self, status: int, *arguments: object) -> dict:
        result = kit.run(kit.COMPARE, "--json", *arguments)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return json.loads(result.stdout)
