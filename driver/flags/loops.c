#include "loops/loops.h"
#include "driver/flags/table.h"

#include <stdlib.h>

/* 0 unless the text is a positive number. Larger ones than any pass can use count as the largest.
 */
static uint32_t positive_number(const char *text)
{
    char *end = NULL;
    long long number = strtoll(text, &end, 10);
    if (*end || number < 1)
        return 0;
    return number < UINT32_MAX ? (uint32_t)number : UINT32_MAX;
}

static const char *check_positive(const char *value)
{
    return positive_number(value) ? NULL : "a positive integer is expected";
}

static void run_fission(Module *m, const char *value)
{
    split_loops(m, positive_number(value));
}

static void run_fusion(Module *m, const char *value)
{
    fuse_loops(m, positive_number(value));
}

static void run_partial_unrolling(Module *m, const char *value)
{
    unroll_loops_partially(m, positive_number(value));
}

static void set_peeling_threshold(Module *m, const char *value)
{
    m->settings.peeling_threshold = positive_number(value);
}

#define TAKES_NUMBER(name)                                                                         \
    .syntax = VALUE_OR_NEXT, .value_name = name, .check_value = check_positive

const Pass loops_passes[] = {
    {"--code-sink", "move each computation into the branch that uses it", .run = sink_code},
    {"--loop-fission", "split outermost loops that keep more than N values live",
     .run_with = run_fission, TAKES_NUMBER("N")},
    {"--loop-fusion", "join adjacent loops that count alike and keep at most N values live",
     .run_with = run_fusion, TAKES_NUMBER("N")},
    {"--loop-invariant-code-motion", "compute before a loop what is the same in every iteration",
     .run = hoist_loop_invariants},
    {"--loop-peeling", "split off first or last iterations where that settles a branch",
     .run = peel_loops},
    {"--loop-peeling-threshold", "peel only loops of at most N instructions (default 1000)",
     .run_with = set_peeling_threshold, .is_option = true, TAKES_NUMBER("N")},
    {"--loop-unroll-partial", "repeat the body of each loop marked Unroll N times",
     .run_with = run_partial_unrolling, TAKES_NUMBER("N")},
    {"--loop-unswitch", "copy a loop for each way of a branch that it cannot change",
     .run = unswitch_loops},
    {"--strength-reduction", "multiply and divide by powers of two with shifts and masks",
     .run = reduce_strength},
    {0},
};
