/* Runs the user's test on candidates, and says which are interesting. */
#ifndef SPVMEND_REDUCE_JUDGE_H
#define SPVMEND_REDUCE_JUDGE_H

#include "command.h"
#include "os/os.h"
#include "validity.h"

/* What is being reduced. */
typedef struct {
    Words module;
    Command command;
} Case;

typedef struct {
    Case subject;
    /* The rest is filled in by run_trials. */
    bool timed_out;
    OsExit exit;
    double seconds;
    const char *shortfall; /* why it is not interesting, or NULL if it is */
} Trial;

/* Start one with the first three fields, and close it even after a failed run. */
typedef struct {
    const Options *options;
    Tools *tools;
    Arena *arena;

    char *folder;
    OsProcess **processes; /* one for each job */
    double timeout;
    uint32_t runs, timeouts;

    /* The first trial is of the input, and shows what the others must do too. */
    OsExit first_exit;
    const char *first_complaint;
    ValidatorOptions output_rules;
} Judge;

void open_judge(Judge *judge);
void close_judge(Judge *judge);

/* Runs up to one trial for each job. After an interrupt, those cut short are not interesting. */
void run_trials(Judge *judge, Arena *arena, Trial *trials, uint32_t count);

/* What the test printed in the last trial at that position. */
const char *trial_output(const Judge *judge, Arena *arena, uint32_t job);

#endif
