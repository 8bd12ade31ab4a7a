/* A module as a plain row of instructions. Unlike the IR it keeps their order and form, and takes
 * words that make no sense. */
#ifndef SPVMEND_REDUCE_LISTING_H
#define SPVMEND_REDUCE_LISTING_H

#include "ir/ir.h"

typedef struct {
    const uint32_t *words; /* from the opcode on */
    uint32_t op, count;
    Id type, id;
    Id function; /* the one that holds it, or 0 */
    bool is_dropped;
    bool is_hoisted; /* to be written before the first function */
} Statement;

typedef struct {
    Arena *arena;
    const uint32_t *header;
    Vec(Statement) statements;
    Map definitions; /* from an id to its statement's index plus 1 */
    uint8_t *roles;
    bool is_torn;
} Listing;

typedef enum { WORD_OTHER, WORD_ID, WORD_TEXT } WordKind;

/* `module` must outlive the listing. */
Listing read_listing(Arena *arena, Words module);

/* Leaves out the dropped statements, and all that refer to them in turn. Gives no words if that
 * would take the end off a block. */
Words write_listing(Listing *listing);

const Statement *definition_of(const Listing *listing, Id id); /* may be NULL */

/* The WordKind of each word, until the next call. WORD_TEXT marks the first word of a string that
 * ends within the statement. The result id does not count as an id. */
const uint8_t *roles_of(const Listing *listing, const Statement *s);

/* Replaces `count` words from `at` on. */
void splice_statement(Listing *listing, Statement *s, uint32_t at, uint32_t count,
                      const uint32_t *words, uint32_t new_count);

void set_text(Listing *listing, Statement *s, uint32_t at, const char *text);

/* A word of a statement, or 0 past its end. */
static inline uint32_t word_of(const Statement *s, uint32_t i)
{
    return i < s->count ? s->words[i] : 0;
}

/* Where the statement's operand of that role is, which is past its end if it has none. */
static inline uint32_t operand_word(const Statement *s, Role role)
{
    return 1u + (s->type != 0) + (s->id != 0) + operand_at(s->op, role);
}

static inline uint32_t operand_of(const Statement *s, Role role)
{
    return word_of(s, operand_word(s, role));
}

static inline const char *text_of(const Statement *s, uint32_t i)
{
    return (const char *)&s->words[i];
}

/* SET_OTHER for anything but an extended instruction. */
ExtSet set_used_by(const Listing *listing, const Statement *s);

#endif
