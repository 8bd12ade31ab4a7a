/* Finds the real DXC, and runs it. */
#include "dxc/command.h"

#include "os/os.h"

#include <errno.h>

/* What we start as DXC may be a copy of this program, or a script that runs it. This variable
 * lists all that were started on the way, a line each, so that the search goes on past them. */
#define TRIED "SPVMEND_DXC_TRIED"

/* Returns the next item of a list, and moves past it. */
static const char *take_item(Command *command, const char **list, char separator)
{
    const char *item = *list, *end = strchr(item, separator);
    *list = end ? end + 1 : item + strlen(item);
    return end ? arena_text(command->arena, item, (size_t)(end - item)) : item;
}

static bool leads_back_here(Command *command, const char *path)
{
    for (const char *tried = adopt_text(command, os_get_variable(TRIED)); *tried;)
        if (os_same_file(path, take_item(command, &tried, '\n')))
            return true;
    return os_same_file(path, adopt_text(command, os_program_path()));
}

static const char *find_in_folder(Command *command, const char *folder, const char *name)
{
    const char *path = adopt_text(command, os_join(*folder ? folder : ".", name));
    if (!os_is_program(path))
        path = arena_format(command->arena, "%s%s", path, os_program_suffix);
    return os_is_program(path) && !leads_back_here(command, path) ? path : NULL;
}

static const char *find_on_path(Command *command, const char *name)
{
    const char *found = NULL;
    for (const char *folders = adopt_text(command, os_get_variable("PATH")); *folders && !found;)
        found = find_in_folder(command, take_item(command, &folders, os_list_separator), name);
    return found;
}

static const char *find_dxc(Command *command)
{
    const char *chosen = adopt_text(command, os_get_variable("SPVMEND_DXC"));
    bool is_path = os_base_name(chosen) != chosen;
    if (is_path && !leads_back_here(command, chosen))
        return chosen;
    const char *name = *chosen && !is_path ? chosen : "dxc";
    const char *found = find_on_path(command, name);
    const char *sdk = adopt_text(command, os_get_variable("VULKAN_SDK"));
    if (!found && *sdk)
        found = find_in_folder(command, adopt_text(command, os_join(sdk, "bin")), name);
    if (!found)
        give_up(command, "dxc-not-found",
                "there is no '%s' on the PATH or in the Vulkan SDK, other than spvmend-dxc itself; "
                "set SPVMEND_DXC to the path of the real DXC",
                name);
    return found;
}

static void choose_compiler(Command *command)
{
    command->compiler = find_dxc(command);
    const char *tried =
        arena_format(command->arena, "%s%s\n", adopt_text(command, os_get_variable(TRIED)),
                     adopt_text(command, os_resolve(command->compiler)));
    if (!os_set_variable(TRIED, tried))
        give_up(command, "out-of-memory", "out of memory");
}

int run_dxc(Command *command, const char *const *more, size_t count, bool is_silent)
{
    if (!command->compiler)
        choose_compiler(command);
    Strings words = {0};
    vec_push(command->arena, words, command->compiler);
    for (uint32_t i = 0; i < command->for_dxc.count; i++)
        vec_push(command->arena, words, command->for_dxc.items[i]);
    for (size_t i = 0; i < count; i++)
        vec_push(command->arena, words, more[i]);
    vec_push(command->arena, words, NULL);

    OsExit how = {0};
    if (!os_run_program(words.items, is_silent, &how))
        give_up(command, "dxc-not-found", "cannot run '%s': %s; set SPVMEND_DXC to the path of DXC",
                command->compiler, strerror(errno));
    if (os_interrupted())
        give_up(command, "cancelled", "the run was cancelled");
    if (how.crashed)
        runtime_report(
            command->arena->runtime,
            &(Diagnostic){.severity = SEVERITY_ERROR,
                          .code = "dxc-crashed",
                          .message = arena_format(command->arena,
                                                  "'%s' crashed, with signal or exception %u",
                                                  command->compiler, (unsigned)how.code)});
    return os_exit_status(how);
}
