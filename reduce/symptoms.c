#include "symptoms.h"

#include "difference.h"
#include "outputs.h"
#include "spirv/grammar.h"

enum { VERSION_WORD = 1 };

static const char *kept_text(const Model *model, const char *text)
{
    return arena_text(model->arena, text, strlen(text));
}

static const char *ending_of(Arena *arena, OsExit exit)
{
    if (!exit.crashed)
        return arena_format(arena, "it exited with status %d", exit.code);
    return arena_format(arena, exit.code > 0 ? "it died of signal %u" : "it died of exception %#x",
                        (unsigned)exit.code);
}

static const char *crash_shortfall(Model *model, Arena *arena, const Remains *remains)
{
    Crash crash = read_crash(arena, remains->exit, remains->printed);
    if (!crash.ending)
        return ending_of(arena, remains->exit);
    if (!model->has_model)
        model->crash = (Crash){kept_text(model, crash.ending), kept_text(model, crash.evidence),
                               kept_text(model, crash.guess)};

    bool is_alike = strcmp(crash.ending, model->crash.ending) == 0
                    && strcmp(crash.evidence, model->crash.evidence) == 0;
    bool is_same = is_alike && strcmp(crash.guess, model->crash.guess) == 0;
    if (is_alike && !is_same && key_of_case(remains->subject) == model->model_case) {
        model->ignores_guess = true;
        model->crash.guess = "";
    }
    if (is_same || (is_alike && model->ignores_guess))
        return NULL;
    return arena_format(arena, "it crashed in another way: %s", describe_crash(arena, crash));
}

static const char *ending_shortfall(Model *model, Arena *arena, const Remains *remains)
{
    const Symptoms *symptoms = &model->options->symptoms;
    OsExit exit = remains->exit;
    if (remains->timed_out)
        return NULL;
    if (symptoms->crashes)
        return crash_shortfall(model, arena, remains);
    bool fits = !symptoms->hangs;
    if (!has_symptoms(symptoms) || symptoms->wrong_output)
        fits = !exit.crashed && exit.code == 0;
    else if (symptoms->invalid_output && model->has_model)
        fits = exit.crashed == model->exit.crashed && exit.code == model->exit.code;
    return fits ? NULL : ending_of(arena, exit);
}

/* The header is left out, where a tool may put its own name and a tighter bound. */
static bool is_copy(const Case *subject, Words output)
{
    for (uint32_t i = 0; i < subject->module_count; i++) {
        Words input = subject->modules[i];
        if (input.count == output.count
            && memcmp(input.items + HEADER_WORDS, output.items + HEADER_WORDS,
                      (input.count - HEADER_WORDS) * sizeof(uint32_t))
                   == 0)
            return true;
    }
    return false;
}

static bool holds(const char *complaint, const char *text)
{
    return complaint && strstr(complaint, text);
}

static const char *invalidity_shortfall(Model *model, Arena *arena, Words output)
{
    const char *wanted = model->options->symptoms.invalid_output;
    /* The illegal code that the input may hold is the very thing to catch in an output. */
    ValidatorOptions rules = model->has_model ? model->output_rules : model->options->validator;
    rules.relaxed &= ~(uint32_t)(RELAX_BEFORE_LEGALIZATION | RELAX_LOGICAL_POINTER);

    const char *complaint = complaint_about(model->tools, arena, &rules, output);
    if (!model->has_model && !holds(complaint, wanted) && !rules.environment
        && output.count > VERSION_WORD) {
        rules.environment = lowest_vulkan_for(output.items[VERSION_WORD]);
        complaint = complaint_about(model->tools, arena, &rules, output);
    }
    if (!complaint)
        return "the module that it wrote is valid";
    if (!holds(complaint, wanted)
        || (model->has_model && fault_of(complaint) != fault_of(model->complaint)))
        return arena_format(arena, "the module that it wrote has another error: %s", complaint);
    if (!model->has_model) {
        model->complaint = kept_text(model, complaint);
        model->output_rules = rules;
    }
    return NULL;
}

static const char *difference_shortfall(Model *model, Arena *arena, const Case *subject,
                                        Words output)
{
    Difference difference = find_difference(arena, subject->command, subject->modules[0], output);
    if (!difference.place)
        return arena_format(arena, "comparing the module that it wrote with its input gives: %s",
                            difference.summary);
    if (model->has_model && fault_of(difference.place) != model->kind_of_place)
        return arena_format(arena, "the module that it wrote differs elsewhere: %s",
                            difference.summary);
    model->kind_of_place = fault_of(difference.place);
    model->difference = kept_text(model, difference.summary);
    return NULL;
}

static const char *output_shortfall(Model *model, Arena *arena, const Remains *remains)
{
    size_t size = 0;
    char *bytes = read_into(arena, remains->output_path, &size);
    if (!bytes)
        return arena_format(arena, "%s and wrote no module", ending_of(arena, remains->exit));
    uint32_t count = (uint32_t)(size / sizeof(uint32_t));
    Words output = {(void *)bytes, count, count};
    if (model->options->symptoms.wrong_output)
        return difference_shortfall(model, arena, remains->subject, output);
    /* spirv-opt does this when it refuses a module. */
    if (is_copy(remains->subject, output))
        return arena_format(arena,
                            "%s and wrote an unchanged copy of its input. A tool that refuses a "
                            "module and copies it has shown no bug",
                            ending_of(arena, remains->exit));
    return invalidity_shortfall(model, arena, output);
}

const char *find_shortfall(Model *model, Arena *arena, const Remains *remains)
{
    const Symptoms *symptoms = &model->options->symptoms;
    const char *shortfall = ending_shortfall(model, arena, remains);
    for (uint32_t i = 0; i < symptoms->prints.count && !shortfall; i++)
        if (!strstr(remains->printed, symptoms->prints.items[i]))
            shortfall = arena_format(arena, "it did not print '%s'", symptoms->prints.items[i]);
    if (!shortfall && judges_output(symptoms))
        shortfall = output_shortfall(model, arena, remains);

    if (!shortfall && !model->has_model) {
        model->has_model = true;
        model->model_case = key_of_case(remains->subject);
        model->exit = remains->exit;
    }
    return shortfall;
}
