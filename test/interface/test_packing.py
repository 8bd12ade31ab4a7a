"""--struct-packing must give a block the layout that glslang gives it under the same rule."""

import random
import re
from pathlib import Path

import kit

NUMBERS = "float vec2 vec3 vec4 mat2 mat3 mat4 mat2x3 mat3x2 mat4x2 mat2x4".split()
WIDE = "double dvec2 dvec3 dmat2 dmat3x2 float16_t f16vec3 f16mat2x3".split()


def random_members(chance: random.Random, types: list[str], count: int) -> list[str]:
    arrays = ["", "", "", "[2]", "[2][3]"]
    return [f"{chance.choice(types)} m{i}{chance.choice(arrays)};" for i in range(count)]


def shader(seed: int, mixes_widths: bool, layout: str, spacing: int) -> str:
    chance = random.Random(seed)
    types = NUMBERS + WIDE * mixes_widths
    members = [
        f"layout({chance.choice(['row_major', 'column_major'])}"
        + f", offset = {i * spacing}" * bool(spacing)
        + f") {member}"
        for i, member in enumerate(random_members(chance, types + ["Inner"] * 4, 12))
    ]
    return f"""#version 460
        #extension GL_EXT_scalar_block_layout : require
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        struct Inner {{ {" ".join(random_members(chance, types, 3))} }};
        layout(binding = 0, {layout}) buffer Block {{ {" ".join(members)} uint last[]; }};
        void main() {{ last[0] = 1; }}"""


def layout_of(module: Path) -> object:
    """The block as nested lists, with every offset and stride and no id."""
    listing = kit.disassemble(module, "--raw-id", "--no-indent")
    types = {id: rest.split() for id, rest in re.findall(r"^(%\d+) = (Op.*)$", listing, re.M)}

    def spelled(id: str) -> object:
        notes = re.findall(rf"^Op\w*Decorate {id} (.*)$", listing, re.M)
        return [sorted(notes), *(spelled(w) if w in types else w for w in types[id])]

    return spelled(re.findall(r"^OpDecorate (%\d+) Block$", listing, re.M)[0])


class Packing(kit.TestCase):
    @kit.for_each(["std140", "std430", "scalar"])
    def test_agrees_with_glslang(self, rule: str) -> None:
        # Under scalar rules glslang alone lets a member into the padding that ends a struct.
        mixes_widths = rule != "scalar"
        for seed in range(6):
            before = ["std140", "std430", "scalar"][seed % 3]
            loose = self.compiled(shader(seed, mixes_widths, before, 1 << 16), name="loose")
            wanted = self.compiled(shader(seed, mixes_widths, rule, 0), name="wanted")
            packed = self.transformed(
                loose, f"--struct-packing=Block:{rule}", "--scalar-block-layout"
            )
            self.assertEqual(layout_of(packed), layout_of(wanted), f"seed {seed}")
