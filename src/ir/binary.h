/* Between a module and SPIR-V words in the host's byte order. */
#ifndef SPVMEND_BINARY_H
#define SPVMEND_BINARY_H

#include "ir/ir.h"

/* Fills a module fresh from module_init, and fails the run if the words are malformed. It checks
 * what the passes rely on, which is less than validity. `words` must outlive the module. */
void read_module(Module *m, const uint32_t *words, size_t count);

/* The result lives in `arena`, which is not the module's scratch arena. Writing orders globals
 * and blocks and completes entry-point interfaces. The module stays usable. */
Words write_module(Module *m, Arena *arena);

/* Checks the IR's own rules: links, definitions, phis and dominance. Returns NULL, or the first
 * fault in scratch memory. */
const char *verify_module(Module *m);

/* Compares each fact that the IR caches with a fresh one, in one function or with NULL in the whole
 * module. It holds between any two steps, even where the module is not SPIR-V. Returns the same. */
const char *find_stale_fact(Module *m, Function *only);

/* Fail the run if the limit is passed. */
void check_id_bound(Module *m, uint32_t bound);
void check_control_nesting(Module *m, Function *fn);

/* Whether an entry point that uses this global variable must list it. */
bool belongs_in_interface(const Module *m, const Inst *variable);

/* For each entry point, the global variables that its code refers to. In scratch memory. */
const Words *variables_of_entry_points(Module *m);

#endif
