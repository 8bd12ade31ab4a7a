#include "cli/command.h"
#include "console/console.h"
#include "os/os.h"

#include <errno.h>

static bool run_command(Command *command, int argc, char **argv)
{
    if (setjmp(command->arena->runtime->escape))
        return false;
    parse_command(command, (const char *const *)argv + 1, argc ? (size_t)argc - 1 : 0);
    if (command->wants_help)
        print_help();
    else if (command->wants_version)
        print_version();
    else
        return command->output_folder ? run_batch(command) : run_single(command);
    if (fflush(stdout) != 0)
        refuse(command, "cannot-write", "cannot write '<stdout>': %s", strerror(errno));
    return true;
}

int main(int argc, char **argv)
{
    os_start_program(&argc, &argv);
    Runtime runtime = console_runtime(NULL);
    Arena arena = {.runtime = &runtime};
    bool done = run_command(&(Command){.arena = &arena}, argc, argv);
    arena_destroy(&arena);
    return done ? 0 : 1;
}
