/* What a pass or an analysis notes about ids or instructions, kept outside them.
 *
 * A table maps a key to a word. The key is an id, or the `serial` of an instruction that may have
 * no id. Opening and clearing a table take constant time, so doing that for each function is not
 * quadratic. Like scratch memory, a table is gone when the scratch arena is rewound past its
 * opening; a loop must rewind, close or clear its table, and not leave one open each time round. */
#ifndef SPVMEND_SIDE_TABLE_H
#define SPVMEND_SIDE_TABLE_H

#include "ir/ir.h"

typedef struct {
    uint32_t stamp, value;
} Note;

struct SideTable {
    Note *notes;
    uint32_t count; /* of the notes that were ever touched */
    uint32_t stamp; /* a note with another is from before the last clearing */
    uint32_t capacity, number;
    Arena *arena;
};

SideTable *open_table(Module *m);

/* Gives back the table, and any that were opened after it, without rewinding the scratch arena. */
static inline void close_table(Module *m, const SideTable *table)
{
    m->scratch.leases = table->number;
}

void clear_table(SideTable *table);

/* Empties a table that lasts as long as the module, and makes it first if `*table` is NULL. */
SideTable *renew_table(Module *m, SideTable **table);

void extend_table(SideTable *table, uint32_t key);

static inline bool is_noted(const SideTable *table, uint32_t key)
{
    return key < table->count && table->notes[key].stamp == table->stamp;
}

/* 0 if nothing is noted. */
static inline uint32_t noted(const SideTable *table, uint32_t key)
{
    return is_noted(table, key) ? table->notes[key].value : 0;
}

static inline void set_note(SideTable *table, uint32_t key, uint32_t value)
{
    if (key >= table->count)
        extend_table(table, key);
    table->notes[key] = (Note){table->stamp, value};
}

/* Adds to the note, which starts at 0, and returns the sum. */
static inline uint32_t add_to_note(SideTable *table, uint32_t key, uint32_t amount)
{
    uint32_t sum = noted(table, key) + amount;
    set_note(table, key, sum);
    return sum;
}

/* For a table that serves as a set: notes the key, and returns whether it is new. */
static inline bool note_once(SideTable *table, uint32_t key)
{
    if (is_noted(table, key))
        return false;
    set_note(table, key, 1);
    return true;
}

static inline void drop_note(SideTable *table, uint32_t key)
{
    if (key < table->count)
        table->notes[key].stamp = 0;
}

#endif
