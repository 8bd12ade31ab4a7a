/* Walks over a whole module that several passes of this folder share. */
#ifndef SPVMEND_WALK_H
#define SPVMEND_WALK_H

#include "pass.h"

/* Visits execution modes, sources, globals, parameters and code. `list` holds the instruction,
 * and is NULL for a function or parameter. The visitor may remove the instruction. */
typedef void Visitor(Module *m, InstList *list, Inst *inst, void *context);
void visit_instructions(Module *m, Visitor *visit, void *context);

/* By id, whether an instruction or a decoration refers to it. In scratch memory. */
bool *find_used_ids(Module *m);

/* The decorations that some id has, set by set. In scratch memory. */
typedef Vec(const Decoration *) Decorations;
Decorations decorations_in_use(Module *m);

/* Removes from all ids and members the decorations of these kinds. */
void remove_decorations(Module *m, const uint32_t *kinds, uint32_t count);

/* The name of an OpExtInstImport. */
static inline const char *import_name(const Inst *import)
{
    return arg_text(import, AT_ExtInstImport_Name);
}

/* Sets a bit of the memory-access or image-operands mask at `at`, which may be absent so far. */
void add_mask_bit(Module *m, Inst *inst, uint32_t at, uint32_t bit);

void insert_arg(Module *m, Inst *inst, uint32_t at, uint32_t word);

#endif
