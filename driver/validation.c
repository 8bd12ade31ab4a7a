/* Validates the output, and on failure finds out who is at fault.
 *
 * The input is not validated first, because what DXC emits before legalization is often invalid
 * and still has a legal form. */
#include "driver/run.h"

#define PLEASE_REPORT "This is a fault in spvmend; spvmend-reduce can make a small case to report"

enum { BEFORE_LEGALIZATION = RELAX_BEFORE_LEGALIZATION | RELAX_LOGICAL_POINTER };

static bool legalizes(const Options *options)
{
    return pipeline_legalizes(&options->settings, options->calls.items, options->calls.count);
}

/* Only the finished module is held to the rules that legalization exists to meet. */
static ValidatorOptions rules_for(const Run *run, Words words, bool finished)
{
    ValidatorOptions rules = run->options->validator;
    if (legalizes(run->options))
        rules.relaxed =
            finished ? rules.relaxed & ~BEFORE_LEGALIZATION : rules.relaxed | BEFORE_LEGALIZATION;
    if (!rules.environment && run->options->settings.heap.native) {
        rules.environment = lowest_vulkan_for(words.items[1]);
        rules.relaxed |= RELAX_SCALAR_LAYOUT;
    }
    return rules;
}

Complaint validate_waiving(Run *run, Words words, uint32_t relaxed)
{
    ValidatorOptions rules = rules_for(run, words, false);
    rules.relaxed |= relaxed;
    return validate_words(&run->tools, &run->arena, &rules, words.items, words.count);
}

static Complaint validate(Run *run, Words words, bool finished)
{
    ValidatorOptions rules = rules_for(run, words, finished);
    return validate_words(&run->tools, &run->arena, &rules, words.items, words.count);
}

bool input_is_valid(Run *run)
{
    return !validate(run, run->input, false).text;
}

bool input_is_legal(Run *run)
{
    return !validate(run, run->input, true).text;
}

/* The last instruction up to the `position`th that defines an id, if that is in a block. It is
 * the nearest guide to a source line that survives reading. */
static const Inst *instruction_near(Run *run, Words words, size_t position)
{
    Id nearest = 0;
    bool in_function = false;
    for (size_t at = HEADER_WORDS, seen = 0; at < words.count && seen < position; seen++) {
        uint32_t op = words.items[at] & 0xffff, length = words.items[at] >> 16;
        const GrammarEntry *entry = find_opcode(op);
        in_function = op == SpvOpFunction || (in_function && op != SpvOpFunctionEnd);
        if (entry && entry->traits & TRAIT_RESULT) {
            Id id = words.items[at + (entry->traits & TRAIT_TYPED ? 2 : 1)];
            nearest = def(&run->module, id) ? id : nearest;
        }
        at += length;
    }
    const Inst *inst = in_function ? def(&run->module, nearest) : NULL;
    return inst && inst->block ? inst : NULL;
}

void report_complaint(Run *run, Words words, Complaint complaint, const char *code,
                      const char *summary)
{
    /* Read again, because the writer may have renumbered the ids. */
    load_module(run, words.items, words.count);
    report_error(&run->module, instruction_near(run, words, complaint.instruction), code, "%s",
                 summary);
    report_note(&run->module, NULL, "the validator says: %s", complaint.text);
}

/* Some passes must raise the SPIR-V version, which is no fault of theirs. */
static void check_version(Run *run, Words words, const char *step)
{
    const Environment *environment = run->options->validator.environment;
    uint32_t version = words.items[1];
    if (environment && version > SPIRV_VERSION(1, environment->spirv_minor))
        runtime_fail(run->runtime, FAILURE_INPUT, "environment-too-old", ENVIRONMENT_TOO_OLD, step,
                     (unsigned)(version >> 8 & 0xff), environment->name,
                     lowest_vulkan_for(version)->name);
}

static _Noreturn void blame_step(Run *run, Words words, Complaint complaint, const char *step)
{
    check_version(run, words, step);
    blame_request(run, words, complaint, step);
    blame_constants(run);
    report_complaint(
        run, words, complaint, "invalid-output",
        arena_format(&run->arena, "%s made a valid module invalid. " PLEASE_REPORT, step));
    runtime_escape(run->runtime, FAILURE_INTERNAL);
}

void validate_step(Run *run, Words words, const char *step)
{
    Complaint complaint = validate(run, words, false);
    if (complaint.text && run->was_valid)
        blame_step(run, words, complaint, step);
    run->was_valid = !complaint.text;
}

void verify_step(Run *run, const char *step)
{
    const char *fault = verify_module(&run->module);
    if (!fault)
        return;
    fault = arena_format(&run->arena, "after %s: %s", step ? step : "the passes", fault);
    load_module(run, run->input.items, run->input.count);
    bool may_validate = can_validate() && (run->checks_steps || !run->options->skip_validation);
    if (verify_module(&run->module) || (may_validate && !input_is_valid(run)))
        runtime_fail(run->runtime, FAILURE_INPUT, "invalid-input", "the input is invalid, and %s",
                     fault);
    if (may_validate)
        blame_constants(run);
    runtime_fail(run->runtime, FAILURE_INTERNAL, "broken-ir", "%s. " PLEASE_REPORT, fault);
}

void verify_facts(Run *run, Function *only, const char *step)
{
    Module *m = &run->module;
    ArenaMark mark = arena_mark(&m->scratch);
    /* A step that has reported an error may have stopped halfway. */
    const char *fault = run->runtime->error_count ? NULL : find_stale_fact(m, only);
    if (fault)
        runtime_fail(run->runtime, FAILURE_INTERNAL, "broken-ir", "after %s: %s. " PLEASE_REPORT,
                     step, fault);
    arena_rewind(&m->scratch, mark);
}

/* What is left to blame if the module was valid after each pass. */
static const char *unchecked_step(const Run *run)
{
    if (run->is_linked)
        return "--link-stages";
    return legalizes(run->options) ? "--legalize-hlsl" : "writing";
}

void validate_output(Run *run, Words output)
{
    Complaint complaint = validate(run, output, true);
    if (!complaint.text)
        return;
    if (run->is_variant && !input_is_valid(run)) {
        report_complaint(run, run->input, validate(run, run->input, false), "unsuitable-flag",
                         "the variant is invalid; give values that the shader allows, and the "
                         "validator options that it was prepared with");
        runtime_escape(run->runtime, FAILURE_INPUT);
    }
    if (!changes_module(run->options)) {
        report_complaint(run, output, complaint, "invalid-input",
                         "the input is invalid; fix it, pass the validator options that it was "
                         "made for, or add --legalize-hlsl if it comes from dxc -fcgl");
        runtime_escape(run->runtime, FAILURE_INPUT);
    }
    if (!run->checks_steps) {
        run->is_replay = run->checks_steps = true;
        load_module(run, run->input.items, run->input.count);
        transform_module(run);
    }

    Complaint of_input = validate(run, run->input, false);
    if (!of_input.text)
        blame_step(run, output, complaint, unchecked_step(run));
    report_complaint(run, output, complaint, "invalid-input",
                     "the input is invalid, and so is the output; fix the input, or pass the "
                     "validator options that it was made for");
    if (strcmp(of_input.text, complaint.text) != 0)
        report_note(&run->module, NULL, "of the input it says: %s", of_input.text);
    runtime_escape(run->runtime, FAILURE_INPUT);
}
