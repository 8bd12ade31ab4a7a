/* The checker runs modules on generated inputs and compares what they do. docs/checker.md says what
 * its answers prove.
 *
 * It shares nothing with the optimizer that could share a fault: it reads words with the generated
 * grammar, and has its own idea of what each opcode means. Any words get an answer. All memory,
 * the text of the results included, comes from the arena given. The float environment must be the
 * one that a C program starts with. */
#ifndef SPVMEND_CHECK_H
#define SPVMEND_CHECK_H

#include "support/containers.h"

typedef enum { CHECK_FLOATS_SAFE, CHECK_FLOATS_STRICT, CHECK_FLOATS_FAST } CheckFloats;
typedef enum { CHECK_RESOURCES, CHECK_SAMPLERS, CHECK_COUNTERS } CheckHeap;

typedef enum {
    CHECK_COUNTERS_BOUND,
    CHECK_COUNTERS_ADJACENT,
    CHECK_COUNTERS_OFFSET,
    CHECK_COUNTERS_TABLE
} CheckCounters;

/* A bound array that stands for a heap. DXC's are known by their names. */
typedef struct {
    CheckHeap heap;
    uint32_t set, binding, first_slot;
} CheckView;

/* All zeros are the defaults. */
typedef struct {
    CheckFloats floats;
    uint32_t inputs; /* for each entry point; 0 fits the effort to the module */
    bool has_seed;   /* runs only the input that `seed` names */
    uint64_t seed;

    /* How the application lays out its heaps. */
    uint32_t resource_stride, sampler_stride;
    CheckCounters counters;
    uint32_t counter_slot;
    const CheckView *views;
    uint32_t view_count;
    Words names; /* an earlier form of the modules, in case both have lost DXC's names; or none */

    /* What was promised of the second module. */
    bool keeps_defaults;   /* specialization constants keep their default values */
    bool strips_prints;    /* it need not print */
    bool clamps_indices;   /* it may do anything past the end of a runtime array */
    bool moves_nonuniform; /* a NonUniform index makes the access NonUniform, as in HLSL */

    /* Gets the path that each module takes, a line at a time: on the input that shows a
     * difference, or else on that of `seed` or the first. May be NULL. */
    void (*trace)(void *user, const char *line);
    void *user;
} CheckOptions;

typedef enum { CHECK_SAME, CHECK_DIFFERENT, CHECK_UNKNOWN } CheckVerdict;

/* What one module has at the place of a difference. */
typedef struct {
    const char *value;
    const char *function, *file; /* NULL when unknown */
    uint32_t line;               /* 0 when unknown */
} CheckSide;

typedef struct {
    CheckVerdict verdict;
    const char *reason; /* a whole sentence, with all the facts below; NULL for CHECK_SAME */

    /* For a difference. */
    const char *entry_point, *place;
    uint64_t seed;
    CheckSide sides[2];
    bool is_lost_qualifier;

    uint32_t inputs;          /* that were run */
    uint32_t agreed, rounded; /* those on which the modules agree, and only up to rounding */
    uint32_t blocks, reached; /* of the first module; an input counts only if they agree on it */
} CheckReport;

/* Whether `second` does all that `first` defines. Modules are words in the host's byte order. */
CheckReport check_compare(Arena *arena, const CheckOptions *options, Words first, Words second);

/* The same for two pipelines of `count` stages each, in any order. Each stage reads what the one
 * before it wrote. Memory is compared, and the outputs that fixed hardware or no shader takes. */
CheckReport check_compare_chains(Arena *arena, const CheckOptions *options, const Words *first,
                                 const Words *second, uint32_t count);

/* The ways in which a module goes wrong on each generated input: it divides by zero, goes out of
 * bounds, uses what was never set, races or never ends. Nearly any shader does so on some. */
typedef struct {
    const char *obstacle; /* why nothing could be learnt, or NULL */
    /* The rest is for check_behaves_as_well. */
    uint32_t inputs;
    uint64_t step_limit;
    Map troubles;
    const void *dictionary;
} CheckBehaviour;

CheckBehaviour check_behaviour(Arena *arena, const CheckOptions *options, Words module);

/* Whether `module` goes wrong only on the inputs, and in the ways, that a trusted one does. That
 * one's behaviour must have no obstacle. */
bool check_behaves_as_well(Arena *arena, const CheckOptions *options, const CheckBehaviour *trusted,
                           Words module);

#endif
