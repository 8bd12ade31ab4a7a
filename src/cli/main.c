#include "cli/command.h"
#include "console/console.h"
#include "os/os.h"

#include <errno.h>

static const char introduction[] =
    "spvmend legalizes and optimizes SPIR-V.\n"
    "\n"
    "Usage: spvmend [FLAG...] [INPUT] -o OUTPUT\n"
    "       spvmend [FLAG...] --output-dir=DIR [--jobs=N] FILE|FOLDER|@LIST...\n"
    "       spvmend [FLAG...] --output-dir=DIR --link-stages STAGE...|@PIPELINES\n"
    "\n"
    "  dxc -spirv -fcgl -Vd -T cs_6_6 -fspv-target-env=vulkan1.3 shader.hlsl -Fo raw.spv\n"
    "  spvmend raw.spv --legalize-hlsl --descriptor-heap -O -o shader.spv\n"
    "\n"
    "An input is a binary, assembly text or hex words; without one, or with -, standard input\n"
    "is read. Passes run in the order given, and options hold for all of them. The exit status\n"
    "is 0, or 1 after any error, and a module that fails leaves its output file untouched.\n";

static bool run_command(Command *command, int argc, char **argv)
{
    if (setjmp(command->arena->runtime->escape))
        return false;
    parse_command(command, (const char *const *)argv + 1, argc ? (size_t)argc - 1 : 0);
    if (command->wants_help)
        print_help(introduction, list_all_flags);
    else if (command->wants_version)
        print_version("spvmend", spvmend_version(), spvmend_validator_version());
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
