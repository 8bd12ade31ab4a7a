/* What an access to memory may touch, and which rewrites it allows. The answers apply the table of
 * ir/meaning.h to the module as it is now. Nothing is cached, so nothing goes stale.
 *
 * A question that takes `rewrites`, a mask of RewriteKind, holds if all of them are allowed. */
#ifndef SPVMEND_ACCESS_H
#define SPVMEND_ACCESS_H

#include "ir/meaning.h"
#include "ir/pointers.h"

/* Takes the module's execution modes into account, before any rewrite. They bear on speculation,
 * and on all memory but local variables. */
void note_execution_modes(Module *m);

/* Judges by the id's own decorations, without those of its members. */
static inline bool decorations_allow(const Module *m, Id id, uint32_t rewrites)
{
    return !(decoration_set(m, id)->blocks & rewrites);
}

/* Judges by the instruction's memory operands or image operands. */
bool operands_allow(const Inst *inst, uint32_t rewrites);

/* Judges by all that is declared of the memory behind a pointer or an image: the storage class,
 * and the decorations of each step back to its variable and of any member of that. Where the
 * variable is not known, all the module's decorations count. */
bool memory_allows(const Module *m, Id pointer_or_image, uint32_t rewrites);

/* Judges by all three, for an OpLoad, an OpStore, or a read or write of an image's texels. */
bool access_allows(const Module *m, const Inst *access, uint32_t rewrites);

/* A plain access is one of ordinary memory, which may be forwarded, moved, split and removed. */
static inline bool is_plain_access(const Module *m, const Inst *access)
{
    return access_allows(m, access, REWRITES_OF_PLAIN_ACCESS);
}

/* Whether an OpLoad may be replaced by loads of its parts. */
bool can_load_parts(const Module *m, const Inst *load);

/* Whether nothing can change the memory while an invocation runs. */
bool is_constant_memory(const Module *m, Id pointer);

/* The variable, parameter or OpBufferPointerEXT that a pointer or an image comes from, or NULL. */
const Inst *declaration_behind(const Module *m, Id pointer_or_image);

/* The decorations that a parameter can have in place of the resource that is passed to it. */
static inline bool is_qualifier(uint32_t decoration)
{
    return decoration == SpvDecorationVolatile || decoration == SpvDecorationCoherent
           || decoration == SpvDecorationAliased;
}

/* Whether nothing that the callee or its parameters declare is lost if this call is inlined. */
bool call_allows_inlining(const Module *m, const Inst *call);

/* Whether a global variable does something by being declared, though no code names it. */
bool matters_unused(const Module *m, const Inst *variable);

#endif
