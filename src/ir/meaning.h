/* Meaning that a validator cannot see: which rewrites each decoration, operand, storage class and
 * execution mode allows. meaning.c has the table, and permissions.c applies it to instructions.
 * What the table does not list allows nothing. */
#ifndef SPVMEND_MEANING_H
#define SPVMEND_MEANING_H

#include "ir/decorations.h"

/* On a pointer, a variable or an image, a decoration speaks of the accesses that go through it.
 * On any other value it speaks of the instruction that computes the value. */
typedef enum {
    /* The function is inlined, so that its parameters become the caller's arguments. */
    REWRITE_INLINE = 1 << 0,
    /* A variable becomes values, or several variables, or a local variable. */
    REWRITE_PROMOTE = 1 << 1,
    /* A read takes its value from an earlier read or write. */
    REWRITE_FORWARD = 1 << 2,
    /* A value gets users of kinds that it did not have. */
    REWRITE_REUSE = 1 << 3,
    /* An access runs earlier, later or less often, past others that cannot overlap it. */
    REWRITE_MOVE = 1 << 4,
    /* An instruction runs where the program would not have run it, or in other company. */
    REWRITE_SPECULATE = 1 << 5,
    /* An access is split in parts, or what it accesses gets another type. */
    REWRITE_RETYPE = 1 << 6,
    /* An unused read or result goes, or a store that is overwritten or never read. */
    REWRITE_REMOVE = 1 << 7,
    /* A store goes because its value is undefined, or is there already. */
    REWRITE_SKIP_STORE = 1 << 8,
    /* A global variable that no code names goes, and leaves the entry point's interface. */
    REWRITE_UNDECLARE = 1 << 9,

    REWRITES_ALL = (1 << 10) - 1,
    /* An access is plain if it allows these. */
    REWRITES_OF_PLAIN_ACCESS = REWRITE_FORWARD | REWRITE_MOVE | REWRITE_RETYPE | REWRITE_REMOVE,
} RewriteKind;

/* Storage classes of different kinds never hold the same memory, except for MEMORY_ANY. */
typedef enum {
    MEMORY_ANY,
    MEMORY_LOCAL,     /* only this invocation's code reaches it, and variables do not overlap */
    MEMORY_WORKGROUP, /* variables overlap if they are blocks */
    MEMORY_DEVICE,    /* buffers and images, of which any two may be bound to the same bytes */
    MEMORY_INTERFACE, /* shared with other stages, or with the shaders that this one calls */
} MemoryKind;

/* The table. These return the RewriteKind bits that something forbids. For a mask they take any
 * number of bits. */
uint32_t blocked_by(OperandKind kind, uint32_t value);
MemoryKind memory_kind(SpvStorageClass storage);

/* Whether the table has a row for the enumerant. */
bool has_meaning(OperandKind kind, uint32_t value);

/* Takes the module's execution modes into account, before any rewrite. They bear on speculation,
 * and on all memory but local variables. */
void note_execution_modes(Module *m);

/* The questions. Each takes RewriteKind bits, and holds if all of them are allowed. */

/* The id's own decorations, without those of its members. */
static inline bool decorations_allow(const Module *m, Id id, uint32_t rewrites)
{
    return !(decoration_set(m, id)->blocks & rewrites);
}

/* The instruction's memory operands or image operands. */
bool operands_allow(const Inst *inst, uint32_t rewrites);

/* All that is declared of the memory behind a pointer or an image: the storage class, and the
 * decorations of each step back to its variable and of any member of that. Where the variable is
 * not known, all the module's decorations count. */
bool memory_allows(const Module *m, Id pointer_or_image, uint32_t rewrites);

/* Both, for an OpLoad, an OpStore, or an instruction that reads or writes its first operand's
 * texels. */
bool access_allows(const Module *m, const Inst *access, uint32_t rewrites);

static inline bool is_plain_access(const Module *m, const Inst *access)
{
    return access_allows(m, access, REWRITES_OF_PLAIN_ACCESS);
}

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
