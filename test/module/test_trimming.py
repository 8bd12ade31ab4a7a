"""--trim-capabilities on one small module, with each of many declarations and uses."""

import re

import kit

MODULE = """
OpCapability Shader
{capabilities}
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %data
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %Data Block
OpMemberDecorate %Data 0 Offset 0
OpMemberDecorate %Data 1 Offset 8
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
%void = OpTypeVoid
%action = OpTypeFunction %void
%bool = OpTypeBool
%true = OpConstantTrue %bool
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%held = {held}
%Data = OpTypeStruct %held %uint
%to_data = OpTypePointer StorageBuffer %Data
%to_held = OpTypePointer StorageBuffer %held
%to_uint = OpTypePointer StorageBuffer %uint
%data = OpVariable %to_data StorageBuffer
{globals}
%main = OpFunction %void None %action
%start = OpLabel
%place = OpAccessChain %to_held %data %zero
%word = OpAccessChain %to_uint %data %one
%value = OpLoad %held %place
{code}
OpReturn
OpFunctionEnd
{functions}
"""

HALF, SHORT, BYTE, LONG = "OpTypeFloat 16", "OpTypeInt 16 0", "OpTypeInt 8 0", "OpTypeInt 64 0"
STORAGE_16, STORAGE_8 = "StorageBuffer16BitAccess", "StorageBuffer8BitAccess"
WIDEN = "%wide = OpUConvert %uint %value\nOpStore %word %wide"
COSTLY = """VariablePointers Int8 UniformAndStorageBuffer8BitAccess StoragePushConstant8 MultiView
    DrawParameters GroupNonUniformBallot GroupNonUniformQuad GroupNonUniformShuffle Int64Atomics
    DemoteToHelperInvocation SparseResidency ClipDistance SampleRateShading Tessellation
    GeometryStreams ImageCubeArray StorageImageMultisample RuntimeDescriptorArray ShaderLayer
    DotProduct DotProductInput4x8Bit DenormPreserve StorageBufferArrayDynamicIndexing"""
CALLEE = {
    "globals": "%takes = OpTypeFunction %void %to_uint",
    "code": "%none = OpFunctionCall %void %callee %word",
    "functions": "%callee = OpFunction %void None %takes\n%given = OpFunctionParameter %to_uint\n"
    "%body = OpLabel\nOpReturn\nOpFunctionEnd",
}

# What is declared, what must be left of it, and the parts of the module.
CASES = {
    "nothing used": (COSTLY, "", {}),
    "half stored": (
        f"Float16 {STORAGE_16}",
        STORAGE_16,
        {"held": HALF, "code": "%wide = OpFConvert %float %value\nOpStore %place %value"},
    ),
    "half added": (
        f"Float16 {STORAGE_16}",
        f"Float16 {STORAGE_16}",
        {"held": HALF, "code": "%sum = OpFAdd %held %value %value"},
    ),
    "half made an integer": (
        f"Float16 {STORAGE_16}",
        f"Float16 {STORAGE_16}",
        {"held": HALF, "code": "%whole = OpConvertFToU %uint %value"},
    ),
    "half in a loaded struct": (
        f"Float16 {STORAGE_16}",
        f"Float16 {STORAGE_16}",
        {"held": HALF, "code": "%all = OpLoad %Data %data"},
    ),
    "half without storage": ("Float16", "Float16", {"held": HALF}),
    "short stored": (f"Int16 {STORAGE_16}", STORAGE_16, {"held": SHORT, "code": WIDEN}),
    "short constant": (
        f"Int16 {STORAGE_16}",
        f"Int16 {STORAGE_16}",
        {"held": SHORT, "globals": "%two = OpConstant %held 2", "code": "OpStore %place %two"},
    ),
    "byte stored": (
        f"Int8 {STORAGE_8} StoragePushConstant8",
        STORAGE_8,
        {"held": BYTE, "code": WIDEN},
    ),
    "byte in private memory": (
        f"Int8 {STORAGE_8}",
        f"Int8 {STORAGE_8}",
        {
            "held": BYTE,
            "globals": "%to_own = OpTypePointer Private %held\n%own = OpVariable %to_own Private",
        },
    ),
    "pointer chosen": (
        "VariablePointers",
        "VariablePointers",
        {"code": "%either = OpSelect %to_uint %true %word %word"},
    ),
    "pointer passed": ("VariablePointers", "VariablePointersStorageBuffer", CALLEE),
    "long loaded": ("Int64Atomics", "Int64", {"held": LONG}),
    "long stored atomically": (
        "Int64Atomics",
        "Int64Atomics",
        {"held": LONG, "code": "OpAtomicStore %place %one %zero %value"},
    ),
}


class Trimming(kit.TestCase):
    @kit.for_each(CASES)
    def test_leaves_what_is_needed(self, case: str) -> None:
        declared, left, parts = CASES[case]
        capabilities = "\n".join(f"OpCapability {name}" for name in declared.split())
        defaults = {"held": "OpTypeVector %uint 2", "globals": "", "code": "", "functions": ""}
        module = self.assembled(MODULE.format(capabilities=capabilities, **(defaults | parts)))
        kit.validate(module)
        listing = kit.disassemble(self.transformed(module, "--trim-capabilities"))
        self.assertCountEqual(re.findall(r"OpCapability (\w+)", listing), ["Shader", *left.split()])
