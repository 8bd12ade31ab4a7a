/* spvmend-compare. It takes spvmend's flags, so that a build can pass the ones that it used. */
#include "console/console.h"
#include "input/input.h"
#include "os/os.h"
#include "support/libc_memory.h"
#include "support/limits.h"
#include "text/json.h"

#include <errno.h>
#include <stdlib.h>

static const char introduction[] =
    "spvmend-compare runs two SPIR-V modules on the same generated inputs.\n"
    "\n"
    "Usage: spvmend-compare [FLAG...] FIRST SECOND\n"
    "       spvmend-compare [FLAG...] --link-stages FIRST_STAGE... SECOND_STAGE...\n"
    "\n"
    "The exit status is 0 if SECOND does all that FIRST defines, 1 if it differs, and 2 if that\n"
    "cannot be told. A module is a binary, assembly text or hex words; - is standard input. Give\n"
    "it the flags that made SECOND: any of spvmend's are taken. Floats compare as under\n"
    "--float-math=fast, which is what Vulkan allows any tool, unless another mode is given.\n";

typedef struct {
    Arena *arena;
    Strings flags, paths;
    bool links_stages, wants_json, wants_help, wants_version;
    spvmend_context *context;
    char *bytes[2 * SPVMEND_MOST_STAGES];
    char *error; /* the first that the library reported */
} Request;

static const Option own_options[] = {
    {"--json", "print the answer as one JSON object", SWITCH(Request, wants_json)},
    {"--link-stages", "compare two pipelines: the first half of the modules with the second",
     SWITCH(Request, links_stages)},
    {"--help", "print this text; also -h", SWITCH(Request, wants_help)},
    {"--version", "print the version", SWITCH(Request, wants_version)},
    {0},
};

static void list_all_flags(OptionVisitor *visit, void *user)
{
    list_options("Output", own_options, 0, visit, user);
    list_library_flags(offsetof(Request, flags), visit, user);
}

typedef struct {
    OptionVisitor *visit;
    void *user;
} Filter;

static void show_if_it_matters(void *user, const Option *option)
{
    const Filter *filter = user;
    bool is_about_heaps = strstr(option->name, "heap") && option->syntax != VALUE_NONE;
    bool is_about_checking =
        strcmp(option->group, "Checking") == 0 && strcmp(option->name, "--check") != 0;
    if (is_about_heaps || is_about_checking || strcmp(option->name, "--float-math") == 0)
        filter->visit(filter->user, option);
}

static void list_helpful_flags(OptionVisitor *visit, void *user)
{
    list_options("Output", own_options, 0, visit, user);
    list_library_flags(offsetof(Request, flags), show_if_it_matters, &(Filter){visit, user});
}

static void on_diagnostic(void *user, const spvmend_diagnostic *given)
{
    Request *request = user;
    if (!request->error && given->severity == SPVMEND_SEVERITY_ERROR)
        request->error = copy_text(given->message);
    print_diagnostic(&(Diagnostic){(Severity)given->severity, given->code, given->message,
                                   given->function, given->file, given->line, given->column,
                                   given->source_line},
                     request->bytes[1] ? request->paths.items[given->input] : NULL);
}

static void on_log(void *user, const char *text)
{
    (void)user;
    print_harmless(stderr, text);
}

static const char *side_json(Arena *arena, spvmend_compared_side side)
{
    return arena_format(arena, "{\"value\": %s, \"function\": %s, \"file\": %s, \"line\": %s}",
                        json_string(arena, side.value), json_string(arena, side.function),
                        json_string(arena, side.file), json_number(arena, side.line, side.line));
}

/* The seed is a string, since it has more bits than most readers of JSON keep. */
static const char *difference_json(Arena *arena, const spvmend_comparison *result)
{
    if (result->verdict != SPVMEND_DIFFERENT)
        return "null";
    return arena_format(
        arena,
        "{\"entry_point\": %s, \"seed\": \"%llu\", \"place\": %s, \"first\": %s, \"second\": %s}",
        json_string(arena, result->entry_point), (unsigned long long)result->seed,
        json_string(arena, result->place), side_json(arena, result->first),
        side_json(arena, result->second));
}

static int answer(Request *request, const spvmend_comparison *result)
{
    static const char verdicts[][12] = {"same", "different", "cannot tell"};
    Arena *arena = request->arena;
    if (request->wants_json)
        (void)printf(
            "{\"version\": 1, \"verdict\": \"%s\", \"reason\": %s, \"inputs\": %u, \"agreed\": %u, "
            "\"rounded\": %u, \"blocks\": %u, \"reached\": %u, \"difference\": %s}\n",
            verdicts[result->verdict], json_string(arena, result->reason), result->inputs,
            result->agreed, result->rounded, result->blocks, result->reached,
            difference_json(arena, result));
    else if (result->summary)
        print_harmless(stdout, arena_format(arena, "%s\n", result->summary));
    return (int)result->verdict;
}

static int cannot_tell(Request *request)
{
    return answer(request,
                  &(spvmend_comparison){.verdict = SPVMEND_CANNOT_TELL, .reason = request->error});
}

static bool read_module(Request *request, uint32_t i, spvmend_input *input)
{
    const char *path = request->paths.items[i];
    input->bytes = request->bytes[i] = os_read_file(path, LIMIT_MODULE_BYTES, &input->size);
    if (input->bytes)
        return true;
    Diagnostic problem = {
        .code = "cannot-read",
        .message = arena_format(request->arena, "cannot read the input: %s", strerror(errno))};
    problem = errno == EFBIG ? input_too_large() : problem;
    print_diagnostic(&problem, path);
    request->error = copy_text(problem.message);
    return false;
}

static int compare(Request *request)
{
    spvmend_input inputs[COUNT_OF(request->bytes)];
    uint32_t count = request->paths.count;
    if (request->links_stages && (count < 4 || count % 2 || count > COUNT_OF(inputs)))
        runtime_fail(request->arena->runtime, FAILURE_INPUT, "conflicting-arguments",
                     "name the two to five stages of one pipeline and then those of the other, as "
                     "in: spvmend-compare --link-stages before/*.spv after/*.spv");
    if (!request->links_stages && count != 2)
        runtime_fail(request->arena->runtime, FAILURE_INPUT, "conflicting-arguments",
                     "name two modules, as in: spvmend-compare before.spv after.spv");
    spvmend_context *context = request->context = spvmend_create(NULL);
    if (!context)
        runtime_fail(request->arena->runtime, FAILURE_MEMORY, "out-of-memory", "out of memory");
    spvmend_set_diagnostic_callback(context, on_diagnostic, request);
    spvmend_set_log_callback(context, on_log, NULL);
    bool is_ready =
        spvmend_add_flags(context, request->flags.items, request->flags.count) == SPVMEND_OK;
    for (uint32_t i = 0; i < count && is_ready; i++)
        is_ready = read_module(request, i, &inputs[i]);
    if (!is_ready || spvmend_compare_stages(context, inputs, count / 2) != SPVMEND_OK)
        return cannot_tell(request);
    return answer(request, spvmend_get_comparison(context));
}

static int run_command(Request *request, int argc, char **argv)
{
    if (setjmp(request->arena->runtime->escape))
        return SPVMEND_CANNOT_TELL;
    vec_push(request->arena, request->flags, "--float-math=fast");
    parse_arguments(&(Parser){request->arena, list_all_flags, request, .operands = &request->paths},
                    (const char *const *)argv + 1, argc ? (size_t)argc - 1 : 0);
    int status = 0;
    if (request->wants_help)
        print_help(introduction, list_helpful_flags);
    else if (request->wants_version)
        print_version("spvmend-compare", spvmend_version(), spvmend_validator_version());
    else
        status = compare(request);
    if (fflush(stdout) != 0)
        runtime_fail(request->arena->runtime, FAILURE_INPUT, "cannot-write",
                     "cannot write '<stdout>': %s", strerror(errno));
    return status;
}

int main(int argc, char **argv)
{
    os_start_program(&argc, &argv);
    Runtime runtime = console_runtime(NULL);
    Arena arena = {.runtime = &runtime};
    Request request = {.arena = &arena};
    int status = run_command(&request, argc, argv);
    spvmend_destroy(request.context);
    for (uint32_t i = 0; i < COUNT_OF(request.bytes); i++)
        free(request.bytes[i]);
    free(request.error);
    arena_destroy(&arena);
    return status;
}
