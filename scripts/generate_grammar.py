#!/usr/bin/env python3
"""Turns the Khronos grammar and src/spirv/opcodes.txt into the tables that src/spirv includes.

usage: generate_grammar.py SPIRV_HEADERS_INCLUDE_DIR OUTPUT_DIR
"""

import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from generate_opcodes import write_opcode_tables

Json = dict[str, Any]

EXTENDED_SETS = {
    "SET_GLSL": "glsl.std.450",
    "SET_OPENCL": "opencl.std.100",
    "SET_SHADER_DEBUG": "nonsemantic.shader.debuginfo.100",
    "SET_OPENCL_DEBUG": "opencl.debuginfo.100",
    "SET_OLD_DEBUG": "debuginfo",
}
CATEGORIES = {
    "Id": "CATEGORY_ID",
    "Literal": "CATEGORY_LITERAL",
    "Composite": "CATEGORY_PAIR",
    "ValueEnum": "CATEGORY_VALUE",
    "BitEnum": "CATEGORY_MASK",
}
QUANTITIES = {"": "QUANTITY_ONE", "?": "QUANTITY_OPTIONAL", "*": "QUANTITY_ANY"}


class Pool:
    """An array in which equal runs of items are stored once."""

    def __init__(self) -> None:
        self.items: list[str] = []
        self.starts: dict[tuple[str, ...], int] = {}

    def add(self, items: Iterable[object]) -> int:
        run = tuple(map(str, items))
        if run not in self.starts:
            self.starts[run] = len(self.items)
            self.items += run
        return self.starts[run]


def number(item: Json) -> int:
    return int(str(item.get("opcode", item.get("value"))), 0)


def role(operand: Json) -> str:
    """The operand's name as an identifier. A list such as "Argument 0, Argument 1, ..." is named
    for its first item, in the plural."""
    name: str = operand.get("name") or operand["kind"]
    if "..." in name:
        name = re.sub(r" \d+", "", name.split(",")[0]) + "s"
    return "".join(word[0].upper() + word[1:] for word in re.findall(r"[A-Za-z0-9]+", name))


def operands_of(item: Json) -> list[Json]:
    listed: list[Json] = item.get("operands") or item.get("parameters") or []
    return [operand for operand in listed if not operand["kind"].startswith("IdResult")]


def positions(instructions: list[Json], prefix: str, first: int) -> dict[str, int]:
    """The position of each operand that only operands of one word precede."""
    found: dict[str, int] = {}
    for item in instructions:
        name = prefix + re.sub("^Op", "", item["opname"])
        for at, operand in enumerate(operands_of(item), first):
            found.setdefault(f"AT_{name}_{role(operand)}", at)
            if operand["kind"] in ("LiteralString", "ImageOperands", "MemoryAccess"):
                break
    return found


class Tables:
    def __init__(self, core: Json, extended: list[Json]) -> None:
        self.categories = {kind["kind"]: kind["category"] for kind in core["operand_kinds"]}
        self.capabilities = {
            name: number(enumerant)
            for kind in core["operand_kinds"]
            if kind["kind"] == "Capability"
            for enumerant in kind["enumerants"]
            for name in [enumerant["enumerant"], *enumerant.get("aliases", [])]
        }
        self.names, self.operands, self.lists = Pool(), Pool(), Pool()
        self.entries: list[str] = []
        instructions = [item for grammar in [core, *extended] for item in grammar["instructions"]]
        self.roles = sorted({role(o) for item in instructions for o in operands_of(item)})

    def name(self, text: str) -> int:
        return self.names.add(text.encode() + b"\0")

    def operand(self, operand: Json) -> str:
        # The enumerations of an extended set hold no ids, which is all that we need of them.
        kind = operand["kind"] if operand["kind"] in self.categories else "LiteralInteger"
        name = role(operand) if role(operand) in self.roles else "Other"
        return f"{{KIND_{kind}, {QUANTITIES[operand.get('quantifier', '')]}, ROLE_{name}}}"

    def traits(self, name: str, kinds: list[str]) -> str:
        has_result = "IdResult" in kinds
        facts = {
            "TRAIT_RESULT": has_result,
            "TRAIT_TYPED": "IdResultType" in kinds,
            "TRAIT_TYPE": has_result and name.startswith("OpType"),
            "TRAIT_CONSTANT": has_result and name.startswith(("OpConstant", "OpSpecConstant")),
            "TRAIT_ONLY_IDS": all(self.categories.get(kind) == "Id" for kind in kinds),
        }
        return " | ".join(trait for trait, holds in facts.items() if holds) or "0"

    def entry(self, item: Json) -> str:
        name = item.get("opname") or item["enumerant"]
        kinds = [o["kind"] for o in item.get("operands") or item.get("parameters") or []]
        operands = [self.operand(operand) for operand in operands_of(item)]
        capabilities = [self.capabilities[c] for c in item.get("capabilities", [])]
        extensions = [self.name(e) for e in item.get("extensions", [])]
        version = item.get("version", "1.0")
        fields = [
            number(item),
            self.name(name),
            self.operands.add(operands),
            self.lists.add(capabilities),
            self.lists.add(extensions),
            len(operands),
            len(capabilities),
            len(extensions),
            "NEVER_CORE" if version == "None" else version.split(".")[1],
            self.traits(name, kinds),
        ]
        return "{" + ", ".join(map(str, fields)) + "}"

    def add(self, items: list[Json]) -> str:
        """Appends entries in the order of their values, and returns their range."""
        start = len(self.entries)
        self.entries += map(self.entry, sorted(items, key=number))
        return f"{{{start}, {len(items)}}}"


def array(declaration: str, items: Iterable[object]) -> str:
    return f"{declaration}[] = {{\n" + "".join(f"{item},\n" for item in items) + "};\n"


def enumeration(name: str, items: Iterable[str]) -> str:
    return "typedef enum {\n" + "".join(f"    {item},\n" for item in items) + f"}} {name};\n"


def main() -> None:
    folder, output = Path(sys.argv[1], "spirv", "unified1"), Path(sys.argv[2])

    def load(name: str) -> Any:
        return json.loads((folder / f"{name}.grammar.json").read_text(encoding="utf-8"))

    core = load("spirv.core")
    tables = Tables(core, [load(f"extinst.{file}") for file in EXTENDED_SETS.values()])
    tables.add(core["instructions"])
    rows = {op: n + 1 for n, op in enumerate(sorted(map(number, core["instructions"])))}
    kinds = [tables.add(kind.get("enumerants", [])) for kind in core["operand_kinds"]]
    sets = [
        f"[{name}] = {tables.add(load(f'extinst.{file}')['instructions'])}"
        for name, file in EXTENDED_SETS.items()
    ]

    output.mkdir(parents=True, exist_ok=True)
    glsl = load(f"extinst.{EXTENDED_SETS['SET_GLSL']}")["instructions"]
    classes = {item["opname"][2:]: item["class"] for item in core["instructions"]}
    write_opcode_tables(classes | {f"GLSL.{item['opname']}": "" for item in glsl}, output)
    (output / "grammar_tables.inc").write_text(
        array("const OperandSpec grammar_operands", tables.operands.items)
        + array("const uint32_t grammar_lists", tables.lists.items)
        + array("static const char names", tables.names.items)
        + array("static const GrammarEntry entries", tables.entries)
        + array(
            "static const uint16_t opcode_positions",
            (rows.get(op, 0) for op in range(max(rows) + 1)),
        )
        + array("static const uint8_t categories", map(CATEGORIES.get, tables.categories.values()))
        + array("static const Range kind_ranges", kinds)
        + array("static const Range set_ranges", sets)
    )
    # An extended instruction's operands follow its set and its number.
    places = (
        positions([i for i in core["instructions"] if i["class"] != "@exclude"], "", 0)
        | positions(glsl, "GLSL", 2)
        | positions(load(f"extinst.{EXTENDED_SETS['SET_SHADER_DEBUG']}")["instructions"], "", 2)
    )
    (output / "grammar_kinds.h").write_text(
        "#ifndef SPVMEND_GRAMMAR_KINDS_H\n#define SPVMEND_GRAMMAR_KINDS_H\n"
        + enumeration("OperandKind", (f"KIND_{kind}" for kind in tables.categories))
        + enumeration("Role", (f"ROLE_{name}" for name in ["Other", *tables.roles]))
        + enumeration("OperandPosition", (f"{name} = {at}" for name, at in places.items()))
        + "#endif\n"
    )


if __name__ == "__main__":
    main()
