/* How often the code of one function uses each id. Debug records do not count.
 *
 * The counts lie in side tables, so they last until the scratch arena is rewound. Any edit of the
 * function's operands makes them stale, unless the editor reports it through the functions here. */
#ifndef SPVMEND_USES_H
#define SPVMEND_USES_H

#include "ir/side_table.h"

typedef struct {
    Module *m;
    SideTable *all;
    SideTable *of_either_sign; /* those that would also take an integer of the other signedness */
    InstVec dying;
} Uses;

Uses count_uses(Module *m, const Function *fn);

static inline uint32_t use_count(const Uses *uses, Id id)
{
    return noted(uses->all, id);
}

/* The uses that need the value to have exactly the type that it has. */
static inline uint32_t typed_use_count(const Uses *uses, Id id)
{
    return noted(uses->all, id) - noted(uses->of_either_sign, id);
}

/* For an instruction that is new, or has new operands. */
void add_uses(Uses *uses, const Inst *user);

/* For the former state of an instruction. Arithmetic that thereby loses its last use gives up its
 * own uses too, though it stays in the function. */
void drop_uses(Uses *uses, const Inst *user);

/* For a value that is about to replace another. */
void inherit_uses(Uses *uses, Id heir, Id replaced);

/* Removes those of the function's `candidates`, which must be pure, that nothing else uses. */
void remove_if_unused(Module *m, Function *fn, const InstVec *candidates);

#endif
