#include "options.h"

#include "spvmend.h"
#include "text/words.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_JOBS = 256 };

typedef enum {
    FLAG_CRASHES,
    FLAG_HANGS,
    FLAG_PRINTS,
    FLAG_INVALID_OUTPUT,
    FLAG_ANONYMIZE,
    FLAG_JOBS,
    FLAG_TIMEOUT,
    FLAG_STEP_LIMIT,
    FLAG_TARGET_FUNCTION,
    FLAG_TEMP_FILE_PREFIX,
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_FAIL_ON_INVALID,
    FLAG_SKIP_VALIDATION,
    FLAG_TARGET_ENV,
    FLAG_COUNT,
} Flag;

static const struct {
    const char *name, *value, *help;
    const char *heading; /* of the group that it opens */
} flags[FLAG_COUNT] = {
    [FLAG_CRASHES] = {"--crashes", "", "The command dies as it does on the input.",
                      "What is interesting, in place of exit status 0 (all that are given)"},
    [FLAG_HANGS] = {"--hangs", "", "It is still running at the timeout.", NULL},
    [FLAG_PRINTS] = {"--prints", "=TEXT", "It prints TEXT on either stream. May be repeated.",
                     NULL},
    [FLAG_INVALID_OUTPUT] = {"--invalid-output", "[=TEXT]",
                             "The module that it writes to {output} is invalid with the same "
                             "error, which holds TEXT.",
                             NULL},
    [FLAG_ANONYMIZE] = {"--anonymize", "",
                        "Also replace text and numbers, and list the text that stays.", "Reducing"},
    [FLAG_JOBS] = {"--jobs", "=N", "Run N tests at once, each in a folder of its own.", NULL},
    [FLAG_TIMEOUT] = {"--timeout", "=SECONDS",
                      "End a test after this long (default: 10, or ten times the first run).",
                      NULL},
    [FLAG_STEP_LIMIT] = {"--step-limit", "=N", "Stop after testing N candidates.", NULL},
    [FLAG_TARGET_FUNCTION] = {"--target-function", "=ID", "Change only the function with this id.",
                              NULL},
    [FLAG_TEMP_FILE_PREFIX] = {"--temp-file-prefix", "=PREFIX",
                               "Write the candidates as PREFIX0001.spv and so on, and keep them.",
                               NULL},
    [FLAG_HELP] = {"--help", "", "Print this help.", NULL},
    [FLAG_VERSION] = {"--version", "", "Print the version.", NULL},
    [FLAG_FAIL_ON_INVALID] =
        {"--fail-on-validation-error", "",
         "Fail if the input is invalid, or an edit that should be safe is not.", "Validation"},
    [FLAG_SKIP_VALIDATION] = {"--skip-validation", "", "Test invalid candidates too.", NULL},
    [FLAG_TARGET_ENV] =
        {"--target-env", "=ENV",
         "Hold modules to these rules (default: Vulkan's, if the input meets them).", NULL},
};

static const char usage[] =
    "Usage: spvmend-reduce INPUT -o OUTPUT [OPTION...] [--] TEST [ARGUMENT...]\n"
    "\n"
    "Shrinks a SPIR-V module for as long as it stays interesting to a test. OUTPUT always holds\n"
    "the best result so far. Each candidate's path replaces {input} in the arguments, or else\n"
    "comes last. A test given as one quoted word runs through the shell.\n"
    "\n"
    "  spvmend-reduce in.spv -o out.spv -- ./exits-0-if-interesting.sh\n"
    "  spvmend-reduce in.spv -o out.spv --crashes -- spirv-cross\n"
    "  spvmend-reduce in.spv -o out.spv --invalid-output=06924 -- spirv-opt --legalize-hlsl\n";

#define refuse(arena, code, ...) runtime_fail((arena)->runtime, FAILURE_INPUT, code, __VA_ARGS__)

static void print_help(void)
{
    (void)fputs(usage, stdout);
    for (uint32_t i = 0; i < FLAG_COUNT; i++) {
        if (flags[i].heading)
            (void)printf("\n%s:\n", flags[i].heading);
        (void)printf("  %s%s\n      %s\n", flags[i].name, flags[i].value, flags[i].help);
    }
    for (const Relaxation *row = relaxations; row->flag; row++)
        (void)printf("  %s\n      %s\n", row->flag, row->help);
}

static void print_version(void)
{
    const char *tools = tools_version();
    (void)printf("spvmend-reduce %s\n%s\n", SPVMEND_VERSION,
                 tools ? tools : "built without SPIRV-Tools: no validation and no assembly text");
}

/* Returns false if the value makes no sense. */
static bool set_flag(Arena *arena, Flag flag, const char *value, Options *options)
{
    char *end = NULL;
    switch (flag) {
    case FLAG_PRINTS:
        vec_push(arena, options->symptoms.prints, value);
        return *value;
    case FLAG_INVALID_OUTPUT:
        options->symptoms.invalid_output = value;
        return true;
    case FLAG_JOBS:
        return parse_unsigned(value, &options->jobs) && options->jobs && options->jobs <= MOST_JOBS;
    case FLAG_TIMEOUT:
        options->timeout = strtod(value, &end);
        return !*end && options->timeout > 0 && options->timeout <= 1e6;
    case FLAG_STEP_LIMIT:
        return parse_unsigned(value, &options->step_limit);
    case FLAG_TARGET_FUNCTION:
        return parse_unsigned(value, &options->target_function);
    case FLAG_TEMP_FILE_PREFIX:
        options->temp_file_prefix = value;
        return true;
    case FLAG_TARGET_ENV:
        options->validator.environment = find_environment(value);
        return options->validator.environment != NULL;
    default:
        options->symptoms.crashes |= flag == FLAG_CRASHES;
        options->symptoms.hangs |= flag == FLAG_HANGS;
        options->anonymize |= flag == FLAG_ANONYMIZE;
        options->fail_on_validation_error |= flag == FLAG_FAIL_ON_INVALID;
        options->skip_validation |= flag == FLAG_SKIP_VALIDATION;
        return !*value;
    }
}

/* Returns the flag that it was, or FLAG_COUNT for one of the validator's. */
static Flag parse_flag(Arena *arena, const char *word, Options *options)
{
    Spelling spelling = {.typed = word};
    for (const Relaxation *row = relaxations; row->flag; row++) {
        if (strcmp(word, row->flag) == 0) {
            options->validator.relaxed |= row->rule;
            return FLAG_COUNT;
        }
        consider_spelling(&spelling, row->flag);
    }
    for (uint32_t i = 0; i < FLAG_COUNT; i++) {
        consider_spelling(&spelling, flags[i].name);
        if (!names_flag(word, flags[i].name))
            continue;
        const char *equals = strchr(word, '=');
        if ((!equals && flags[i].value[0] == '=')
            || !set_flag(arena, (Flag)i, equals ? equals + 1 : "", options))
            refuse(arena, "bad-value", "cannot use '%s'; the form is %s%s, as --help describes",
                   word, flags[i].name, flags[i].value);
        return (Flag)i;
    }
    refuse(arena, "unknown-flag", UNKNOWN_FLAG "%s", word, spelling.nearest,
           options->command.count ? " If it is the test's, put -- before the test" : "");
}

static void check_options(Arena *arena, const Options *options)
{
    const Symptoms *symptoms = &options->symptoms;
    if (!options->output)
        refuse(arena, "missing-output", "-o required: name the output with -o FILE; see --help");
    if (!options->command.count)
        refuse(arena, "missing-test", "give an input, and then a test after --; see --help");
    if (symptoms->hangs && (symptoms->crashes || symptoms->invalid_output))
        refuse(arena, "conflicting-arguments",
               "a command that hangs never ends, so --hangs goes only with --prints");
    if (options->anonymize && options->target_function)
        refuse(arena, "conflicting-arguments",
               "--anonymize changes the whole module, which --target-function forbids");
    if (options->fail_on_validation_error && options->skip_validation)
        refuse(arena, "conflicting-arguments",
               "--fail-on-validation-error contradicts --skip-validation");
    if (!has_validator && (symptoms->invalid_output || options->fail_on_validation_error))
        refuse(arena, "no-spirv-tools",
               "%s needs SPIRV-Tools, which this build lacks; run spirv-val in a test script",
               flags[symptoms->invalid_output ? FLAG_INVALID_OUTPUT : FLAG_FAIL_ON_INVALID].name);
}

bool parse_options(Arena *arena, int argc, char **argv, Options *options)
{
    *options = (Options){.jobs = 1, .step_limit = UINT32_MAX};
    bool takes_flags = true;
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i];
        Flag flag = FLAG_COUNT;
        if ((!takes_flags || word[0] != '-' || !word[1]) && options->input)
            vec_push(arena, options->command, word);
        else if (!takes_flags || word[0] != '-' || !word[1])
            options->input = word;
        else if (strcmp(word, "--") == 0)
            takes_flags = false;
        else if (strcmp(word, "-o") != 0)
            flag = strcmp(word, "-h") == 0 ? FLAG_HELP : parse_flag(arena, word, options);
        else if (options->output)
            refuse(arena, "conflicting-arguments",
                   "-o is given twice; if one is the test's, put -- before the test");
        else
            options->output = argv[++i];

        if (flag == FLAG_HELP || flag == FLAG_VERSION) {
            (flag == FLAG_HELP ? print_help : print_version)();
            return false;
        }
    }
    check_options(arena, options);
    return true;
}
