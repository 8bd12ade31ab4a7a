#include "cli/files.h"

#include <stdlib.h>

static File identify(Command *command, const char *path, FILE *stream)
{
    if (strcmp(path, "-") == 0)
        return (File){path, stream == stdin ? "<stdin>" : "<stdout>", os_inspect_stream(stream)};
    /* A path that cannot be resolved fails later, when it is opened. */
    char *resolved = os_resolve(path);
    File file = {path, resolved ? arena_text(command->arena, resolved, strlen(resolved)) : path,
                 os_inspect(resolved ? resolved : path)};
    free(resolved);
    /* A link such as /dev/stdout may lead to a pipe, which has no path. */
    if (file.facts.kind == OS_ABSENT)
        file.facts = os_inspect(path);
    return file;
}

File input_file(Command *command, const char *path)
{
    File file = identify(command, path, stdin);
    /* Nothing is lost by writing to a pipe that was read, and one socket may carry both ways. */
    file.facts.is_pipe = false;
    return file;
}

File output_file(Command *command, const char *path)
{
    return identify(command, path, stdout);
}

static bool holds_nothing(File file)
{
    return file.facts.kind == OS_DEVICE && !file.facts.is_pipe;
}

bool is_one_file(File a, File b)
{
    if (holds_nothing(a) || holds_nothing(b))
        return false;
    return strcmp(a.resolved, b.resolved) == 0 || os_same_object(a.facts, b.facts);
}

static void spare_arguments(Command *command, const ReservedFiles *reserved, File output)
{
    for (uint32_t i = 0; i < reserved->arguments.count; i++)
        if (is_one_file(output, reserved->arguments.items[i]))
            refuse(command, "conflicting-arguments",
                   "writing '%s' would overwrite '%s', which holds arguments; choose another name",
                   output.path, reserved->arguments.items[i].path);
}

ReservedFiles reserve_files(Command *command)
{
    ReservedFiles reserved = {0};
    for (uint32_t i = 0; i < command->argument_files.count; i++)
        vec_push(command->arena, reserved.arguments,
                 input_file(command, command->argument_files.items[i]));
    if (command->heap_report) {
        reserved.report = output_file(command, command->heap_report);
        spare_arguments(command, &reserved, reserved.report);
    }
    if (command->manifest) {
        reserved.manifest = output_file(command, command->manifest);
        spare_arguments(command, &reserved, reserved.manifest);
        if (reserved.report.path && is_one_file(reserved.report, reserved.manifest))
            refuse(command, "conflicting-arguments",
                   "the heap report and the manifest would both be written to '%s'",
                   command->manifest);
    }
    return reserved;
}

static void spare_module(Command *command, const char *what, File list, File input, File output)
{
    if (list.path && (is_one_file(list, input) || is_one_file(list, output)))
        refuse(command, "conflicting-arguments",
               "the %s '%s' would overwrite a module; give it a file of its own", what, list.path);
}

void check_module_files(Command *command, const ReservedFiles *reserved, File input, File output)
{
    spare_arguments(command, reserved, output);
    spare_module(command, "heap report", reserved->report, input, output);
    spare_module(command, "manifest", reserved->manifest, input, output);
}
