/* Whether one run of the test shows the fault. The first run that does becomes the model, and
 * every later one must show the same fault. */
#ifndef SPVMEND_REDUCE_SYMPTOMS_H
#define SPVMEND_REDUCE_SYMPTOMS_H

#include "case.h"
#include "crash.h"
#include "validity.h"

/* What a run left behind. */
typedef struct {
    const Case *subject;
    bool timed_out;
    OsExit exit;
    const char *printed; /* on both streams */
    const char *output_path;
} Remains;

/* Start one with the first three fields. */
typedef struct {
    const Options *options;
    Tools *tools;
    Arena *arena;

    bool has_model;
    Key model_case;
    OsExit exit;
    Crash crash;
    bool ignores_guess;    /* at a crash, because it varied for one and the same case */
    const char *complaint; /* the validator's, about the output */
    ValidatorOptions output_rules;
    Fault kind_of_place;    /* where the output differs, apart from the numbers */
    const char *difference; /* in the latest run that showed it */
} Model;

/* Why the run does not show the fault, or NULL if it does. The text lives in `arena`. */
const char *find_shortfall(Model *model, Arena *arena, const Remains *remains);

#endif
