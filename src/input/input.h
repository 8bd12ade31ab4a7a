/* The forms that a module arrives in: binary in either byte order, assembly text, and hex text. */
#ifndef SPVMEND_INPUT_H
#define SPVMEND_INPUT_H

#include "tools/tools.h"

/* Returns words in the host's byte order, with at least a header. They live in `arena`, or are
 * `bytes` itself, and must not be changed. Anything else fails the run, named for what it is.
 *
 * Assembly gets the version in its "; Version:" comment, or else the newest that `environment`
 * takes, which may be NULL. */
Words decode_input(Tools *tools, Arena *arena, const void *bytes, size_t size,
                   const Environment *environment);

/* Reports that an input is past the size limit, for those who stop reading at that size. */
Diagnostic input_too_large(void);

#endif
