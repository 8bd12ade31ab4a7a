/* The recipes, and the flags that are the engine with some of its features. */
#include "driver/flags/table.h"
#include "legalize/legalize.h"
#include "module/module.h"
#include "optimize/steps.h"
#include "repair/front_end.h"

#include <stdlib.h>

enum {
    CLEAN_FLOW = FEATURE_BRANCHES | FEATURE_MERGE_BLOCKS,
    LOCALS = FEATURE_PROMOTE | FEATURE_MEMORY,
};

static void merge_all_returns(Module *m)
{
    for_each_editable_function(m, fn)
        merge_returns(m, fn);
}

static void fix_call_arguments(Module *m)
{
    Engine e = start_engine(m);
    e.repair = legalize_inst;
    if (specialize_calls(&e, FEATURE_LEGALIZE))
        remove_dead_functions(m);
    align_passed_addresses(m);
}

static void fix_storage_classes(Module *m)
{
    Engine e = start_engine(m);
    e.repair = legalize_inst;
    optimize_functions(&e, FEATURE_LEGALIZE);
    fix_call_arguments(m);
    finish_optimizing(&e, 0);
}

static void fix_interpolants(Module *m)
{
    attach_interpolants(m);
}

static bool takes_descriptors(const Module *m, const Function *fn)
{
    const Inst *type = function_type_def(m, fn);
    for (uint32_t i = 0; i < type->count; i++) {
        Id part = arg(m, type, i);
        if (holds_opaque(m, is_pointer_type(m, part) ? pointee_type(m, part) : part))
            return true;
    }
    return false;
}

static void inline_opaque(Module *m)
{
    FunctionVec spared = {0};
    for_each_function(m, fn)
        if (!takes_descriptors(m, fn)
            && !(function_control(fn) & SpvFunctionControlDontInlineMask)) {
            set_dont_inline(m, fn, true);
            vec_push(&m->scratch, spared, fn);
        }
    Engine e = start_engine(m);
    run_engine(&e, FEATURE_INLINE);
    for (uint32_t i = 0; i < spared.count; i++)
        set_dont_inline(m, spared.items[i], false);
}

static void remove_dead_constants(Module *m)
{
    remove_dead_globals_of(m, GLOBALS_CONSTANTS);
}

static void remove_dead_variables(Module *m)
{
    remove_dead_globals_of(m, GLOBALS_VARIABLES);
}

static const char *check_count(const char *value)
{
    return *value && !value[strspn(value, "0123456789")] ? NULL : "it must be a whole number";
}

static const char *check_fraction(const char *value)
{
    char *end = NULL;
    (void)strtod(value, &end);
    bool is_number = *value && !*end && !value[strspn(value, "0123456789.")];
    return is_number ? NULL : "it must be a number";
}

static void replace_scalars(Module *m, const char *limit)
{
    unsigned long long most = limit ? strtoull(limit, NULL, 10) : 0;
    Engine e = start_engine(m);
    e.split_limit = most < UINT32_MAX ? (uint32_t)most : UINT32_MAX;
    run_engine(&e, FEATURE_PROMOTE);
}

static void reduce_load_size(Module *m, const char *threshold)
{
    double share = threshold ? strtod(threshold, NULL) : 0.9;
    Engine e = start_engine(m);
    optimize_each(&e, FEATURE_DEAD_CODE);
    for_each_editable_function(m, fn)
        while (narrow_loads(m, fn, &share))
            continue;
    finish_optimizing(&e, 0);
}

const Pass recipe_passes[] = {
    {"--legalize-hlsl", "make a front end's raw output legal", .features = FEATURES_LEGALIZE},
    {"-O0", "the same for debugging: keep calls, variables and lines where legality allows",
     .features = FEATURES_LEGALIZE | FEATURE_DEBUG_BUILD},
    {"-O", "optimize for speed", .features = FEATURES_OPTIMIZE},

    {"-Os", "optimize for size", .features = FEATURES_OPTIMIZE | FEATURE_FOR_SIZE},
    {0},
};

const Pass repair_passes[] = {
    {"--fix-func-call-param", "pass only whole variables to functions", .run = fix_call_arguments},
    {"--fix-storage-class", "derive each pointer's type from its base", .run = fix_storage_classes},
    {"--interpolate-fixup", "interpolate inputs, not their loaded values", .run = fix_interpolants},
    {"--place-interlocks", "leave one critical section in each entry point",
     .run = place_interlocks},
    {"--wrap-opkill", "move kills out of functions that a continue block calls", .run = wrap_kills},
    {0},
};

const Pass optimize_passes[] = {
    {"--inline-entry-points-exhaustive", "inline every call", .features = FEATURE_INLINE},
    {"--inline-entry-points-opaque", "inline the calls that pass resources", .run = inline_opaque},
    {"--merge-return", "give each function one return", .run = merge_all_returns},
    {"--private-to-local", "make Private variables local", .features = FEATURE_PRIVATE_TO_LOCAL},
    {"--scalar-replacement", "split local aggregates of up to N parts, 0 for any",
     .run_with = replace_scalars, .syntax = VALUE_OPTIONAL, .value_name = "N",
     .check_value = check_count},
    {"--ssa-rewrite", "turn local variables into values", .features = FEATURE_PROMOTE},
    {"--eliminate-local-multi-store", "the same as --ssa-rewrite", .features = FEATURE_PROMOTE},
    {"--convert-local-access-chains", "the same as --ssa-rewrite", .features = FEATURE_PROMOTE},
    {"--eliminate-local-single-block", "forward stores to loads", .features = LOCALS},
    {"--eliminate-local-single-store", "forward stores to loads", .features = LOCALS},
    {"--copy-propagate-arrays", "read arrays from where they were copied",
     .features = LOCALS | FEATURE_FOLD | FEATURE_DEAD_CODE},
    {"--reduce-load-size", "load parts where less than this share is used (0.9)",
     .run_with = reduce_load_size, .syntax = VALUE_OPTIONAL, .value_name = "SHARE",
     .check_value = check_fraction},
    {"--ccp", "propagate constants through branches and loops",
     .features = FEATURE_FOLD | FEATURE_BRANCHES | FEATURE_PROPAGATE},
    {"--simplify-instructions", "fold constants and identities", .features = FEATURE_FOLD},
    {"--eliminate-insert-extract", "fold extracts of known composites", .features = FEATURE_FOLD},
    {"--combine-access-chains", "join chains of access chains", .features = FEATURE_FOLD},
    {"--redundancy-elimination", "reuse values that are already computed",
     .features = FEATURE_VALUE_NUMBER | FEATURE_MEMORY},
    {"--local-redundancy-elimination", "the same as --redundancy-elimination",
     .features = FEATURE_VALUE_NUMBER | FEATURE_MEMORY},
    {"--eliminate-dead-branches", "fold branches on constants", .features = CLEAN_FLOW},
    {"--cfg-cleanup", "remove unreachable blocks and needless phis", .features = FEATURE_BRANCHES},
    {"--merge-blocks", "join blocks that always run together", .features = FEATURE_MERGE_BLOCKS},
    {"--if-conversion", "turn small branches into selects",
     .features = FEATURE_IF_CONVERT | FEATURE_MERGE_BLOCKS},
    {"--loop-unroll", "unroll the loops that ask for it",
     .features = FEATURE_UNROLL | FEATURE_UNROLL_ALL | FEATURE_PROMOTE | FEATURE_FOLD | CLEAN_FLOW},
    {"--eliminate-dead-code-aggressive", "remove all that has no effect",
     .features = FEATURE_DEAD_CODE | FEATURE_DEAD_FUNCTIONS | FEATURE_DEAD_GLOBALS},
    {"--eliminate-dead-functions", "remove functions that are never called",
     .features = FEATURE_DEAD_FUNCTIONS},
    {"--eliminate-dead-const", "remove unused constants", .run = remove_dead_constants},
    {"--eliminate-dead-variables", "remove unused global variables", .run = remove_dead_variables},
    {"--eliminate-dead-inserts", "remove inserts that nothing reads",
     .features = FEATURE_DEAD_COMPONENTS | FEATURE_FOLD | FEATURE_DEAD_CODE},
    {"--vector-dce", "remove vector components that nothing reads",
     .features = FEATURE_DEAD_COMPONENTS | FEATURE_FOLD | FEATURE_DEAD_CODE},
    {0},
};
