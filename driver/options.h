/* Flags, turned into a pipeline and its settings. */
#ifndef SPVMEND_OPTIONS_H
#define SPVMEND_OPTIONS_H

#include "driver/pipeline.h"
#include "driver/warnings.h"
#include "tools/tools.h"

typedef struct {
    bool is_on, has_seed, traces;
    uint32_t inputs;
    uint64_t seed;
} CheckRequest;

/* Starts zeroed. Parsing only appends to its arrays, so a copy serves to undo a parse. */
typedef struct {
    Vec(PassCall) calls;
    Vec(HeapBinding) heap_bindings;
    Vec(SpecValue) spec_values;
    Vec(Renaming) renamings;
    Strings entry_points, combined_names;
    Settings settings;
    WarningOptions warnings;
    ValidatorOptions validator;
    CheckRequest check;
    bool skip_validation, validate_after_all, verify;
    uint32_t text_extras; /* TEXT_ bits */
    bool emit_text, print_all, time_report;
    const char *dumped_step, *dumped_function;
} Options;

/* Fails the run on a bad flag. What it keeps lives in `arena`. */
void parse_flags(Options *options, Arena *arena, const char *const *flags, size_t count);

extern const Option variant_options[];

/* If not, the words come out as they went in. */
bool changes_module(const Options *options);

/* The format for a flag, the minor version that it needs, the environment, and a newer one. */
#define ENVIRONMENT_TOO_OLD "%s needs SPIR-V 1.%u, which %s lacks; pass --target-env=%s or later"

#endif
