"""Input at a limit works on a 512 KB stack, and input past it is refused by name."""

import re
import resource
import struct

import kit

STACK_BYTES = 512 << 10
REFUSAL_BYTES = 256 << 20
PIPELINES = [["-O"], ["--descriptor-heap", "-Os", "--compact-ids"]]

MODULE = """
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%signature = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%zero = OpConstant %uint 0
%shared_pointer = OpTypePointer Workgroup %uint
%local_pointer = OpTypePointer Function %uint
%out = OpVariable %shared_pointer Workgroup
{declarations}
%main = OpFunction %void None %signature
%entry = OpLabel
{variables}
%x = OpLoad %uint %out
%condition = OpIEqual %bool %x %zero
{code}
OpReturn
OpFunctionEnd
"""


def limit(name: str) -> int:
    """Its value in src/support/limits.h."""
    header = (kit.ROOT / "src/support/limits.h").read_text()
    number, shift = re.search(rf"LIMIT_{name} = (\w+)(?: << (\d+))?,", header).groups("0")
    return int(number, 0) << int(shift)


def module(code: str = "", declarations: str = "", variables: str = "") -> str:
    return MODULE.format(code=code, declarations=declarations, variables=variables)


def repeat(template: str, count: int) -> str:
    """In the template, `#` counts up from 1, and `@` is one behind."""
    return "\n".join(template.replace("#", str(n + 1)).replace("@", str(n)) for n in range(count))


def nested_structs(depth: int) -> str:
    """A pointer to the outermost struct counts as one more level."""
    levels = depth - 1
    return module(
        declarations="%t0 = OpTypeInt 32 1 %c0 = OpConstant %t0 7\n"
        + repeat("%t# = OpTypeStruct %t@ %c# = OpConstantComposite %t# %c@", levels)
        + f"\n%pointer = OpTypePointer Function %t{levels}",
        variables=f"%variable = OpVariable %pointer Function %c{levels}",
        code=f"%whole = OpLoad %t{levels} %variable\n"
        f"%part = OpCompositeExtract %t0 %whole {'0 ' * levels}\n"
        "%bits = OpBitcast %uint %part OpStore %out %bits",
    )


def nested(opening: str, closing: str, depth: int) -> str:
    closings = reversed(repeat(closing, depth).splitlines())
    return module("\n".join([repeat(opening, depth), "OpStore %out %zero", *closings]))


def nested_selections(depth: int) -> str:
    return nested(
        "%v# = OpAtomicIIncrement %uint %out %zero %zero %c# = OpIEqual %bool %v# %x "
        "OpSelectionMerge %merge# None OpBranchConditional %c# %then# %merge# %then# = OpLabel",
        "OpBranch %merge# %merge# = OpLabel",
        depth,
    )


def nested_loops(depth: int) -> str:
    return nested(
        "OpBranch %head# %head# = OpLabel OpLoopMerge %exit# %latch# None "
        "OpBranch %body# %body# = OpLabel",
        "OpBranch %latch# %latch# = OpLabel OpBranchConditional %condition %head# %exit# "
        "%exit# = OpLabel",
        depth,
    )


def calls(depth: int, body: str) -> str:
    function = (
        "%f# = OpFunction %void None %signature %l# = OpLabel " + body + " OpReturn OpFunctionEnd"
    )
    leaf = "%f0 = OpFunction %void None %signature %l0 = OpLabel "
    leaf += "%v = OpAtomicIIncrement %uint %out %zero %zero OpReturn OpFunctionEnd\n"
    return module(f"%call = OpFunctionCall %void %f{depth}", leaf + repeat(function, depth))


def vast_types(code: str, leaf: str = "%uint") -> str:
    """%a60 and %b60 match logically, and have 2 to the 60 leaves each."""
    family = f"%F0 = OpTypeStruct {leaf} %Fx0 = OpTypeStruct {leaf}\n" + repeat(
        "%F# = OpTypeStruct %F@ %Fx@ %Fx# = OpTypeStruct %Fx@ %F@", 60
    )
    family += "\n%F_pointer = OpTypePointer Private %F60 %F = OpVariable %F_pointer Private\n"
    return module(
        code,
        "%image = OpTypeImage %uint 2D 0 0 0 1 Unknown\n"
        + family.replace("%F", "%a")
        + family.replace("%F", "%b")
        + "%null = OpConstantNull %a60 %undefined = OpUndef %ax59 %half = OpConstantNull %a59 "
        "%shared_a = OpTypePointer Workgroup %a60 %kept_a = OpVariable %shared_a Workgroup "
        "%shared_b = OpTypePointer Workgroup %b60 %kept_b = OpVariable %shared_b Workgroup",
    )


# Each would take a step for every leaf, if it went by leaves.
VAST_TYPE_USES = {
    "compared": "%v = OpLoad %a60 %kept_a %w = OpCopyLogical %b60 %v %i = OpCompositeExtract %b59 %w 0 "
    "%j = OpCompositeExtract %bx59 %w 1 %k = OpCompositeConstruct %b60 %i %j OpStore %kept_b %k",
    "filled": "%v = OpCompositeConstruct %a60 %half %undefined OpStore %kept_a %v",
    "stored as another": "%v = OpLoad %a60 %kept_a OpStore %kept_b %v",
}

# Shapes that no limit bounds, and that a recursive walk would follow.
LONG_SHAPES = {
    "value chain": lambda: module(
        "%v0 = OpCopyObject %uint %x\n"
        + repeat("%v# = OpIMul %uint %v@ %v@", 50_000)
        + "\nOpStore %out %v50000"
    ),
    "specialization chain": lambda: module(
        "OpStore %out %s50000",
        "%s0 = OpSpecConstant %uint 1\n"
        + repeat("%s# = OpSpecConstantOp %uint IAdd %s@ %s0", 50_000),
    ),
    "selections in a row": lambda: module(
        repeat(
            "OpSelectionMerge %m# None OpBranchConditional %condition %t# %m# "
            "%t# = OpLabel OpStore %other %x OpBranch %m# %m# = OpLabel",
            10_000,
        )
        + "\n%a = OpLoad %uint %local %b = OpLoad %uint %other %c = OpIAdd %uint %a %b OpStore %out %c",
        variables="%local = OpVariable %local_pointer Function %zero "
        "%other = OpVariable %local_pointer Function %zero",
    ),
    "call chain": lambda: calls(10_000, "%c# = OpFunctionCall %void %f@"),
    "widest struct": lambda: module(
        "%whole = OpLoad %wide %variable %last = OpCompositeExtract %uint %whole 16382 OpStore %out %last",
        f"%wide = OpTypeStruct {'%uint ' * 16383} %pointer = OpTypePointer Function %wide "
        "%null = OpConstantNull %wide",
        "%variable = OpVariable %pointer Function %null",
    ),
    "widest switch": lambda: module(
        f"OpSelectionMerge %merge None OpSwitch %x %merge {repeat('# %case#', 16383)}\n"
        + repeat("%case# = OpLabel OpStore %out %zero OpBranch %merge", 16383)
        + "\n%merge = OpLabel"
    ),
}
NESTINGS = {
    "structs": (nested_structs, "TYPE_NESTING"),
    "selections": (nested_selections, "CONTROL_NESTING"),
    "loops": (nested_loops, "CONTROL_NESTING"),
}


def confined(memory: int = resource.RLIM_INFINITY):
    def confine() -> None:
        if not kit.SANITIZED:
            resource.setrlimit(resource.RLIMIT_STACK, (STACK_BYTES, STACK_BYTES))
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))

    return confine


class Limits(kit.TestCase):
    def attempt(self, binary, *flags, **bounds) -> kit.Result:
        arguments = ["--skip-validation", *flags, binary, "-o", self.scratch / "out.spv"]
        return kit.spvmend(*arguments, preexec_fn=confined(**bounds))

    def assert_works(self, binary) -> None:
        for flags in PIPELINES:
            kit.succeeded(self.attempt(binary, *flags))

    def assert_refused(self, binary, name: str) -> None:
        result = self.attempt(binary, "--legalize-hlsl", "-O", memory=REFUSAL_BYTES)
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertRegex(result.stderr, rf"error.*limit of ({limit(name)}|{limit(name) >> 20} M)")
        self.assertFalse((self.scratch / "out.spv").exists())

    def with_bound(self, bound: int):
        binary = self.assembled(module("OpStore %out %zero"), env="spv1.3").read_bytes()
        return self.write("bound.spv", binary[:12] + struct.pack("<I", bound) + binary[16:])

    @kit.for_each(NESTINGS)
    def test_nesting_at_the_limit(self, shape):
        make, name = NESTINGS[shape]
        self.assert_works(self.assembled(make(limit(name)), env="spv1.3"))

    @kit.for_each(NESTINGS)
    def test_nesting_past_the_limit(self, shape):
        make, name = NESTINGS[shape]
        self.assert_refused(self.assembled(make(limit(name) + 1), env="spv1.3"), name)

    @kit.for_each(LONG_SHAPES)
    def test_long(self, shape):
        self.assert_works(self.assembled(LONG_SHAPES[shape](), env="spv1.3"))

    @kit.for_each(VAST_TYPE_USES)
    def test_vast_type(self, use):
        self.assert_works(self.assembled(vast_types(VAST_TYPE_USES[use]), env="spv1.4"))

    def test_vast_type_is_not_copied_part_by_part(self):
        copied = vast_types(VAST_TYPE_USES["stored as another"])
        self.assert_refused(self.assembled(copied, env="spv1.3"), "SPELLED_PARTS")

    def test_vast_type_of_textures_is_not_taken_apart(self):
        cleared = vast_types("OpStore %a %null", leaf="%image")
        self.assert_refused(self.assembled(cleared, env="spv1.3"), "SPELLED_PARTS")

    def test_id_bound_at_the_limit(self):
        self.assert_works(self.with_bound(limit("ID_BOUND")))

    def test_id_bound_past_the_limit(self):
        self.assert_refused(self.with_bound(limit("ID_BOUND") + 1), "ID_BOUND")

    def test_file_past_the_limit(self):
        binary = self.assembled(module(), env="spv1.3")
        with binary.open("ab") as file:
            file.truncate(limit("MODULE_BYTES") + 4)
        self.assert_refused(binary, "MODULE_BYTES")

    def test_inlining_stops_at_its_budget(self):
        doubling = calls(40, "%a# = OpFunctionCall %void %f@ %b# = OpFunctionCall %void %f@")
        result = self.attempt(self.assembled(doubling, env="spv1.3"), "-O", memory=REFUSAL_BYTES)
        self.assertRegex(kit.succeeded(result).stderr, rf"warning.*{limit('INLINE_GROWTH')}")

    def test_unrolling_stops_at_its_budget(self):
        endless = module(
            """OpBranch %head
            %head = OpLabel %i = OpPhi %uint %zero %entry %next %body
            %more = OpULessThan %bool %i %trips
            OpLoopMerge %exit %body Unroll OpBranchConditional %more %body %exit
            %body = OpLabel %old = OpAtomicIAdd %uint %out %zero %zero %i
            %next = OpIAdd %uint %i %one OpBranch %head
            %exit = OpLabel""",
            "%one = OpConstant %uint 1 %trips = OpConstant %uint 4000000000",
        )
        result = self.attempt(self.assembled(endless, env="spv1.3"), "-O", memory=REFUSAL_BYTES)
        self.assertRegex(kit.succeeded(result).stderr, rf"warning.*{limit('UNROLL_GROWTH')}")
