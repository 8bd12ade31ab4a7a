/* Meaning that a validator cannot see: which rewrites each decoration, operand, storage class and
 * execution mode allows. meaning.c has the table, and analysis/access.h applies it.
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

#endif
