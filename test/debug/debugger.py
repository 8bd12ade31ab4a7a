"""Runs an integer compute shader as a source-level debugger would, and stops at each buffer write.

It knows only what the module's NonSemantic.Shader.DebugInfo.100 records say. A scalar that is
unavailable, or was never written, shows as None.
"""

import shlex
from dataclasses import dataclass, field
from pathlib import Path

from operations import MASK, compute, part, with_part

import kit

DEREF = 0
RUNTIME_ARRAY_LENGTH = 64


@dataclass
class Instruction:
    id: str
    name: str  # without "Op"; for an extended instruction, its own name
    type: str
    operands: list[str]


@dataclass
class Pointer:
    cell: list  # holds the variable's whole value
    path: tuple = ()
    in_buffer: bool = False

    def load(self):
        return part(self.cell[0], self.path)

    def store(self, value):
        self.cell[0] = with_part(self.cell[0], self.path, value)


@dataclass
class Activation:
    values: dict = field(default_factory=dict)
    # For each variable of each inlined call: {path: value or Pointer}, oldest first.
    records: dict = field(default_factory=dict)
    scope: str | None = None
    inlined_at: str | None = None
    line: int | None = None


@dataclass
class Stop:
    written: object
    stack: list[tuple[str, int | None]]  # functions and their lines, outermost first
    # For each of those, {(variable name, line of declaration): {path: scalar or None}}.
    variables: list[dict]
    globals: dict


def parse(module: Path) -> list[Instruction]:
    lexer = shlex.shlex(kit.disassemble(module, "--raw-id", "--no-header"), posix=True)
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \n", True, ""
    words, instructions = list(lexer), []
    starts = [
        n - 2 * (words[n - 1] == "=")
        for n, word in enumerate(words)
        if word.startswith("Op") and words[n - 1] != "OpString"
    ]
    for start, end in zip(starts, [*starts[1:], len(words)], strict=True):
        result = words[start] if words[start].startswith("%") else ""
        name, *operands = words[start + 2 * bool(result) : end]
        is_typed = result and not name.startswith(("OpType", "OpLabel", "OpString", "OpExtInstImp"))
        result_type = operands.pop(0) if is_typed else ""
        name = name.removeprefix("Op")
        if name in ("ExtInst", "ExtInstWithForwardRefsKHR"):
            _, name, *operands = operands
        instructions.append(Instruction(result, name, result_type, operands))
    return instructions


def leaves(value, path=()):
    if not isinstance(value, list):
        return {path: value}
    return {k: v for i, x in enumerate(value) for k, v in leaves(x, (*path, i)).items()}


class Debugger:
    def __init__(self, module: Path):
        self.code = parse(module)
        self.definitions = {inst.id: inst for inst in self.code}
        self.positions = {inst.id: n for n, inst in enumerate(self.code)}
        self.module_scope = Activation()
        self.stack = [self.module_scope]
        self.stops: list[Stop] = []
        self.global_records = [i for i in self.code if i.name == "DebugGlobalVariable"]
        for inst in self.code:
            if inst.name == "Function":
                break
            if inst.name.startswith("Constant") or inst.name in ("Variable", "Undef"):
                self.execute(inst)
        entry = next(inst for inst in self.code if inst.name == "EntryPoint")
        self.stack = []
        self.call(entry.operands[1], [])

    def value(self, name):
        values = self.stack[-1].values
        return values[name] if name in values else self.module_scope.values[name]

    def filled(self, type_id, scalar):
        """A value of the type, whose scalars come from calling `scalar`."""
        declared = self.definitions[type_id]
        if declared.name == "TypeStruct":
            return [self.filled(member, scalar) for member in declared.operands]
        if declared.name == "TypeVector":
            count = int(declared.operands[1])
        elif declared.name == "TypeArray":
            count = self.value(declared.operands[1])
        elif declared.name == "TypeRuntimeArray":
            count = RUNTIME_ARRAY_LENGTH
        else:
            return scalar()
        return [self.filled(declared.operands[0], scalar) for _ in range(count)]

    def call(self, function, arguments):
        frame, at = Activation(), self.positions[function] + 1
        for argument in arguments:
            frame.values[self.code[at].id] = argument
            at += 1
        self.stack.append(frame)
        previous = None
        while True:
            label, at = self.code[at].id, at + 1
            frame.scope = frame.line = None
            at = self.take_phis(at, previous)
            while not self.code[at].name.startswith(("Branch", "Switch", "Return")):
                self.execute(self.code[at])
                at += 1
            last = self.code[at]
            if last.name.startswith("Return"):
                result = self.value(last.operands[0]) if last.operands else None
                self.stack.pop()
                return result
            previous, at = label, self.positions[self.target(last)]

    def take_phis(self, at, previous):
        taken = {}
        while self.code[at].name in ("Phi", "Line", "NoLine"):
            inst, at = self.code[at], at + 1
            if inst.name == "Phi":
                taken[inst.id] = self.value(inst.operands[inst.operands.index(previous) - 1])
        self.stack[-1].values.update(taken)
        return at

    def target(self, branch):
        if branch.name == "Branch":
            return branch.operands[0]
        selector, first, *rest = branch.operands
        if branch.name == "BranchConditional":
            return first if self.value(selector) else rest[0]
        cases = {int(case) & MASK: label for case, label in zip(rest[::2], rest[1::2], strict=True)}
        return cases.get(self.value(selector), first)

    def execute(self, inst):
        if inst.name.startswith("Debug"):
            self.follow_record(inst)
        elif inst.name == "Store":
            self.write(self.value(inst.operands[0]), self.value(inst.operands[1]))
        elif inst.name == "CopyMemory":
            self.write(self.value(inst.operands[0]), self.value(inst.operands[1]).load())
        elif inst.id:
            self.stack[-1].values[inst.id] = self.evaluate(inst)
        else:
            assert inst.name in ("Line", "NoLine", "SelectionMerge", "LoopMerge"), inst

    def write(self, pointer, value):
        if pointer.in_buffer:
            self.stop(value)
        pointer.store(value)

    def allocate(self, inst):
        storage, *initializer = inst.operands
        pointee = self.definitions[inst.type].operands[1]
        if initializer:
            return Pointer([self.value(initializer[0])])
        if storage in ("Function", "Private"):
            return Pointer([self.filled(pointee, lambda: None)])
        numbers = iter(range(MASK))
        return Pointer([self.filled(pointee, numbers.__next__)], (), storage == "StorageBuffer")

    def evaluate(self, inst):
        if inst.name == "Variable":
            return self.allocate(inst)
        if inst.name == "FunctionCall":
            return self.call(inst.operands[0], [self.value(x) for x in inst.operands[1:]])
        values = [self.value(x) for x in inst.operands if x.startswith("%")]
        literals = [int(x) for x in inst.operands if x.lstrip("-").isdigit()]
        match inst.name:
            case "Constant":
                return literals[0] & MASK
            case "ConstantTrue" | "ConstantFalse":
                return int(inst.name == "ConstantTrue")
            case "ConstantNull" | "Undef":
                return self.filled(inst.type, lambda: None if inst.name == "Undef" else 0)
            case "ConstantComposite" | "CompositeConstruct":
                is_vector = self.definitions[inst.type].name == "TypeVector"
                return list(leaves(values).values()) if is_vector else values
            case "CompositeExtract" | "VectorExtractDynamic":
                return part(values[0], literals or values[1:])
            case "CompositeInsert":
                return with_part(values[1], literals, values[0])
            case "VectorInsertDynamic":
                return with_part(values[0], values[2:], values[1])
            case "VectorShuffle":
                return [None if n == MASK else (values[0] + values[1])[n] for n in literals]
            case "CopyObject" | "CopyLogical":
                return values[0]
            case "AccessChain" | "InBoundsAccessChain":
                return Pointer(values[0].cell, (*values[0].path, *values[1:]), values[0].in_buffer)
            case "Load":
                return values[0].load()
            case name if name.startswith("Atomic"):
                return self.atomic(name.removeprefix("Atomic"), values)
        return compute(inst.name, values)

    def atomic(self, name, values):
        old = values[0].load()
        if name == "CompareExchange":
            self.write(values[0], values[4] if old == values[5] else old)
        else:
            self.write(values[0], compute(name, [old, values[3]]))
        return old

    def follow_record(self, inst):
        frame = self.stack[-1]
        if inst.name in ("DebugScope", "DebugNoScope"):
            frame.scope, frame.inlined_at = [*inst.operands, None, None][:2]
        elif inst.name in ("DebugLine", "DebugNoLine"):
            frame.line = self.value(inst.operands[1]) if inst.operands else None
        elif inst.name in ("DebugDeclare", "DebugValue"):
            variable, operand, expression, *indices = inst.operands
            value = self.value(operand)
            operations = [self.definitions[x] for x in self.definitions[expression].operands]
            steps = [self.value(operation.operands[0]) for operation in operations]
            assert steps in ([], [DEREF]), inst
            if isinstance(value, Pointer):
                assert (inst.name == "DebugDeclare") != bool(steps), f"shows an address: {inst}"
            path = tuple(self.value(index) for index in indices)
            parts = frame.records.setdefault((variable, frame.inlined_at), {})
            for older in [p for p in parts if p[: len(path)] == path]:
                del parts[older]
            parts[path] = value

    def text(self, name):
        return self.definitions[name].operands[0]

    def enclosing_scopes(self, scope):
        """From `scope` out to its DebugFunction."""
        while self.definitions[scope].name == "DebugLexicalBlock":
            yield scope
            scope = self.definitions[scope].operands[3]
        yield scope

    def shown(self, parts):
        scalars = {}
        for path, value in parts.items():
            scalars = {p: x for p, x in scalars.items() if p[: len(path)] != path}
            scalars |= leaves(value.load() if isinstance(value, Pointer) else value, path)
        return scalars

    def source_frames(self, frame):
        """Name, line and variables of the calls that one activation holds, innermost first."""
        scope, inlined_at, line = frame.scope, frame.inlined_at, frame.line
        assert scope, "a write or a call has no scope"
        while True:
            scopes = list(self.enclosing_scopes(scope))
            variables = {}
            for (variable, call), parts in frame.records.items():
                name, _, _, declared, _, parent, *_ = self.definitions[variable].operands
                if call == inlined_at and parent in scopes:
                    variables[self.text(name), self.value(declared)] = self.shown(parts)
            yield self.text(self.definitions[scopes[-1]].operands[0]), line, variables
            if not inlined_at:
                return
            call_line, scope, inlined_at = [*self.definitions[inlined_at].operands, None][:3]
            line = self.value(call_line)

    def stop(self, written):
        frames = [f for frame in self.stack for f in reversed(list(self.source_frames(frame)))]
        statics = {
            self.text(record.operands[0]): self.shown({(): self.value(record.operands[7])})
            for record in self.global_records
            if self.definitions[record.operands[7]].operands[:1] == ["Private"]
        }
        self.stops.append(Stop(written, [f[:2] for f in frames], [f[2] for f in frames], statics))
