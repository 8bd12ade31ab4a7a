/* Runs the user's test on candidates, in a private folder, and says how each run went. */
#ifndef SPVMEND_REDUCE_JUDGE_H
#define SPVMEND_REDUCE_JUDGE_H

#include "symptoms.h"

typedef struct {
    const Case *subject;
    /* The rest is filled in by run_trials. */
    bool timed_out;
    OsExit exit;
    double seconds;
    const char *printed;
    const char *shortfall; /* why it is not interesting, or NULL if it is */
} Trial;

/* Start one zeroed, and close it even after a failed run. */
typedef struct {
    const Options *options;
    Model model;
    char *folder;
    OsProcess **processes; /* one for each job */
    double timeout;
    uint32_t runs, timeouts;
    uint32_t kept_files; /* the next number for --temp-file-prefix */
} Judge;

void open_judge(Judge *judge, const Options *options, Tools *tools, Arena *arena);
void close_judge(Judge *judge);

/* Runs up to one trial for each job. After an interrupt, those cut short are not interesting. */
void run_trials(Judge *judge, Arena *arena, Trial *trials, uint32_t count);

#endif
