#include "options.h"

#include "command.h"
#include "console/console.h"
#include "spvmend.h"

#include <stdlib.h>

enum { MOST_JOBS = 256 };

static const char *set_timeout(Parser *parser, void *field, const char *value)
{
    (void)parser;
    char *end = NULL;
    double seconds = *(double *)field = strtod(value, &end);
    return !*end && seconds > 0 && seconds <= 1e6 ? NULL : "expected seconds, above 0";
}

static const char *set_optional_text(Parser *parser, void *field, const char *value)
{
    (void)parser;
    *(const char **)field = value ? value : "";
    return NULL;
}

#define SETS(member) SWITCH(Options, member)
#define INTO(member) FIELD(Options, member)

static const Option symptom_options[] = {
    {"--crashes", "the command dies as it does on the input", SETS(symptoms.crashes)},
    {"--hangs", "it is still running at the timeout", SETS(symptoms.hangs)},
    {"--prints", "it prints TEXT on either stream; may repeat", TAKES("TEXT", add_text),
     INTO(symptoms.prints)},
    {"--invalid-output",
     "the module that it writes to {output} is invalid with the same error, which holds TEXT",
     VALUE_OPTIONAL, "TEXT", set_optional_text, INTO(symptoms.invalid_output)},
    {"--wrong-output", "the module that it writes to {output} does not do what its input does",
     SETS(symptoms.wrong_output)},
    {0},
};

static const Option reducing_options[] = {
    {"-o", "keep the best result so far here; one for each input", TAKES("OUTPUT", add_text),
     INTO(outputs)},
    {"--anonymize", "replace constants too, as text always is", SETS(anonymize)},
    {"--keep-names", "keep names and other text, for a readable result that stays private",
     SETS(keeps_names)},
    {"--keep-interface",
     "keep entry points, bindings, locations and block layouts, so that candidates run in your "
     "application",
     SETS(keeps_interface)},
    {"--allow-undefined",
     "test candidates too that do something undefined or endless where the input does not",
     SETS(allows_undefined)},
    {"--jobs", "run N tests at once, each in a folder of its own", TAKES("N", set_count),
     INTO(jobs), .number = MOST_JOBS},
    {"--timeout", "end a test after this long (default: 10, or ten times the first run)",
     TAKES("SECONDS", set_timeout), INTO(timeout)},
    {"--step-limit", "stop after testing N candidates", TAKES("N", set_number), INTO(step_limit)},
    {"--target-function", "change only the function with this id", TAKES("ID", set_number),
     INTO(target_function)},
    {"--temp-file-prefix", "write the candidates as PREFIX0001.spv and so on, and keep them",
     TAKES("PREFIX", set_optional_text), INTO(temp_file_prefix)},
    {"--help", "print this text; also -h", SETS(wants_help)},
    {"--version", "print the version", SETS(wants_version)},
    {0},
};

static const Option validation_options[] = {
    {"--fail-on-validation-error",
     "fail if the input is invalid, or an edit that should be safe is not",
     SETS(fail_on_validation_error)},
    {"--skip-validation", "test invalid candidates too", SETS(skip_validation)},
    {"--target-env", "hold modules to these rules (default: Vulkan's, if the input meets them)",
     TAKES("ENV", set_environment), INTO(validator.environment)},
    {0},
};

static void list_flags(OptionVisitor *visit, void *user)
{
    list_options("What is interesting, in place of exit status 0 (all that are given)",
                 symptom_options, 0, visit, user);
    list_options("Reducing", reducing_options, 0, visit, user);
    list_options("Validation", validation_options, 0, visit, user);
    list_options("Validation", relaxations, offsetof(Options, validator), visit, user);
}

static const char usage[] =
    "Usage: spvmend-reduce INPUT -o OUTPUT [OPTION...] [--] TEST [ARGUMENT...]\n"
    "       spvmend-reduce INPUT... -o OUTPUT -o OUTPUT... [OPTION...] -- TEST [ARGUMENT...]\n"
    "\n"
    "Shrinks a SPIR-V module for as long as it stays interesting to a test. OUTPUT always holds\n"
    "the best result so far. Each candidate's path replaces {input} in the arguments, or else\n"
    "comes last. A test given as one quoted word runs through the shell.\n"
    "\n"
    "  spvmend-reduce in.spv -o out.spv -- ./exits-0-if-interesting.sh\n"
    "  spvmend-reduce in.spv -o out.spv --crashes -- spirv-cross\n"
    "  spvmend-reduce in.spv -o out.spv --invalid-output=06924 -- spirv-opt --legalize-hlsl\n"
    "  spvmend-reduce in.spv -o out.spv --wrong-output -- spirv-opt -O\n";

#define refuse(arena, code, ...) runtime_fail((arena)->runtime, FAILURE_INPUT, code, __VA_ARGS__)

static void check_options(Arena *arena, const Options *options)
{
    const Symptoms *symptoms = &options->symptoms;
    if (!options->outputs.count)
        refuse(arena, "missing-output", "-o required: name the output with -o FILE; see --help");
    if (!options->command.count)
        refuse(arena, "missing-test", "give an input, and then a test after --; see --help");
    if (symptoms->hangs && (symptoms->crashes || judges_output(symptoms)))
        refuse(arena, "conflicting-arguments",
               "a command that hangs never ends, so --hangs goes only with --prints");
    if (options->anonymize && options->target_function)
        refuse(arena, "conflicting-arguments",
               "--anonymize changes the whole module, which --target-function forbids");
    if (symptoms->wrong_output
        && (symptoms->crashes || symptoms->invalid_output || options->inputs.count > 1))
        refuse(arena, "conflicting-arguments",
               "--wrong-output takes one input, and goes only with --prints");
    if (options->anonymize && options->keeps_names)
        refuse(arena, "conflicting-arguments", "--anonymize contradicts --keep-names");
    if (options->target_function && options->inputs.count > 1)
        refuse(arena, "conflicting-arguments", "--target-function goes with only one input");
    if (options->fail_on_validation_error && options->skip_validation)
        refuse(arena, "conflicting-arguments",
               "--fail-on-validation-error contradicts --skip-validation");
    if (!can_validate() && (symptoms->invalid_output || options->fail_on_validation_error))
        refuse(arena, "no-spirv-tools",
               "%s needs SPIRV-Tools, which this build lacks; run spirv-val in a test script",
               symptoms->invalid_output ? "--invalid-output" : "--fail-on-validation-error");
}

/* Each -o has an input. Several are told from the test only by the -- between them. */
static void split_operands(Arena *arena, Strings operands, int argc, char **argv, Options *options)
{
    uint32_t inputs = options->outputs.count ? options->outputs.count : 1;
    int dashes = 1;
    while (dashes < argc && strcmp(argv[dashes], "--") != 0)
        dashes++;
    if (inputs > 1 && (dashes == argc || operands.count != inputs + (uint32_t)(argc - dashes - 1)))
        refuse(arena, "conflicting-arguments",
               "-o is given %u times, so there must be %u inputs before --; if one is the test's, "
               "put -- before the test",
               inputs, inputs);
    if (inputs > MOST_MODULES)
        refuse(arena, "conflicting-arguments", "at most %d modules can be reduced together",
               MOST_MODULES);
    for (uint32_t i = 0; i < operands.count; i++) {
        Strings *list = i < inputs ? &options->inputs : &options->command;
        vec_push(arena, *list, operands.items[i]);
    }
}

const char *input_title(Arena *arena, const Options *options, uint32_t index)
{
    return options->inputs.count == 1 ? "the input"
                                      : arena_format(arena, "'%s'", options->inputs.items[index]);
}

bool parse_options(Arena *arena, int argc, char **argv, Options *options)
{
    *options = (Options){.jobs = 1, .step_limit = UINT32_MAX};
    Strings operands = {0};
    Parser parser = {arena, list_flags, options, &operands,
                     .hint = "if it is the test's, put -- before the test"};
    parse_arguments(&parser, (const char *const *)argv + 1, argc ? (size_t)argc - 1 : 0);
    split_operands(arena, operands, argc, argv, options);
    /* Without a flag, another program might fail in a way that only looks the same. */
    options->reduces_flags = runs_spvmend(options->command) || options->symptoms.wrong_output;
    /* A wrong result proves nothing if the shader is undefined, and a device may hang on it. */
    options->stays_defined =
        !options->allows_undefined && !options->symptoms.invalid_output
        && (options->symptoms.wrong_output || !only_compiles(options->command));

    if (options->wants_help)
        print_help(usage, list_flags);
    else if (options->wants_version)
        print_version("spvmend-reduce", SPVMEND_VERSION, tools_version());
    else
        check_options(arena, options);
    return !options->wants_help && !options->wants_version;
}
