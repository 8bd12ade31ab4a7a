"""Expression trees, and their way into a SPIR-V module and back out of it."""

import itertools
from dataclasses import dataclass, replace
from pathlib import Path

import kit


@dataclass(frozen=True)
class Type:
    kind: str  # b, u, i or f
    width: int
    lanes: int = 1

    def __repr__(self) -> str:
        return f"{self.kind}{self.width}x{self.lanes}"

    def but(self, **changes) -> "Type":
        return replace(self, **changes)

    @property
    def flags(self) -> "Type":
        return Type("b", 1, self.lanes)


@dataclass(frozen=True)
class Node:
    """`op` is an opcode without Op, a GLSL.std.450 name after a dot, Constant or Input."""

    op: str
    type: Type
    operands: tuple = ()

    def __repr__(self) -> str:
        shown = (hex(x) if isinstance(x, int) else repr(x) for x in self.operands)
        return f"{self.op}<{self.type}>({', '.join(shown)})"

    def parts(self) -> set["Node"]:
        inner = (x.parts() for x in self.operands if isinstance(x, Node))
        return {self}.union(*inner)

    def size(self) -> int:
        return sum(part.op not in ("Constant", "Input") for part in self.parts())

    def inputs(self) -> list["Node"]:
        return sorted((part for part in self.parts() if part.op == "Input"), key=repr)


def node(op: str, type_: Type, *operands) -> Node:
    return Node(op, type_, operands)


class Writer:
    """One exported function returns each expression. Its inputs are the parameters."""

    def __init__(self, decoration: str) -> None:
        self.decoration = decoration
        self.annotations, self.code = [], []
        self.globals: dict[str, str] = {}
        self.fresh = (f"%v{n}" for n in itertools.count())

    def declare(self, text: str) -> str:
        if text not in self.globals:
            self.globals[text] = next(self.fresh)
        return self.globals[text]

    def type(self, t: Type) -> str:
        if t.lanes > 1:
            return self.declare(f"OpTypeVector {self.type(t.but(lanes=1))} {t.lanes}")
        scalars = {"b": "Bool", "u": "Int {} 0", "i": "Int {} 1", "f": "Float {}"}
        return self.declare("OpType" + scalars[t.kind].format(t.width))

    def constant(self, t: Type, lanes: tuple) -> str:
        if t.lanes > 1:
            parts = " ".join(self.constant(t.but(lanes=1), (lane,)) for lane in lanes)
            return self.declare(f"OpConstantComposite {self.type(t)} {parts}")
        bits = lanes[0]
        if t.kind == "b":
            return self.declare(f"OpConstant{bool(bits)} {self.type(t)}")
        if t.kind == "i" and bits >> (t.width - 1):
            bits -= 1 << t.width
        words = (f"!{bits >> at & 0xFFFFFFFF}" for at in range(0, t.width, 32))
        return self.declare(f"OpConstant {self.type(t)} {' '.join(words)}")

    def value(self, n: Node | int, known: dict) -> str:
        if isinstance(n, int):
            return str(n)
        if n.op == "Constant":
            return self.constant(n.type, n.operands)
        if n not in known:
            operands = " ".join(self.value(x, known) for x in n.operands)
            t, known[n] = self.type(n.type), next(self.fresh)
            head = f"ExtInst {t} %glsl {n.op[1:]}" if n.op[0] == "." else f"{n.op} {t}"
            self.code.append(f"{known[n]} = Op{head} {operands}")
            if self.decoration:
                self.annotations.append(f"OpDecorate {known[n]} {self.decoration}")
        return known[n]

    def function(self, number: int, n: Node) -> None:
        known = {x: next(self.fresh) for x in n.inputs()}
        types = [self.type(x.type) for x in (n, *known)]
        signature = self.declare(f"OpTypeFunction {' '.join(types)}")
        self.annotations.append(f'OpDecorate %f{number} LinkageAttributes "{number}" Export')
        self.code.append(f"%f{number} = OpFunction {types[0]} None {signature}")
        self.code += [
            f"{name} = OpFunctionParameter {self.type(x.type)}" for x, name in known.items()
        ]
        self.code.append(f"{next(self.fresh)} = OpLabel")
        result = self.value(n, known)
        self.code += [f"OpReturnValue {result}", "OpFunctionEnd"]


def module_text(cases: list[Node], decoration: str) -> str:
    writer = Writer(decoration)
    for number, case in enumerate(cases):
        writer.function(number, case)
    capabilities = "Shader Linkage Int8 Int16 Int64 Float16 Float64".split()
    return "\n".join(
        [
            *(f"OpCapability {name}" for name in capabilities),
            '%glsl = OpExtInstImport "GLSL.std.450"',
            "OpMemoryModel Logical GLSL450",
            *writer.annotations,
            *(f"{name} = {text}" for text, name in writer.globals.items()),
            *writer.code,
        ]
    )


def read_expressions(module: Path, cases: list[Node]) -> list[Node]:
    """What each function of a module that was made from `cases` returns now."""
    lines = kit.disassemble(module, "--raw-id", "--no-header", "--no-indent").splitlines()
    known, numbers, results = {}, {}, {}
    for line, words in zip(lines, kit.instructions(module), strict=True):
        name, _, text = line.rpartition(" = ")
        op, *rest = text[2:].split()
        args = [known.get(x, int(x) if x.isdigit() else x) for x in rest]
        if op == "Decorate" and rest[1] == "LinkageAttributes":
            numbers[rest[0]] = int(rest[2].strip('"'))
        elif op == "Function":
            number = numbers[name]
            inputs = iter(cases[number].inputs())
        elif op == "FunctionParameter":
            known[name] = next(inputs)
        elif op == "ReturnValue":
            results[number] = args[0]
        elif name:
            known[name] = definition(op, args, words)
    return [results[number] for number in range(len(cases))]


def definition(op: str, args: list, words: tuple) -> Type | Node | None:
    if op == "TypeBool":
        return Type("b", 1)
    if op in ("TypeInt", "TypeFloat"):
        return Type("f" if op == "TypeFloat" else "ui"[args[1]], args[0])
    if op == "TypeVector":
        return args[0].but(lanes=args[1])
    if op in ("ConstantTrue", "ConstantFalse", "ConstantNull"):
        return node("Constant", args[0], *[int(op == "ConstantTrue")] * args[0].lanes)
    if op == "Constant":
        bits = sum(word << 32 * n for n, word in enumerate(words[3:]))
        return node(op, args[0], bits % 2 ** args[0].width)
    if op == "ConstantComposite":
        return node("Constant", args[0], *(part.operands[0] for part in args[1:]))
    if op == "ExtInst":
        return node("." + args[2], args[0], *args[3:])
    return node(op, *args) if args else None


class FoldTest(kit.TestCase):
    def folded(self, cases: list[Node], *flags: str, decoration: str = "") -> list[Node]:
        flags = flags or ("--simplify-instructions",)
        module = self.assembled(module_text(cases, decoration), env="spv1.6")
        output = self.transformed(module, *flags, env="spv1.6")
        return read_expressions(output, cases)
