#!/usr/bin/env python3
"""Turns the Khronos grammar into the tables that src/spirv/grammar.c includes.

usage: generate_grammar.py SPIRV_HEADERS_INCLUDE_DIR OUTPUT_DIR
"""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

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


class Tables:
    def __init__(self, core: Json) -> None:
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

    def name(self, text: str) -> int:
        return self.names.add(text.encode() + b"\0")

    def operand(self, operand: Json) -> str:
        # The enumerations of an extended set hold no ids, which is all that we need of them.
        kind = operand["kind"] if operand["kind"] in self.categories else "LiteralInteger"
        return f"{{KIND_{kind}, {QUANTITIES[operand.get('quantifier', '')]}}}"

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
        listed: list[Json] = item.get("operands") or item.get("parameters") or []
        operands = [self.operand(o) for o in listed if not o["kind"].startswith("IdResult")]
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
            self.traits(name, [o["kind"] for o in listed]),
        ]
        return "{" + ", ".join(map(str, fields)) + "}"

    def add(self, items: list[Json]) -> str:
        """Appends entries in the order of their values, and returns their range."""
        start = len(self.entries)
        self.entries += map(self.entry, sorted(items, key=number))
        return f"{{{start}, {len(items)}}}"


def array(declaration: str, items: Iterable[object]) -> str:
    return f"{declaration}[] = {{\n" + "".join(f"{item},\n" for item in items) + "};\n"


def main() -> None:
    folder, output = Path(sys.argv[1], "spirv", "unified1"), Path(sys.argv[2])

    def load(name: str) -> Any:
        return json.loads((folder / f"{name}.grammar.json").read_text(encoding="utf-8"))

    core = load("spirv.core")
    tables = Tables(core)
    tables.add(core["instructions"])
    positions = {op: n + 1 for n, op in enumerate(sorted(map(number, core["instructions"])))}
    kinds = [tables.add(kind.get("enumerants", [])) for kind in core["operand_kinds"]]
    sets = [
        f"[{name}] = {tables.add(load(f'extinst.{file}')['instructions'])}"
        for name, file in EXTENDED_SETS.items()
    ]

    output.mkdir(parents=True, exist_ok=True)
    (output / "grammar_tables.inc").write_text(
        array("const OperandSpec grammar_operands", tables.operands.items)
        + array("const uint32_t grammar_lists", tables.lists.items)
        + array("static const char names", tables.names.items)
        + array("static const GrammarEntry entries", tables.entries)
        + array(
            "static const uint16_t opcode_positions",
            (positions.get(op, 0) for op in range(max(positions) + 1)),
        )
        + array("static const uint8_t categories", map(CATEGORIES.get, tables.categories.values()))
        + array("static const Range kind_ranges", kinds)
        + array("static const Range set_ranges", sets)
    )
    (output / "grammar_kinds.h").write_text(
        "#ifndef SPVMEND_GRAMMAR_KINDS_H\n#define SPVMEND_GRAMMAR_KINDS_H\ntypedef enum {\n"
        + "".join(f"    KIND_{kind},\n" for kind in tables.categories)
        + "} OperandKind;\n#endif\n"
    )


if __name__ == "__main__":
    main()
