/* One run, from the caller's bytes to validated words. */
#ifndef SPVMEND_RUN_H
#define SPVMEND_RUN_H

#include "driver/options.h"
#include "spvmend.h"

typedef struct Results {
    Arena arena;
    const uint32_t *words;
    size_t word_count;
    const char *text, *heap_report;
    const spvmend_live_inputs *live_inputs;
    const spvmend_prepared *prepared;
    const spvmend_comparison *comparison;
    const spvmend_fingerprint *fingerprint;
    /* After linking: those of each input, which all lie in this arena. */
    const struct Results *stages;
    uint32_t stage_count;
} Results;

#define NO_WHOLE UINT32_MAX

/* The totals of all the steps that have one name and are part of one pass. */
typedef struct {
    const char *name;
    uint32_t whole; /* the total of that pass, or NO_WHOLE */
    uint32_t runs;
    double seconds;
    size_t memory_peak;
    int64_t growth; /* in instructions */
    uint32_t size;  /* after its last run */
} StepTotal;

/* A step that has begun and not ended. */
typedef struct {
    uint32_t total;
    double started, seconds_in_parts;
} OpenStep;

typedef struct {
    Vec(StepTotal) totals;
    Vec(OpenStep) open;
    uint32_t size; /* after the latest pass */
} Timing;

/* The caller sets the first group of fields and zeroes the rest. */
typedef struct Run {
    Runtime *runtime;
    const Options *options;
    Results *results;
    bool wants_heap_report, wants_live_inputs, wants_fingerprint;
    spvmend_log_callback log;
    spvmend_known_result_callback is_known;
    void *callback_user;

    Arena arena;
    Tools tools;
    Words input;
    Words output; /* set only where choose_smallest has written it already */
    Module module;
    bool has_module;
    Pipeline pipeline;

    struct Run *stages; /* a run that links has no module, but a run for each input */
    uint32_t stage_count;
    bool is_linked; /* it is one of those */

    Options changed_options; /* for a run that does more than its context says */
    bool is_variant;         /* the input is a prepared module with values baked in */

    Timing timing;
    Map dumped; /* by function, a hash of its last dump */
    bool checks_steps;
    bool is_replay; /* the pipeline is running again, to find a fault or a smaller result */
    bool was_valid; /* after the latest step that was checked */
} Run;

/* Fills the results, or fails the run. Either way, end_run must follow. */
void perform_run(Run *run, const void *input, size_t size);
void perform_link(Run *whole, const spvmend_input *inputs, size_t count);
void end_run(Run *run);

/* Makes one stage's results those that the public functions give. */
void select_stage(Results *results, uint32_t input);

/* What perform_run does before and after transform_module. */
void read_input(Run *run, const void *input, size_t size);
void deliver_results(Run *run);

/* Reads the input into a fresh module, replacing any earlier one. */
void load_module(Run *run, const uint32_t *words, size_t count);

/* Runs the pipeline on the module, with the observer that the options call for. */
void transform_module(Run *run);
Pipeline *begin_transforming(Run *run); /* the same, but leaves the passes to the caller */

/* validation.c. These fail the run with a message that says who is at fault. A NULL `step` is
 * the whole pipeline. */
void validate_output(Run *run, Words output);
void validate_step(Run *run, Words words, const char *step);
void verify_step(Run *run, const char *step);
void verify_facts(Run *run, Function *only, const char *step);
bool input_is_valid(Run *run);
bool input_is_legal(Run *run); /* valid by the rules that the output is held to */

/* Validates a module that is not finished yet, without the RELAX_ rules given. */
Complaint validate_waiving(Run *run, Words words, uint32_t relaxed);
void report_complaint(Run *run, Words words, Complaint complaint, const char *code,
                      const char *summary);

/* blame.c. Each fails the run if the flags or the input explain why a step's result is invalid, and
 * otherwise returns. They may replace the run's module. */
void blame_request(Run *run, Words words, Complaint complaint, const char *step);
void blame_constants(Run *run);

void log_text(const Run *run, const char *text);

/* variants.c. They take the place of perform_run. */
void prepare_module(Run *run, const void *input, size_t size);
void specialize_module(Run *run, const spvmend_prepared *prepared,
                       const spvmend_constant *constants, size_t count);

/* size.c. After transform_module under -Os, it may run the pipeline again in other ways. */
void choose_smallest(Run *run);

/* dump.c */
void dump_after(Run *run, const char *step);
void finish_dumps(Run *run);

/* timing.c. Steps may nest. */
void begin_timing(Run *run, const char *name);
void end_timing(Run *run);
const char *time_report(Run *run);

#endif
