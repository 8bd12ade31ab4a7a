/* What several of the interface passes need. */
#ifndef SPVMEND_INTERFACE_COMMON_H
#define SPVMEND_INTERFACE_COMMON_H

#include "interface/interface.h"

/* A variable with a descriptor set and a binding. */
bool is_bound(const Module *m, const Inst *inst);

/* A set and a binding as the key of a Map. */
uint64_t binding_key(uint32_t set, uint32_t binding);
uint64_t binding_key_of(const Module *m, Id variable);

/* Whether an entry point lists the id. The map lives in scratch memory. */
Map listed_variables(Module *m);

/* Where an entry point lists a variable, also lists what `added` returns for it, unless NULL. */
void list_beside(Module *m, const Words *(*added)(void *user, Id variable), void *user);

/* A function's instructions without its debug records, each after those that it uses. Phis, which
 * cannot keep that order, come last. */
InstVec code_in_order(Module *m, Function *fn);

/* Aggregate, pointer and function types. Vulkan forbids even an unused struct of resources. */
void remove_unused_types(Module *m);

/* Reads "A:B" and moves `*text` past it. Numbers are written as in C if `base` is 0. */
bool parse_number_pair(const char **text, int base, uint32_t pair[2]);

#endif
