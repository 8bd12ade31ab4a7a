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
    size_t count;   /* of the notes that were ever touched */
    uint32_t stamp; /* a note with another is from before the last clearing */
    uint32_t number;
    size_t capacity;
    Arena arena; /* holds only the notes, so that it can give back those that it outgrows */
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

/* For module_destroy. */
void destroy_tables(Module *m);

void extend_table(SideTable *table, uint32_t key);

static HOT_INLINE bool is_noted(const SideTable *table, uint32_t key)
{
    return key < table->count && table->notes[key].stamp == table->stamp;
}

/* 0 if nothing is noted. */
static HOT_INLINE uint32_t noted(const SideTable *table, uint32_t key)
{
    return is_noted(table, key) ? table->notes[key].value : 0;
}

static HOT_INLINE Note *place_of_note(SideTable *table, uint32_t key)
{
    if (key >= table->count)
        extend_table(table, key);
    return &table->notes[key];
}

/* Returns what was noted before. */
static HOT_INLINE uint32_t set_note(SideTable *table, uint32_t key, uint32_t value)
{
    Note *note = place_of_note(table, key);
    uint32_t before = note->stamp == table->stamp ? note->value : 0;
    *note = (Note){table->stamp, value};
    return before;
}

/* Adds to the note, which starts at 0, and returns the sum. */
static HOT_INLINE uint32_t add_to_note(SideTable *table, uint32_t key, uint32_t amount)
{
    Note *note = place_of_note(table, key);
    uint32_t sum = note->stamp == table->stamp ? note->value + amount : amount;
    *note = (Note){table->stamp, sum};
    return sum;
}

/* For a table that serves as a set: notes the key, and returns whether it is new. */
static HOT_INLINE bool note_once(SideTable *table, uint32_t key)
{
    Note *note = place_of_note(table, key);
    if (note->stamp == table->stamp)
        return false;
    *note = (Note){table->stamp, 1};
    return true;
}

static inline void drop_note(SideTable *table, uint32_t key)
{
    if (key < table->count)
        table->notes[key].stamp = 0;
}

#endif
