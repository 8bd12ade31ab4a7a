/* When a pass breaks a module, the run says which. No real pass should, so these bring their own.
 */
#include "console/console.h"
#include "driver/run.h"

#include "suite.h"

static const char shader[] = "OpCapability Shader\n"
                             "OpMemoryModel Logical GLSL450\n"
                             "OpEntryPoint GLCompute %main \"main\" %out\n"
                             "%void = OpTypeVoid\n"
                             "%uint = OpTypeInt 32 0\n"
                             "%one = OpConstant %uint 1\n"
                             "%pointer = OpTypePointer Output %uint\n"
                             "%out = OpVariable %pointer Output\n"
                             "%signature = OpTypeFunction %void\n"
                             "%main = OpFunction %void None %signature\n"
                             "%start = OpLabel\n"
                             "%two = OpIAdd %uint %one %one\n"
                             "%four = OpIAdd %uint %two %two\n"
                             "OpStore %out %four\n"
                             "OpReturn\n"
                             "OpFunctionEnd\n";

static void warn(Module *m)
{
    report_warning(m, NULL, "harmless", "said once");
}

static void break_types(Module *m)
{
    Inst *first = m->first_function->first->code.first;
    rewrite_inst(m, first, SpvOpFAdd, first->args, first->count);
}

static void break_dominance(Module *m)
{
    Inst *first = m->first_function->first->code.first;
    set_arg(m, first, AT_LEFT, first->next->id);
}

/* A right rewrite, a wrong one, and another right one. */
static void change_the_result(Module *m)
{
    Inst *second = m->first_function->first->code.first->next;
    for (uint32_t i = 0; i < 3; i++)
        if (allow_rewrite(m) && i == 1)
            rewrite_inst(m, second, SpvOpISub, second->args, second->count);
}

static void go_round_the_id_mask(Module *m)
{
    m->first_function->first->code.first->op = SpvOpCompositeExtract;
}

static void go_round_the_type_of_the_id(Module *m)
{
    m->first_function->first->code.first->type = float_type(m, 32);
}

static void go_round_the_type_flags(Module *m)
{
    m->ids[uint_type(m)].flags |= ID_HOLDS_OPAQUE;
}

static void go_round_the_control_flow(Module *m)
{
    Function *fn = m->first_function;
    Block *rest = split_block(m, terminator(fn->first));
    analyze_cfg(m, fn);
    fn->first->merge = rest;
}

static const struct {
    void (*pass)(Module *m);
    const char *message;
} stale_facts[] = {
    {go_round_the_id_mask, "is at odds with its mask of ids"},
    {go_round_the_type_of_the_id, "is at odds with the type of its id"},
    {go_round_the_type_flags, "is at odds with its type flags"},
    {go_round_the_control_flow, "broken-ir: after --bad: the control flow"},
};

static void collect(void *said, const Diagnostic *diagnostic)
{
    size_t length = strlen(said);
    (void)snprintf((char *)said + length, 2048 - length, "%s: %s\n",
                   diagnostic->code ? diagnostic->code : "note", diagnostic->message);
}

static int outcome_of(Run *run)
{
    switch (setjmp(run->runtime->escape)) {
    case 0:
        perform_run(run, shader, strlen(shader));
        return 0;
    case FAILURE_INTERNAL:
        return FAILURE_INTERNAL;
    default:
        return FAILURE_INPUT;
    }
}

static void expect_blame_with(Options options, void (*fault)(Module *m), const char *wanted,
                              bool is_followed_by_unchecked)
{
    const Pass good = {.flag = "--good", .run = warn}, bad = {.flag = "--bad", .run = fault};
    const Pass unchecked = {.flag = "--unchecked", .run = warn, .promise = PROMISE_NOTHING};
    PassCall calls[] = {
        {&good, NULL}, {&bad, NULL}, {is_followed_by_unchecked ? &unchecked : &good, NULL}};
    options.calls.items = calls;
    options.calls.count = COUNT_OF(calls);

    char said[2048] = "";
    Runtime runtime = console_runtime(NULL);
    runtime.report = collect;
    runtime.user = said;
    Results results = {.arena.runtime = &runtime};
    Run run = {.runtime = &runtime, .options = &options, .results = &results};
    ck_assert_int_eq(outcome_of(&run), FAILURE_INTERNAL);
    ck_assert_msg(strstr(said, wanted), "%s", said);
    end_run(&run);
    arena_destroy(&results.arena);
    ck_assert_uint_eq(runtime.memory_used, 0);
}

static void expect_blame(Options options, void (*fault)(Module *m), const char *wanted)
{
    expect_blame_with(options, fault, wanted, false);
}

START_TEST(a_changed_result_names_its_rewrite)
{
    Options options = {.skip_validation = true, .check.is_on = true};
    expect_blame_with(options, change_the_result, "is 4 in the first module, but 0 in the second",
                      _i);
    expect_blame_with(options, change_the_result, "is number 2, in step '--bad' of --bad", _i);
}
END_TEST

START_TEST(an_invalid_output_names_its_pass)
{
    expect_blame((Options){.validate_after_all = _i}, break_types, "invalid-output: --bad made");
}
END_TEST

START_TEST(broken_ir_names_its_pass)
{
    expect_blame((Options){.validate_after_all = _i}, break_dominance, "broken-ir: after --bad");
}
END_TEST

START_TEST(the_verifier_needs_no_validator)
{
    expect_blame((Options){.skip_validation = true, .verify = true}, break_dominance, "broken-ir");
}
END_TEST

START_TEST(a_stale_fact_names_its_pass)
{
    expect_blame((Options){.skip_validation = true, .verify = true}, stale_facts[_i].pass,
                 stale_facts[_i].message);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_stale_fact_names_its_pass, 0, COUNT_OF(stale_facts));
    tcase_add_loop_test(tests, an_invalid_output_names_its_pass, 0, 2);
    tcase_add_loop_test(tests, broken_ir_names_its_pass, 0, 2);
    tcase_add_loop_test(tests, a_changed_result_names_its_rewrite, 0, 2);
    tcase_add_test(tests, the_verifier_needs_no_validator);
}
