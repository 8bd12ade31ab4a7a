/* Two modules, or two chains of them, on one input after another. */
#ifndef SPVMEND_CHECK_TRIAL_H
#define SPVMEND_CHECK_TRIAL_H

#include "check/machine.h"

/* One module. */
typedef struct {
    const Listing *listing;
    Machine *machines[2]; /* for each variant of its program */
    const Entry *entry;
    uint8_t *coverage; /* for each stretch, how well the inputs so far have reached it */
} Subject;

typedef struct {
    Arena *arena;
    Refusal refusal;
    Agreement agreement;
    Dictionary dictionary;
    Subject *sides[2]; /* `stage_count` each */
    uint32_t side_count, stage_count;
    uint32_t failed_side; /* the one that is being decoded */

    /* The current input. */
    World world;
    Outcome outcomes[RUN_COUNT];
    Words *reached;                     /* for each stage, the stretches of the first run */
    uint32_t stopped_stages[RUN_COUNT]; /* where each run's fault or end is */
    uint64_t steps;                     /* of all runs so far */
} Trial;

/* trial.c. `modules` has a row of `stage_count` for each side. A refusal jumps to the trial's. */
void prepare_trial(Trial *trial, const CheckOptions *options, const Words *const *modules);
void open_input(Trial *trial, uint64_t seed);
Machine *machine_of(const Trial *trial, uint32_t side, uint32_t stage);

typedef struct {
    RunKind run;
    uint64_t step_limit, doubt, undefined_bits;
    bool is_traced;
} RunPlan;

Outcome run_side(Trial *trial, RunPlan plan);

/* judge.c */
typedef enum {
    FINDING_SAME,
    FINDING_ROUNDED,
    FINDING_NONE,    /* the first module does not say what must happen */
    FINDING_ENDLESS, /* it has not ended */
    FINDING_UNSUPPORTED,
    FINDING_DIFFERENT,
} Finding;

/* Runs both sides on the open input. Fills in the report for the last two findings. */
Finding judge_input(Trial *trial, uint64_t step_limit, CheckReport *report);
bool is_observed(const Trial *trial, const Place *place);
Content final_content(const Trial *trial, const Place *place, RunKind run);

/* describe.c. These fill in the report's text. */
void describe_place(const Trial *trial, const Place *place, CheckReport *report);
void describe_loss(const Trial *trial, const Resource *resource, const char *qualifier,
                   const uint32_t at[2], CheckReport *report);
void describe_stop(const Trial *trial, const char *value, uint32_t at, CheckReport *report);
void describe_difference(const Trial *trial, CheckReport *report);
/* Returns whether the entry points differ before any run. The second may lack its own. */
bool describe_declarations(const Trial *trial, const Subject *first, const Subject *second,
                           CheckReport *report);

const char *describe_run(const Trial *trial, RunKind run); /* why it is not clean */

#endif
