"""Random structured control flow, as SPIR-V assembly.

Front ends write each statement in one way. This writes the other ways that the rules allow, which
optimizers leave behind: exits without a merge, headers that fork, loops of one block, and merges
that nothing reaches. Every block stirs a hash, so the result shows the path that was taken.
"""

import itertools
import random
from dataclasses import dataclass, replace

PRELUDE = """OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %results %numbers %hash
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %results DescriptorSet 1
OpDecorate %results Binding 0
OpDecorate %Results Block
OpMemberDecorate %Results 0 Offset 0
OpDecorate %words ArrayStride 4
OpDecorate %Numbers Block
OpMemberDecorate %Numbers 0 Offset 4
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%true = OpConstantTrue %bool
%false = OpConstantFalse %bool
%words = OpTypeRuntimeArray %uint
%Results = OpTypeStruct %words
%Numbers = OpTypeStruct %uint
%to_results = OpTypePointer StorageBuffer %Results
%to_word = OpTypePointer StorageBuffer %uint
%to_numbers = OpTypePointer PushConstant %Numbers
%to_number = OpTypePointer PushConstant %uint
%to_hash = OpTypePointer Private %uint
%to_counter = OpTypePointer Function %uint
%results = OpVariable %to_results StorageBuffer
%numbers = OpVariable %to_numbers PushConstant
%hash = OpVariable %to_hash Private
"""
CONSTANTS = 32
HELPERS = 3


@dataclass(frozen=True)
class Place:
    """Where a statement stands."""

    depth: int
    exits: tuple[str, ...] = ()  # the labels that it may branch to from anywhere
    loop_exits: tuple[str, ...] = ()  # those of them that belong to the innermost loop
    may_return: bool = True


class Writer:
    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.ids = (f"%v{n}" for n in itertools.count())
        self.code, self.counters, self.callees = [], [], []

    def chance(self, share):
        return self.dice.random() < share

    def constant(self, limit=CONSTANTS):
        return f"%c{self.dice.randrange(limit)}"

    def emit(self, *lines):
        self.code += lines

    def value(self, instruction):
        name = next(self.ids)
        self.emit(f"{name} = {instruction}")
        return name

    def start(self, label):
        self.emit(f"{label} = OpLabel")
        if self.chance(0.7):
            scaled = self.value(f"OpIMul %uint {self.value('OpLoad %uint %hash')} %c31")
            stirred = self.value(f"OpIAdd %uint {scaled} {self.constant()}")
            self.emit(f"OpStore %hash {stirred}")

    def hash_bits(self, mask):
        shifted = f"OpShiftRightLogical %uint {self.value('OpLoad %uint %hash')} {self.constant(6)}"
        return self.value(f"OpBitwiseAnd %uint {self.value(shifted)} %c{mask}")

    def condition(self):
        if self.chance(0.2):
            return self.dice.choice(["%true", "%false"])
        return self.value(f"OpIEqual %bool {self.hash_bits(1)} %c0")

    def fork(self, condition, *targets):
        """Which way is the true one must not matter to the caller."""
        self.emit(f"OpBranchConditional {condition} {' '.join(self.dice.sample(targets, 2))}")

    def region(self, label, place, onward):
        """Statements from `label` on. They end in a branch to `onward`, or leave in another way."""
        self.start(label)
        inner = replace(place, depth=place.depth - 1)
        kinds = [self.call, self.exit_without_merge]
        kinds += [self.selection, self.switch, self.loop, self.loop] if place.depth > 0 else []
        for _ in range(self.dice.randrange(3)):
            self.dice.choice(kinds)(inner)
        endings = [f"OpBranch {target}" for target in place.exits]
        endings += ["OpReturn"] if place.may_return else []
        leaves = endings and self.chance(0.25)
        self.emit(self.dice.choice(endings) if leaves else f"OpBranch {onward}")

    def call(self, _place):
        if self.callees:
            self.value(f"OpFunctionCall %void {self.dice.choice(self.callees)}")

    def exit_without_merge(self, place):
        if place.exits:
            rest = next(self.ids)
            self.fork(self.condition(), self.dice.choice(place.exits), rest)
            self.start(rest)

    def selection(self, place):
        first, second, merge = itertools.islice(self.ids, 3)
        arms = [first, second] if self.chance(0.5) else [first]
        condition = self.condition()
        self.emit(f"OpSelectionMerge {merge} {self.dice.choice(['None', 'None', 'Flatten'])}")
        self.fork(condition, *[*arms, merge][:2])
        for arm in arms:
            self.region(arm, place, merge)
        self.start(merge)

    def switch(self, place):
        *cases, merge = itertools.islice(self.ids, self.dice.randrange(2, 5))
        selector = self.constant(4) if self.chance(0.3) else self.hash_bits(3)
        default, listed = (cases[0], cases[1:]) if self.chance(0.5) else (merge, cases)
        targets = " ".join(f"{n} {case}" for n, case in enumerate(listed))
        self.emit(f"OpSelectionMerge {merge} None", f"OpSwitch {selector} {default} {targets}")
        inside = replace(place, exits=(*place.loop_exits, merge))
        for case, following in zip(cases, [*cases[1:], merge], strict=True):
            self.region(case, inside, following if self.chance(0.3) else merge)
        self.start(merge)

    def count(self, counter):
        """Steps the counter, and gives the condition for going on."""
        stepped = self.value(f"OpIAdd %uint {self.value(f'OpLoad %uint {counter}')} %c1")
        self.emit(f"OpStore {counter} {stepped}")
        return self.value(f"OpULessThan %bool {stepped} {self.constant(5)}")

    def loop(self, place):
        counter, header, body, target, latch, merge = itertools.islice(self.ids, 6)
        control = self.dice.choice(["None", "Unroll"])
        self.counters.append(counter)
        self.emit(f"OpStore {counter} %c0", f"OpBranch {header}")
        self.start(header)
        shape = self.dice.choice(["one block", "while", "while", "do", "forking do"])
        test = self.count(counter) if shape in ("one block", "while") else self.condition()
        self.emit(f"OpLoopMerge {merge} {header if shape == 'one block' else target} {control}")
        if shape == "one block":
            self.emit(f"OpBranchConditional {test} {header} {merge}")
        else:
            entries = {
                "while": f"OpBranchConditional {test} {body} {merge}",
                "do": f"OpBranch {body}",
                "forking do": f"OpBranchConditional {test} {body} {target}",
            }
            self.emit(entries[shape])
            exits = (merge, target)
            self.region(body, replace(place, exits=exits, loop_exits=exits), target)
            self.region(target, Place(min(place.depth, 1), may_return=False), latch)
            self.start(latch)
            if shape == "while":
                self.emit(f"OpBranch {header}")
            else:
                self.emit(f"OpBranchConditional {self.count(counter)} {header} {merge}")
        self.start(merge)

    def function(self, name, body):
        return [f"{name} = OpFunction %void None %fn", f"{name}_entry = OpLabel", *body]

    def helper(self, name):
        self.code, self.counters = [], []
        first, last = itertools.islice(self.ids, 2)
        self.region(first, Place(depth=self.dice.randrange(1, 4)), last)
        variables = [f"{counter} = OpVariable %to_counter Function" for counter in self.counters]
        self.callees = [name]
        body = [*variables, f"OpBranch {first}", *self.code, f"{last} = OpLabel"]
        return self.function(name, body)

    def main(self, helpers):
        self.code = []
        number = self.value("OpAccessChain %to_number %numbers %c0")
        self.emit(f"OpStore %hash {self.value(f'OpLoad %uint {number}')}")
        for n, helper in enumerate(helpers):
            self.value(f"OpFunctionCall %void {helper}")
            word = self.value(f"OpAccessChain %to_word %results %c0 %c{n}")
            self.emit(f"OpStore {word} {self.value('OpLoad %uint %hash')}")
        return self.function("%main", self.code)


def random_flow(seed):
    writer, names = Writer(seed), [f"%helper{n}" for n in range(HELPERS)]
    functions = [*map(writer.helper, names), writer.main(names)]
    lines = [f"%c{n} = OpConstant %uint {n}" for n in range(CONSTANTS)]
    for function in functions:
        lines += [*function, "OpReturn", "OpFunctionEnd"]
    return PRELUDE + "\n".join(lines) + "\n"
