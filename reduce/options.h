/* The command line of spvmend-reduce. */
#ifndef SPVMEND_REDUCE_OPTIONS_H
#define SPVMEND_REDUCE_OPTIONS_H

#include "tools/tools.h"

enum { MOST_MODULES = 16 };

/* What makes a run of the command interesting. With none of them, it is exit status 0. */
typedef struct {
    bool crashes, hangs, wrong_output;
    Strings prints;
    const char *invalid_output; /* text that the validator's complaint must hold, maybe "" */
} Symptoms;

typedef struct {
    Strings inputs, outputs; /* as many of one as of the other */
    Strings command;
    Symptoms symptoms;
    double timeout; /* 0 to derive it from the first run */
    uint32_t jobs, step_limit, target_function;
    const char *temp_file_prefix; /* NULL for a private folder */
    bool anonymize, keeps_names, keeps_interface;
    bool allows_undefined;
    bool reduces_flags, stays_defined; /* these follow from the others */
    bool fail_on_validation_error, skip_validation;
    bool wants_help, wants_version;
    ValidatorOptions validator;
} Options;

/* Returns false if it has answered --help or --version. A mistake fails the run. */
bool parse_options(Arena *arena, int argc, char **argv, Options *options);

/* How messages speak of one input. */
const char *input_title(Arena *arena, const Options *options, uint32_t index);

static inline bool judges_output(const Symptoms *symptoms)
{
    return symptoms->invalid_output || symptoms->wrong_output;
}

static inline bool has_symptoms(const Symptoms *symptoms)
{
    return symptoms->crashes || symptoms->hangs || symptoms->prints.count
           || judges_output(symptoms);
}

#endif
