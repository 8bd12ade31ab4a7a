/* spvmend-dxc takes DXC's command line. The real DXC generates the code, and the library does what
 * would have followed. */
#include "dxc/command.h"

#include "console/console.h"
#include "os/os.h"

#include <stdlib.h>

static const char help[] =
    "spvmend-dxc " SPVMEND_VERSION
    " takes DXC's command line. With -spirv, DXC generates the code,\n"
    "and spvmend legalizes, optimizes and validates it. The flags that spvmend --help lists may\n"
    "stand among DXC's options, and @FILE reads more from a file. DXC is $SPVMEND_DXC, or else "
    "the\n"
    "one on the PATH or in the Vulkan SDK. Its own help follows.\n\n";

static void on_diagnostic(void *user, const spvmend_diagnostic *diagnostic)
{
    Command *command = user;
    const char *input = command->compiler ? command->last[DXC_INPUT] : NULL;
    bool colour = !command->holds_messages && console_has_colour();
    size_t held = command->holds_messages && command->messages ? strlen(command->messages) : 0;
    size_t size = spvmend_format_diagnostic(diagnostic, input, colour, NULL, 0) + 1;
    char *messages = realloc(command->messages, held + size);
    if (!messages) {
        (void)fputs("out of memory\n", stderr);
        return;
    }
    command->messages = messages;
    (void)spvmend_format_diagnostic(diagnostic, input, colour, messages + held, size);
    if (!command->holds_messages) {
        (void)fputs(messages, stderr);
        *messages = '\0';
    }
}

static void on_log(void *user, const char *text)
{
    (void)user;
    print_harmless(stderr, text);
}

static bool is_interrupted(void *user)
{
    (void)user;
    return os_interrupted();
}

static const char *joined(Arena *arena, const char *const *words, size_t count)
{
    const char *text = "";
    for (size_t i = 0; i < count; i++)
        text = arena_format(arena, "%s %s", text, words[i]);
    return text;
}

/* Only the source tells which textures and samplers to combine. */
static void scan_source(Command *command)
{
    Bytes source = read_whole_file(command, command->last[DXC_INPUT]);
    /* A NUL means UTF-16 or UTF-32, which DXC turns into UTF-8. */
    if (command->uses_preprocessor || strcspn(source.bytes, "#") < source.size) {
        const char *path = temporary_file(command, "source.hlsl");
        const char *more[] = {"-encoding", "utf8", "-P", "-Fi", path};
        int status = run_dxc(command, more, COUNT_OF(more), true);
        if (status)
            give_up(command, "dxc-no-output",
                    "DXC compiles '%s', but exits with %d when -P tells it to preprocess it",
                    command->last[DXC_INPUT], status);
        source = read_whole_file(command, path);
    }
    require_success(command, spvmend_scan_dxc_source(command->context, source.bytes, source.size));
}

static void mend_module(Command *command, const char *path, const char *added_options)
{
    Arena *arena = command->arena;
    /* A debugger compiles an edited shader with the recorded options, so they must be the user's.
     * The temporary file's name would also make each result differ from the last. */
    Bytes module =
        replace_recorded_text(arena, read_whole_file(command, path), added_options,
                              joined(arena, command->withheld.items, command->withheld.count));
    if (shares_sampler_binding(arena, module))
        scan_source(command);
    if (needs_listing(command))
        require_success(command,
                        spvmend_add_flags(command->context, (const char *[]){"--emit-text"}, 1));
    command->holds_messages = command->last[DXC_MESSAGE_FILE] && *command->last[DXC_MESSAGE_FILE];
    spvmend_status status = spvmend_run(command->context, module.bytes, module.size);
    if (command->holds_messages && command->messages)
        write_messages(command, command->messages);
    require_success(command, status);
    write_outputs(command);
}

static int compile(Command *command)
{
    check_output_names(command);
    const char *object = temporary_file(command, "raw.spv");
    const char *dependencies = temporary_file(command, "raw.d");
    bool lists = command->last[DXC_DEPENDENCIES] || command->last[DXC_DEPENDENCY_FILE];
    const char *more[] = {"-fcgl", "-Vd", "-Fo", object, "-MF", dependencies};
    size_t count = COUNT_OF(more) - (lists ? 0 : 2);
    int status = run_dxc(command, more, count, false);
    if (status)
        return status;

    /* DXC compiles nothing when it lists dependencies, but that is its own affair. */
    if (os_kind_of(object) == OS_FILE)
        mend_module(command, object, joined(command->arena, more, count));
    else if (!lists)
        give_up(command, "dxc-no-output", "'%s' succeeded, but wrote no module; is it DXC?",
                command->compiler);
    if (lists)
        write_dependencies(command, dependencies, object);
    return 0;
}

static int run_command(Command *command, int argc, char **argv)
{
    if (setjmp(command->arena->runtime->escape))
        return 1;
    spvmend_context *context = command->context = spvmend_create(NULL);
    if (!context)
        give_up(command, "out-of-memory", "out of memory");
    spvmend_set_diagnostic_callback(context, on_diagnostic, command);
    spvmend_set_log_callback(context, on_log, NULL);
    spvmend_set_cancel_callback(context, is_interrupted, NULL);
    parse_dxc_command(command, (const char *const *)argv + 1, argc ? (size_t)argc - 1 : 0);
    if (command->last[DXC_HELP] && strstr(os_base_name(argv[0]), "spvmend")) {
        (void)fputs(help, stdout);
        (void)fflush(stdout);
    }
    os_catch_interrupts();
    return command->makes_module ? compile(command) : run_dxc(command, NULL, 0, false);
}

int main(int argc, char **argv)
{
    os_start_program(&argc, &argv);
    Runtime runtime = console_runtime(NULL);
    Arena arena = {.runtime = &runtime};
    Command command = {.arena = &arena};
    int status = run_command(&command, argc, argv);
    if (command.folder)
        (void)os_remove_tree(command.folder);
    free(command.folder);
    free(command.messages);
    spvmend_destroy(command.context);
    arena_destroy(&arena);
    return status;
}
