/* Tells whether two paths are one file, however they are spelled and before that file exists. */
#ifndef SPVMEND_CLI_FILES_H
#define SPVMEND_CLI_FILES_H

#include "cli/command.h"
#include "os/os.h"

typedef struct {
    const char *path; /* as it was given */
    const char *resolved;
    OsFacts facts;
} File;

/* "-" is standard input for the first, and standard output for the second. */
File input_file(Command *command, const char *path);
File output_file(Command *command, const char *path);

/* Whether writing to one would spoil what the other holds. Devices such as a terminal hold
 * nothing. */
bool is_one_file(File a, File b);

/* The files that no module may share: the heap report, the manifest, config files and lists. */
typedef struct {
    File report, manifest;
    Vec(File) arguments;
} ReservedFiles;

/* These refuse the command if two files that must differ are one. */
ReservedFiles reserve_files(Command *command);
void check_module_files(Command *command, const ReservedFiles *reserved, File input, File output);

#endif
