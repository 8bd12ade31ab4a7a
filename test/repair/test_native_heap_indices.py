"""Resources in DXC's native heap mode whose recorded index is out of date.

The modules are put together from the sequences that DXC emits for each kind of statement. A name
such as %r__main is written to the module as "r", and %r__index as "r.descriptor.index".
"""

import itertools
import re
import struct
from pathlib import Path

import kit

HEAD = """
OpCapability Shader
OpCapability RayQueryKHR
OpCapability DescriptorHeapEXT
OpExtension "SPV_KHR_ray_query"
OpExtension "SPV_EXT_descriptor_heap"
OpExtension "SPV_KHR_untyped_pointers"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %heap %results %bound
OpExecutionMode %main LocalSize 1 1 1
OpSource HLSL 660
"""

TYPES = """
OpDecorate %heap BuiltIn ResourceHeapEXT
OpDecorate %results DescriptorSet 1
OpDecorate %results Binding 0
OpDecorate %bound DescriptorSet 1
OpDecorate %bound Binding 1
OpDecorate %words ArrayStride 4
OpMemberDecorate %Buffer 0 Offset 0
OpDecorate %Buffer Block
OpMemberDecorate %Constants 0 Offset 0
OpDecorate %Constants Block
%void = OpTypeVoid
%bool = OpTypeBool
%false = OpConstantFalse %bool
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%v2uint = OpTypeVector %uint 2
%v3float = OpTypeVector %float 3
%origin = OpConstantNull %v2uint
%nowhere = OpConstantNull %v3float
%zero = OpConstantNull %float
%words = OpTypeRuntimeArray %uint
%Buffer = OpTypeStruct %words
%Constants = OpTypeStruct %uint
%Image = OpTypeImage %uint 2D 2 0 0 2 R32ui
%Scene = OpTypeAccelerationStructureKHR
%Query = OpTypeRayQueryKHR
%storage = OpTypeBufferEXT StorageBuffer
%uniform = OpTypeBufferEXT Uniform
%all_Buffer = OpTypeRuntimeArray %storage
%all_Constants = OpTypeRuntimeArray %uniform
%all_Image = OpTypeRuntimeArray %Image
%all_Scene = OpTypeRuntimeArray %Scene
%descriptor = OpTypeUntypedPointerKHR UniformConstant
%texel = OpTypeUntypedPointerKHR Image
%to_Buffer = OpTypePointer StorageBuffer %Buffer
%to_Constants = OpTypePointer Uniform %Constants
%to_word = OpTypePointer StorageBuffer %uint
%to_constant = OpTypePointer Uniform %uint
%local_uint = OpTypePointer Function %uint
%local_Buffer = OpTypePointer Function %to_Buffer
%local_Constants = OpTypePointer Function %Constants
%local_Image = OpTypePointer Function %Image
%local_Scene = OpTypePointer Function %Scene
%local_Query = OpTypePointer Function %Query
%static_Buffer = OpTypePointer Private %to_Buffer
%takes_nothing = OpTypeFunction %void
%takes_Buffer = OpTypeFunction %void %local_Buffer
%takes_Constants = OpTypeFunction %void %local_Constants
%takes_Image = OpTypeFunction %void %local_Image
%takes_Scene = OpTypeFunction %void %local_Scene
%heap = OpUntypedVariableKHR %descriptor UniformConstant
%results = OpVariable %to_Buffer StorageBuffer
%bound = OpVariable %to_Buffer StorageBuffer
"""
NUMBERS = "".join(f"%n{n} = OpConstant %uint {n}\n" for n in range(26))
NAMED_OR_NOT = kit.for_each([True, False], lambda named: "named" if named else "stripped")
serial = itertools.count()


def fresh() -> str:
    return f"%v{next(serial)}"


def take(kind: str, slot: str, result: str) -> str:
    chain = fresh()
    made = f"OpLoad %{kind}" if kind in ("Image", "Scene") else f"OpBufferPointerEXT %to_{kind}"
    return (
        f"{chain} = OpUntypedAccessChainKHR %descriptor %all_{kind} %heap {slot}\n"
        f"{result} = {made} {chain}\n"
    )


def remake(kind: str, index: str, result: str) -> str:
    slot = fresh()
    return f"{slot} = OpLoad %uint {index}\n" + take(kind, slot, result)


def assign(kind: str, index: str, slot: int) -> str:
    """`r = ResourceDescriptorHeap[slot];` for a buffer."""
    taken = take(kind, f"%n{slot}", fresh())
    return f"{taken}OpStore {index} %n{slot}\n{remake(kind, index, fresh())}"


def report(value: str) -> str:
    place = fresh()
    return f"{place} = OpAccessChain %to_word %results %n0 %n0\nOpStore {place} {value}\n"


def report_first_word(buffer: str) -> str:
    return (
        f"%place = OpAccessChain %to_word {buffer} %n0 %n0\n%word = OpLoad %uint %place\n"
        + report("%word")
    )


def function(name: str, body: str, kind: str = "nothing", parameter: str = "") -> str:
    declared = f"{parameter} = OpFunctionParameter %local_{kind}\n" if parameter else ""
    return (
        f"%{name} = OpFunction %void None %takes_{kind}\n{declared}{fresh()} = OpLabel\n"
        f"{body}OpReturn\nOpFunctionEnd\n"
    )


def local(name: str, kind: str = "uint") -> str:
    return f"{name} = OpVariable %local_{kind} Function\n"


def call(name: str, argument: str = "") -> str:
    return f"{fresh()} = OpFunctionCall %void %{name} {argument}\n"


def first_word_of(slot: int) -> int:
    return struct.unpack("<I", struct.pack("<f", slot * 256 + 1))[0]


def trace(scene: str) -> str:
    return f"OpRayQueryInitializeKHR %query {scene} %n0 %n1 %nowhere %zero %nowhere %zero\n"


class NativeHeapIndices(kit.TestCase):
    def module(self, code: str, named: bool = True) -> Path:
        names = ""
        for whole, name, rest in sorted(set(re.findall(r"(%([a-z]+)__(\w+))", code))):
            suffix = ".descriptor.index" if rest.startswith("index") else ""
            names += f'OpName {whole} "{name}{suffix}"\n' if named else ""
        return self.assembled(HEAD + names + TYPES + NUMBERS + code)

    def assert_reads(self, slot: int, code: str, named: bool = True) -> None:
        for flags in (["--legalize-hlsl"], ["--legalize-hlsl", "-O"]):
            output = self.transformed(self.module(code, named), *flags)
            self.assertEqual(kit.execute(output)[0, 0], first_word_of(slot))

    def assert_refused(self, code: str, named: bool = True) -> None:
        output = self.scratch / "refused.spv"
        result = kit.spvmend("--legalize-hlsl", self.module(code, named), "-o", output)
        self.assertEqual(result.returncode, 1)
        self.assertIn("native-heap-index-stale", result.stderr)
        self.assertFalse(output.exists())

    @NAMED_OR_NOT
    def test_atomic_follows_an_inout_image(self, named: bool) -> None:
        main = (
            local("%r__main", "Image")
            + local("%r__index")
            + take("Image", "%n16", "%first")
            + "OpStore %r__main %first\nOpStore %r__index %n16\n"
            + call("advance", "%r__main")
            + "%slot = OpLoad %uint %r__index\n"
            + "%image = OpUntypedAccessChainKHR %descriptor %all_Image %heap %slot\n"
            + "%at = OpUntypedImageTexelPointerEXT %texel %Image %image %origin %n0\n"
            + "%old = OpAtomicIAdd %uint %at %n1 %n0 %n5\n"
            + report("%old")
        )
        advance = (
            local("%r__index2")
            + take("Image", "%n17", "%second")
            + "OpStore %r__index2 %n17\nOpStore %r__given %second\n"
        )
        code = function("main", main) + function("advance", advance, "Image", "%r__given")
        self.assert_reads(17, code, named)

    @NAMED_OR_NOT
    def test_buffer_leaves_through_a_parameter(self, named: bool) -> None:
        main = (
            local("%r__main", "Buffer")
            + "OpStore %r__main %bound\n"
            + call("fetch", "%r__main")
            + "%buffer = OpLoad %to_Buffer %r__main\n"
            + report_first_word("%buffer")
        )
        fetch = local("%r__index") + assign("Buffer", "%r__index", 2)
        code = function("main", main) + function("fetch", fetch, "Buffer", "%r__given")
        self.assert_reads(2, code, named)

    @NAMED_OR_NOT
    def test_constant_buffer_leaves_through_a_parameter(self, named: bool) -> None:
        main = (
            local("%r__main", "Constants")
            + call("fetch", "%r__main")
            + "%place = OpAccessChain %local_uint %r__main %n0\n%word = OpLoad %uint %place\n"
            + report("%word")
        )
        fetch = local("%r__index") + assign("Constants", "%r__index", 9)
        code = function("main", main) + function("fetch", fetch, "Constants", "%r__given")
        self.assert_reads(9, code, named)

    @NAMED_OR_NOT
    def test_copy_of_a_parameter_that_a_branch_did_not_assign(self, named: bool) -> None:
        main = local("%r__main", "Buffer") + "OpStore %r__main %bound\n" + call("use", "%r__main")
        use = (
            local("%r__index")
            + local("%copy__index")
            + "OpSelectionMerge %after None\nOpBranchConditional %false %then %after\n"
            + f"%then = OpLabel\n{assign('Buffer', '%r__index', 2)}OpBranch %after\n"
            + "%after = OpLabel\n%slot = OpLoad %uint %r__index\nOpStore %copy__index %slot\n"
            + remake("Buffer", "%copy__index", "%buffer")
            + report_first_word("%buffer")
        )
        code = function("main", main) + function("use", use, "Buffer", "%r__given")
        self.assert_reads(1, code, named)

    @NAMED_OR_NOT
    def test_buffer_leaves_through_a_static(self, named: bool) -> None:
        main = (
            "OpStore %r__static %bound\n"
            + call("choose")
            + "%buffer = OpLoad %to_Buffer %r__static\n"
            + report_first_word("%buffer")
        )
        code = (
            "%r__static = OpVariable %static_Buffer Private\n"
            + function("main", main)
            + function("choose", local("%r__index") + assign("Buffer", "%r__index", 3))
        )
        self.assert_reads(3, code, named)

    def test_only_names_tell_two_variables_apart(self) -> None:
        main = (
            local("%r__main", "Buffer")
            + local("%other__main", "Buffer")
            + local("%r__index")
            + "OpStore %other__main %bound\n"
            + assign("Buffer", "%r__index", 2)
            + "%buffer = OpLoad %to_Buffer %other__main\n"
            + report_first_word("%buffer")
        )
        self.assert_reads(1, function("main", main))
        self.assert_refused(function("main", main), named=False)

    def test_scene_that_a_callee_assigns(self) -> None:
        def code(before: str, after: str) -> str:
            main = (
                local("%temporary", "Scene")
                + local("%query", "Query")
                + take("Scene", "%n24", "%first")
                + before
                + "OpStore %temporary %first\n"
                + call("advance", "%temporary")
                + after
            )
            advance = take("Scene", "%n25", "%second") + "OpStore %given %second\n"
            return function("main", main) + function("advance", advance, "Scene", "%given")

        self.transformed(self.module(code(trace("%first"), "")), "--legalize-hlsl")
        doubtful = code("", trace("%first"))
        self.transformed(
            self.module(doubtful),
            "--legalize-hlsl",
            "--trust-dxc=native-heap-index-stale",
        )
        self.assert_refused(doubtful)
