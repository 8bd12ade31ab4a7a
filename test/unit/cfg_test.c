/* The analysis of control flow, and the verifier that builds on it. */
#include "fixture.h"
#include "ir/cfg_edit.h"

enum { ENTRY = 100, HEADER, TEST, THEN, JOIN, LATCH, EXIT, ORPHAN, SUM, PHI };

/* A loop around an `if` that may break, with its blocks out of order. */
static const char loop[] = "%100 = OpLabel OpBranch %101\n"
                           "%101 = OpLabel OpLoopMerge %106 %105 None OpBranch %102\n"
                           "%106 = OpLabel OpReturn\n"
                           "%102 = OpLabel OpSelectionMerge %104 None\n"
                           "       OpBranchConditional %yes %103 %104\n"
                           "%103 = OpLabel %108 = OpIAdd %uint %one %two\n"
                           "       OpBranchConditional %yes %106 %104\n"
                           "%107 = OpLabel OpBranch %106\n"
                           "%105 = OpLabel OpBranch %101\n"
                           "%104 = OpLabel %109 = OpPhi %uint %one %102 %108 %103 OpBranch %105";

static Block *block(Id label)
{
    return def(&fixture.module, label)->block;
}

static Function *analyzed(const char *blocks)
{
    Function *fn = fixture_function(blocks);
    analyze_cfg(&fixture.module, fn);
    return fn;
}

START_TEST(structured_order_ends_a_loop_with_its_continue_construct)
{
    const Function *fn = analyzed(loop);
    ck_assert_uint_eq(fn->order.count, 7);
    for (uint32_t i = 0; i < fn->order.count; i++)
        ck_assert_uint_eq(fn->order.items[i]->label.id, ENTRY + i);
    ck_assert_uint_eq(block(ORPHAN)->cfg.order, NOT_ORDERED);
    ck_assert_uint_eq(block(EXIT)->cfg.pred_count, 1);
}
END_TEST

START_TEST(dominators_follow_edges_and_not_merges)
{
    analyzed(loop);
    ck_assert_ptr_eq(block(JOIN)->cfg.idom, block(TEST));
    ck_assert_ptr_eq(block(EXIT)->cfg.idom, block(THEN));
    ck_assert(dominates(block(HEADER), block(LATCH)));
    ck_assert(dominates(block(THEN), block(THEN)));
    ck_assert(!dominates(block(THEN), block(JOIN)));
    ck_assert(!dominates(block(LATCH), block(HEADER)));
}
END_TEST

START_TEST(blocks_know_their_constructs)
{
    analyzed(loop);
    ck_assert_ptr_eq(block(THEN)->cfg.construct, block(TEST));
    ck_assert_ptr_eq(block(JOIN)->cfg.construct, block(HEADER));
    ck_assert_ptr_eq(block(THEN)->cfg.loop, block(HEADER));
    ck_assert_ptr_null(block(EXIT)->cfg.loop);
    ck_assert_ptr_eq(latch_of(block(HEADER)), block(LATCH));
    ck_assert(block(LATCH)->cfg.in_continue && !block(JOIN)->cfg.in_continue);
    ck_assert(in_construct(block(HEADER), block(LATCH)) && !in_construct(block(TEST), block(JOIN)));
}
END_TEST

START_TEST(an_unreachable_merge_keeps_its_place)
{
    analyzed("%100 = OpLabel OpSelectionMerge %102 None OpBranchConditional %yes %101 %101\n"
             "%102 = OpLabel OpUnreachable\n"
             "%101 = OpLabel OpReturn");
    ck_assert_uint_eq(block(102)->cfg.order, 2);
    ck_assert(!block(102)->cfg.reachable);
    ck_assert_uint_eq(block(101)->cfg.pred_count, 1);
}
END_TEST

static void assert_fault(const char *words)
{
    const char *fault = verify_module(&fixture.module);
    ck_assert_msg(fault && strstr(fault, words), "the verifier says: %s",
                  fault ? fault : "nothing");
}

START_TEST(splitting_a_block_repairs_the_phis_after_it)
{
    Module *m = &fixture.module;
    analyzed(loop);
    const Block *rest = split_block(m, terminator(block(THEN)));
    ck_assert_uint_eq(phi_value(m, def(m, PHI), rest), SUM);
    ck_assert_ptr_null(verify_module(m));
}
END_TEST

START_TEST(the_verifier_finds_a_use_of_a_removed_value)
{
    analyzed(loop);
    remove_inst(&fixture.module, def(&fixture.module, SUM));
    assert_fault("removed id");
}
END_TEST

START_TEST(the_verifier_finds_a_use_that_is_not_dominated)
{
    analyzed(loop);
    set_arg(&fixture.module, def(&fixture.module, PHI), AT_Phi_Variables, SUM);
    assert_fault("does not dominate");
}
END_TEST

START_TEST(the_verifier_finds_a_phi_that_lacks_an_edge)
{
    analyzed(loop);
    remove_phi_entries(&fixture.module, block(JOIN), block(THEN));
    assert_fault("lacks an entry");
}
END_TEST

START_TEST(the_verifier_finds_a_branch_to_a_removed_block)
{
    analyzed(loop);
    remove_block(&fixture.module, block(THEN));
    assert_fault("block that is gone");
}
END_TEST

START_TEST(any_edit_of_a_branch_renews_the_analysis)
{
    Module *m = &fixture.module;
    Function *fn = analyzed(loop);
    Inst *branch = terminator(block(THEN));
    if (_i)
        rewrite_inst(m, branch, SpvOpBranch, WORDS(JOIN));
    else
        set_arg(m, branch, AT_BranchConditional_TrueLabel, JOIN);
    analyze_cfg(m, fn);
    ck_assert(!block(EXIT)->cfg.reachable);
}
END_TEST

void add_tests(TCase *tests)
{
    use_fixture(tests);
    tcase_add_loop_test(tests, any_edit_of_a_branch_renews_the_analysis, 0, 2);
    tcase_add_test(tests, structured_order_ends_a_loop_with_its_continue_construct);
    tcase_add_test(tests, dominators_follow_edges_and_not_merges);
    tcase_add_test(tests, blocks_know_their_constructs);
    tcase_add_test(tests, an_unreachable_merge_keeps_its_place);
    tcase_add_test(tests, splitting_a_block_repairs_the_phis_after_it);
    tcase_add_test(tests, the_verifier_finds_a_use_of_a_removed_value);
    tcase_add_test(tests, the_verifier_finds_a_use_that_is_not_dominated);
    tcase_add_test(tests, the_verifier_finds_a_phi_that_lacks_an_edge);
    tcase_add_test(tests, the_verifier_finds_a_branch_to_a_removed_block);
}
