/* What the programs need around the library: messages on standard error, and a runtime that
 * sends them there. None of this is in the library, which never prints. */
#ifndef SPVMEND_CONSOLE_H
#define SPVMEND_CONSOLE_H

#include "spvmend.h"
#include "text/options.h"

#include <stdio.h>

/* Whether standard error is a terminal that takes escape codes. */
bool console_is_interactive(void);

/* The same, unless NO_COLOR is set. */
bool console_has_colour(void);

/* `input_name` leads the message if it has no source file; NULL for the program's own name. */
void print_diagnostic(const Diagnostic *diagnostic, const char *input_name);

/* A copy, for free(), in which only line breaks and tabs are left to act on a terminal. NULL if
 * memory is short. */
char *harmless_copy(const char *text);
void print_harmless(FILE *stream, const char *text);

/* Allocates with malloc and reports through print_diagnostic, with `input_name`. The caller sets
 * `escape`. */
Runtime console_runtime(const char *input_name);

/* Lists the library's flags as ones that are added to the Strings at `field` of the target. */
void list_library_flags(size_t field, OptionVisitor *visit, void *user);

/* Both write to standard output. `validator` is SPIRV-Tools' version, or NULL without it. */
void print_help(const char *introduction, OptionLister *list);
void print_version(const char *program, const char *version, const char *validator);

#endif
