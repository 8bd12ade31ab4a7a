"""What an application can learn of a module by reflection, in a form that compares without ids."""

import shlex
from collections import Counter, defaultdict
from pathlib import Path

import kit

HIDDEN_STORAGE = {"Function", "Private", "Workgroup"}
# Hints to the driver, and ties that are compared through what they tie.
IGNORED_DECORATIONS = {
    "RelaxedPrecision",
    "NonUniform",
    "Aliased",
    "AliasedPointer",
    "RestrictPointer",
}


class Reflection:
    def __init__(self, module: Path) -> None:
        self.definitions: dict[str, list[str]] = {}
        self.decorations = defaultdict(list)
        self.entries, self.modes = [], defaultdict(list)
        for line in kit.disassemble(module, "--raw-id", "--no-header").splitlines():
            words = shlex.split(line) if "OpEntryPoint" in line else line.split()
            if words[1:2] == ["="]:
                self.definitions[words[0]] = words[2:]
            elif words:
                self.read_annotation(*words)

    def read_annotation(self, op: str, *args: str) -> None:
        if op == "OpEntryPoint":
            self.entries.append(args)
        elif op.startswith("OpExecutionMode"):
            self.modes[args[0]].append(args[1:])
        elif op.startswith("OpDecorate") and args[1:2] and args[1] not in IGNORED_DECORATIONS:
            self.decorations[args[0]].append(args[1:])
        elif op.startswith("OpMemberDecorate") and args[2] not in IGNORED_DECORATIONS:
            self.decorations[args[0]].append(args[1:])
        elif op == "OpGroupDecorate":
            for target in args[1:]:
                self.decorations[target] += self.decorations[args[0]]
        elif op == "OpGroupMemberDecorate":
            for target, member in zip(args[1::2], args[2::2], strict=True):
                self.decorations[target] += [(member, *d) for d in self.decorations[args[0]]]

    def describe_all(self, words) -> str:
        return " ".join(map(self.describe, words))

    def describe(self, word: str) -> str:
        """A type, constant or variable with all that it refers to, and its decorations."""
        if word not in self.definitions:
            return word
        op, *args = self.definitions[word]
        if op in ("OpTypePointer", "OpTypeUntypedPointerKHR"):
            return "address"
        if op == "OpVariable":
            args = self.definitions[args[0]][1:]
        elif op == "OpUntypedVariableKHR":
            args = args[1:3]
        elif op == "OpConstant":
            return args[1]
        notes = sorted({self.describe_all(d) for d in self.decorations[word]})
        return f"{op[2:]}({self.describe_all(args)}){notes or ''}".replace("'", "")

    def is_visible(self, name: str) -> bool:
        op, *args = self.definitions[name]
        return op in ("OpVariable", "OpUntypedVariableKHR") and args[1] not in HIDDEN_STORAGE

    def facts(self) -> Counter[str]:
        found = Counter()
        for model, function, name, *listed in self.entries:
            entry = f"{model} {name}"
            found[entry] += 1
            found.update({f"{entry} has mode {self.describe_all(m)}" for m in self.modes[function]})
            found.update(
                f"{entry} lists {self.describe(v)}" for v in set(listed) if self.is_visible(v)
            )
        for name in self.definitions:
            has_spec_id = any(d[0] == "SpecId" for d in self.decorations[name])
            if has_spec_id or self.is_visible(name):
                found[self.describe(name)] += 1
        return found


def differences(ours: Path, theirs: Path) -> list[str]:
    a, b = Reflection(ours).facts(), Reflection(theirs).facts()
    return [f"only ours: {fact}" for fact in a - b] + [f"only theirs: {fact}" for fact in b - a]
