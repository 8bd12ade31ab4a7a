/* The table of what each enumerant allows. */
#include "analysis/access.h"
#include "fixture.h"

static const OperandKind kinds[] = {
    KIND_Decoration,      KIND_FunctionParameterAttribute,
    KIND_FunctionControl, KIND_MemoryAccess,
    KIND_ImageOperands,   KIND_LoopControl,
    KIND_ExecutionMode,   KIND_StorageClass,
};

static void expect_row(OperandKind kind, uint32_t value)
{
    if (!find_enumerant(kind, value) || has_meaning(kind, value))
        return;
    const char *name = enumerant_name(kind, value);
    ck_assert_msg(strstr(name, "INTEL") || strstr(name, "ALTERA"),
                  "src/ir/meaning.c has no row for %s", name);
    ck_assert_uint_eq(blocked_by(kind, value), REWRITES_ALL);
}

START_TEST(every_enumerant_of_the_grammar_has_a_row)
{
    OperandKind kind = kinds[_i];
    if (category_of(kind) == CATEGORY_MASK)
        for (uint32_t bit = 1; bit; bit <<= 1)
            expect_row(kind, bit);
    else
        for (uint32_t value = 0; value < 8192; value++)
            expect_row(kind, value);
}
END_TEST

START_TEST(what_is_not_listed_blocks_everything)
{
    ck_assert_uint_eq(blocked_by(kinds[_i], 1u << 30), REWRITES_ALL);
}
END_TEST

START_TEST(a_mask_blocks_what_any_of_its_bits_does)
{
    uint32_t aligned = SpvMemoryAccessAlignedMask, shared = SpvMemoryAccessNonPrivatePointerMask;
    ck_assert_uint_eq(blocked_by(KIND_MemoryAccess, aligned), 0);
    ck_assert(blocked_by(KIND_MemoryAccess, aligned | shared) & REWRITE_FORWARD);
    ck_assert(!(blocked_by(KIND_MemoryAccess, aligned | shared) & REWRITE_REMOVE));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_enumerant_of_the_grammar_has_a_row, 0, COUNT_OF(kinds));
    tcase_add_loop_test(tests, what_is_not_listed_blocks_everything, 0, COUNT_OF(kinds));
    tcase_add_test(tests, a_mask_blocks_what_any_of_its_bits_does);
}
