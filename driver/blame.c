/* A step that turns a valid module invalid is at fault, unless it did just what it was told. */
#include "driver/run.h"

#define SET_DEFAULTS "--set-spec-const-default-value"
#define FREEZE "--freeze-spec-const"
#define FOLD "--fold-spec-const-op-composite"

static _Noreturn void refuse(Run *run, Words words, Complaint complaint, const char *code,
                             const char *summary)
{
    report_complaint(run, words, complaint, code, summary);
    runtime_escape(run->runtime, FAILURE_INPUT);
}

/* Why the step's result is invalid although the step is right, or NULL. */
static const char *excuse_for(Run *run, Words words, Complaint complaint, const char *step)
{
    if (strcmp(step, "--struct-packing") == 0
        && !validate_waiving(run, words, RELAX_SCALAR_LAYOUT | RELAX_WORKGROUP_SCALAR_LAYOUT).text)
        return "gives a layout that the validator's options forbid; choose another rule, or pass "
               "--scalar-block-layout if the device allows that";
    if (strcmp(step, "--convert-to-untyped") == 0
        && !validate_waiving(run, words, RELAX_UNIFORM_STANDARD_LAYOUT).text)
        return "makes the validator hold a BufferBlock to the layout of uniform blocks; compile "
               "for Vulkan 1.2, or pass --uniform-buffer-standard-layout if the device allows that";
    if (strcmp(step, "--modify-maximal-reconvergence") == 0)
        return "asks for a mode whose rules this module breaks; leave the flag out";
    if (strstr(complaint.text, " is not allowed by "))
        return "needs a capability that the target environment lacks; leave the flag out, or pass "
               "another --target-env";
    return NULL;
}

void blame_request(Run *run, Words words, Complaint complaint, const char *step)
{
    const char *excuse = excuse_for(run, words, complaint, step);
    if (excuse)
        refuse(run, words, complaint, "unsuitable-flag",
               arena_format(&run->arena, "%s %s", step, excuse));
}

static bool is_call_of(PassCall call, const char *flag)
{
    return strcmp(call.pass->flag, flag) == 0;
}

static bool has_call_of(const Run *run, const char *flag)
{
    for (uint32_t i = 0; i < run->options->calls.count; i++)
        if (is_call_of(run->options->calls.items[i], flag))
            return true;
    return false;
}

typedef enum { VALUES_OPEN, VALUES_OF_INPUT, VALUES_OF_USER } Values;

typedef struct {
    Words words;
    Complaint complaint;
} Trial;

static PassCall call_of(const char *flag)
{
    return (PassCall){find_pass(flag, strlen(flag)), NULL};
}

/* Gives the constants their values and does nothing else, but for legalizing input that needs it.
 * Folding shows the validator the lengths that any later pass would work out. */
static Trial try_values(Run *run, Values values, bool legalizes)
{
    Vec(PassCall) calls = {0};
    if (legalizes)
        vec_push(&run->arena, calls, call_of("--legalize-hlsl"));
    for (uint32_t i = 0; values != VALUES_OPEN && i < run->options->calls.count; i++) {
        PassCall call = run->options->calls.items[i];
        if (is_call_of(call, FREEZE)
            || (values == VALUES_OF_USER && is_call_of(call, SET_DEFAULTS)))
            vec_push(&run->arena, calls, call);
    }
    if (values != VALUES_OPEN)
        vec_push(&run->arena, calls, call_of(FOLD));

    run->is_replay = true;
    load_module(run, run->input.items, run->input.count);
    run->module.settings.heap = (HeapSettings){0};
    if (values != VALUES_OF_USER)
        run->module.settings.variant.value_count = 0;
    run->pipeline = start_pipeline(&run->module, calls.items, calls.count);
    finish_pipeline(&run->pipeline);
    Words words = write_module(&run->module, &run->arena);
    return (Trial){words, validate_waiving(run, words, 0)};
}

void blame_constants(Run *run)
{
    bool specializes = run->options->settings.variant.value_count != 0;
    if (!specializes && !has_call_of(run, SET_DEFAULTS) && !has_call_of(run, FREEZE)
        && !has_call_of(run, FOLD))
        return;
    bool legalizes = !input_is_valid(run);
    Trial given = try_values(run, VALUES_OF_USER, legalizes);
    if (!given.complaint.text || try_values(run, VALUES_OPEN, legalizes).complaint.text)
        return;
    Trial own = try_values(run, VALUES_OF_INPUT, legalizes);
    if (own.complaint.text && strcmp(own.complaint.text, given.complaint.text) == 0)
        refuse(run, own.words, own.complaint, "invalid-input",
               "the input is invalid with its own defaults for its specialization constants; fix "
               "those, or give other values with " SET_DEFAULTS " before they are frozen");
    refuse(run, given.words, given.complaint, "unsuitable-flag",
           arena_format(
               &run->arena,
               "the values given to %s make the module invalid; give values that the shader allows",
               specializes ? "--specialize" : SET_DEFAULTS));
}
