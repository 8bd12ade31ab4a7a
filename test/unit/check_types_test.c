#include "fixture.h"
#include "ir/check_types.h"

static const char frame[] =
    "OpCapability Shader %%glsl = OpExtInstImport \"GLSL.std.450\" OpMemoryModel Logical GLSL450\n"
    "%%void = OpTypeVoid %%bool = OpTypeBool %%uint = OpTypeInt 32 0 %%int = OpTypeInt 32 1\n"
    "%%long = OpTypeInt 64 1 %%float = OpTypeFloat 32 %%vec2 = OpTypeVector %%float 2\n"
    "%%vec3 = OpTypeVector %%float 3 %%bvec3 = OpTypeVector %%bool 3\n"
    "%%pair = OpTypeStruct %%uint %%vec2 %%twin = OpTypeStruct %%uint %%vec2\n"
    "%%other = OpTypeStruct %%uint %%vec3\n"
    "%%to_uint = OpTypePointer Private %%uint %%to_pair = OpTypePointer Private %%pair\n"
    "%%u = OpConstant %%uint 1 %%zero = OpConstant %%int 0 %%l = OpConstant %%long 1\n"
    "%%f = OpConstant %%float 1 %%v = OpUndef %%vec2 %%mask = OpUndef %%bvec3\n"
    "%%p = OpUndef %%pair %%variable = OpVariable %%to_pair Private\n"
    "%s\n"
    "%%signature = OpTypeFunction %%void %%uint\n"
    "%%main = OpFunction %%void None %%signature %%parameter = OpFunctionParameter %%uint\n"
    "%%entry = OpLabel %s OpReturn OpFunctionEnd";

typedef struct {
    bool is_declaration;
    const char *accepted, *refused;
} Rule;

#define IF                                                                                         \
    "%c = OpIEqual %bool %u %u OpSelectionMerge %end None OpBranchConditional %c %then %end "      \
    "%then = OpLabel %x = OpNot %uint %u "
#define LOOP                                                                                       \
    "OpBranch %head %head = OpLabel OpLoopMerge %end %latch None OpBranch %body %body = OpLabel "

static const Rule rules[] = {
    {true, "%x = OpTypeVector %int 16", "%x = OpTypeVector %int 17"},
    {true, "%x = OpTypeVector %int 2", "%x = OpTypeVector %vec2 2"},
    {true, "%x = OpTypeInt 8 1", "%x = OpTypeInt 128 1"},
    {true, "%x = OpTypeMatrix %vec2 4", "%x = OpTypeMatrix %float 4"},
    {true, "%x = OpTypeArray %uint %u", "%x = OpTypeArray %uint %zero"},
    {true, "%x = OpTypeStruct", "%x = OpTypeStruct %u"},
    {true, "%x = OpConstantTrue %bool", "%x = OpConstantTrue %uint"},
    {true, "%x = OpConstantComposite %vec2 %f %f", "%x = OpConstantComposite %vec3 %f %v"},
    {true, "%x = OpSpecConstantOp %int IAdd %u %u", "%x = OpSpecConstantOp %int IAdd %u %f"},
    {true, "%x = OpVariable %to_uint Private %u", "%x = OpVariable %to_uint Private %f"},
    {false, "%x = OpIAdd %int %u %zero", "%x = OpIAdd %int %u %l"},
    {false, "%x = OpCopyObject %uint %u", "%x = OpCopyObject %uint %uint"},
    {false, "%x = OpShiftLeftLogical %long %l %u", "%x = OpShiftLeftLogical %long %u %l"},
    {false, "%x = OpExtInst %vec2 %glsl FMin %v %v", "%x = OpExtInst %vec2 %glsl FMin %v %f"},
    {false, "%x = OpBitcast %long %v", "%x = OpBitcast %long %f"},
    {false, "%x = OpCompositeConstruct %vec3 %v %f", "%x = OpCompositeConstruct %vec3 %v %v"},
    {false, "%x = OpCompositeExtract %float %p 1 1", "%x = OpCompositeExtract %float %p 1 2"},
    {false, "%x = OpCompositeInsert %pair %u %p 0", "%x = OpCompositeInsert %pair %u %p 1"},
    {false, "%x = OpVectorShuffle %vec2 %v %v 3 4294967295",
     "%x = OpVectorShuffle %vec2 %v %v 3 4"},
    {false, "%x = OpSelect %bvec3 %mask %mask %mask", "%x = OpSelect %vec2 %mask %v %v"},
    {false, "%x = OpLoad %twin %variable", "%x = OpLoad %other %variable"},
    {false, "OpStore %variable %p", "OpStore %p %p"},
    {false, "%x = OpAccessChain %to_uint %variable %zero",
     "%x = OpAccessChain %to_uint %variable %u"},
    {false, "%x = OpFunctionCall %void %main %u", "%x = OpFunctionCall %void %main %f"},
    {false, "OpReturn %next = OpLabel", "OpReturnValue %u %next = OpLabel"},
    {false, "%x = OpAccessChain %to_uint %variable %zero",
     "%x = OpAccessChain %to_uint %variable %parameter"},
    {false, "OpSelectionMerge %end None OpSwitch %u %end %end = OpLabel",
     "OpSwitch %u %end %end = OpLabel"},
    {false, IF "OpBranch %end %end = OpLabel %y = OpNot %uint %u",
     IF "OpBranch %end %end = OpLabel %y = OpNot %uint %x"},
    {false, IF "OpBranch %end %end = OpLabel %y = OpPhi %uint %x %then %u %entry",
     IF "OpBranch %end %end = OpLabel %y = OpPhi %uint %x %then"},
    {false, LOOP "OpBranch %latch %latch = OpLabel OpBranch %head %end = OpLabel",
     LOOP "OpBranch %latch %latch = OpLabel OpBranch %body %end = OpLabel"},
    {false, LOOP "OpBranch %end %latch = OpLabel OpBranch %head %end = OpLabel",
     LOOP "OpBranch %head %latch = OpLabel OpBranch %head %end = OpLabel"},
};

static Module *module_with(const Rule *rule, const char *line)
{
    bool is_global = rule->is_declaration;
    return fixture_read(fixture_assemble(
        arena_format(&fixture.arena, frame, is_global ? line : "", is_global ? "" : line)));
}

START_TEST(a_rule_accepts_one_and_refuses_the_other)
{
    if (setjmp(fixture.runtime.escape))
        ck_abort_msg("%s", fixture.last_message);
    check_types(module_with(&rules[_i], rules[_i].accepted));
    module_with(&rules[_i], rules[_i].refused);
    assert_fails_with("malformed-module", check_types(&fixture.module));
}
END_TEST

void add_tests(TCase *tests)
{
    use_fixture(tests);
    tcase_add_loop_test(tests, a_rule_accepts_one_and_refuses_the_other, 0, COUNT_OF(rules));
}
