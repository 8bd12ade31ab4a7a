"""Turns src/spirv/opcodes.txt into a row for each opcode and a function for each property."""

from fnmatch import fnmatchcase
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "src/spirv/opcodes.txt"


def read_headings() -> dict[str, list[str]]:
    headings: dict[str, list[str]] = {}
    for line in SOURCE.read_text(encoding="utf-8").splitlines():
        if line.startswith(" "):
            headings[next(reversed(headings))] += line.split()
        elif line and not line.startswith("#"):
            headings[line] = []
    return headings


def resolve(classes: dict[str, str]) -> dict[str, set[str]]:
    """The opcodes under each heading. `classes` gives the class of every opcode in the grammar."""
    members: dict[str, set[str]] = {}

    def matches(word: str) -> set[str]:
        if word in members:
            return members[word]
        if word in classes or word.startswith("OP_"):
            return {word}
        found = {op for op in classes if fnmatchcase(op, word) or word == f"class:{classes[op]}"}
        if not found:
            raise SystemExit(f"{SOURCE}: the grammar has no opcode like {word}")
        return found

    for heading, words in read_headings().items():
        listed: set[str] = set()
        for word in words:
            listed = listed - matches(word[1:]) if word[0] == "-" else listed | matches(word)
        members[heading] = listed
    return members


def constant(op: str) -> str:
    if op.startswith("GLSL."):
        return f"GLSL({op[5:]})"
    return op if op.startswith("OP_") else f"SpvOp{op}"


def value_of(members: dict[str, set[str]], field: str, op: str) -> str:
    """What follows `field` in the heading that lists the opcode, or nothing."""
    found = [h.split(" ", 1)[1] for h in members if h.startswith(f"{field} ") and op in members[h]]
    if len(found) > 1:
        raise SystemExit(f"{SOURCE}: {op} is listed under {field} twice")
    return "".join(found)


def write_opcode_tables(classes: dict[str, str], output: Path) -> None:
    members = resolve(classes)
    properties = [heading for heading in members if " " not in heading]
    size = (len(properties) + 7) // 8
    rows = []
    for op in sorted(set().union(*members.values())):
        effects = value_of(members, "effects", op)
        bits = sum(1 << n for n, name in enumerate(properties) if op in members[name])
        absent = f"EFFECT_ALL & ~({effects})" if effects else "0"
        listed = ", ".join(map(str, bits.to_bytes(size, "little")))
        signature = value_of(members, "signature", op)
        rows.append(f'[{constant(op)}] = {{{absent}, "{signature}", {{{listed}}}}},\n')
    (output / "opcode_rows.inc").write_text("".join(rows))
    (output / "opcode_properties.inc").write_text(
        "".join(f"OPCODE_PROPERTY({name}, {n})\n" for n, name in enumerate(properties))
    )
