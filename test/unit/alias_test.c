/* Which pointers may lead to the same memory. */
#include "analysis/alias.h"
#include "fixture.h"

enum {
    BUFFER = 100,
    OTHER_BUFFER,
    SHARED,
    OTHER_SHARED,
    BLOCK,
    OTHER_BLOCK,
    INPUT,
    OUTPUT,
    PARAMETER,
    LOCAL,
    OTHER_LOCAL,
    COPY
};

static const char shader[] =
    "OpCapability Shader OpMemoryModel Logical GLSL450 "
    "OpDecorate %Block Block "
    "%void = OpTypeVoid %uint = OpTypeInt 32 0 %Block = OpTypeStruct %uint "
    "%to_buffer = OpTypePointer StorageBuffer %Block "
    "%to_shared = OpTypePointer Workgroup %uint "
    "%to_block = OpTypePointer Workgroup %Block "
    "%to_input = OpTypePointer Input %uint "
    "%to_output = OpTypePointer Output %uint "
    "%to_local = OpTypePointer Function %uint "
    "%100 = OpVariable %to_buffer StorageBuffer "
    "%101 = OpVariable %to_buffer StorageBuffer "
    "%102 = OpVariable %to_shared Workgroup "
    "%103 = OpVariable %to_shared Workgroup "
    "%104 = OpVariable %to_block Workgroup "
    "%105 = OpVariable %to_block Workgroup "
    "%106 = OpVariable %to_input Input "
    "%107 = OpVariable %to_output Output "
    "%signature = OpTypeFunction %void %to_local "
    "%f = OpFunction %void None %signature "
    "%108 = OpFunctionParameter %to_local %start = OpLabel "
    "%109 = OpVariable %to_local Function "
    "%110 = OpVariable %to_local Function "
    "%111 = OpCopyObject %to_local %109 OpReturn OpFunctionEnd";

static const struct {
    Id a, b;
    bool may_overlap;
} pairs[] = {
    {BUFFER, OTHER_BUFFER, true},
    {BUFFER, SHARED, false},
    {SHARED, SHARED, true},
    {SHARED, OTHER_SHARED, false},
    {BLOCK, OTHER_BLOCK, true},
    {INPUT, OUTPUT, false},
    {LOCAL, OTHER_LOCAL, false},
    {LOCAL, COPY, true},
    {PARAMETER, LOCAL, true},
    /* DXC passes pointers of any storage class to a Function parameter. */
    {PARAMETER, BUFFER, true},
    {PARAMETER, SHARED, true},
};

START_TEST(the_answer_is_the_same_both_ways)
{
    const Module *m = fixture_read(fixture_assemble(shader));
    Region first = region_of(m, pairs[_i].a), second = region_of(m, pairs[_i].b);
    ck_assert_int_eq(may_overlap(first, second), pairs[_i].may_overlap);
    ck_assert_int_eq(may_overlap(second, first), pairs[_i].may_overlap);
}
END_TEST

void add_tests(TCase *tests)
{
    use_fixture(tests);
    tcase_add_loop_test(tests, the_answer_is_the_same_both_ways, 0, COUNT_OF(pairs));
}
