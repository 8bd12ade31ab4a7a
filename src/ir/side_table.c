#include "ir/side_table.h"

/* No step needs nearly so many at once, so more mean that a loop opens them without rewinding. */
enum { MOST_OPEN_TABLES = 64 };

/* Notes are zeroed this many at a time, since memory that is never touched costs nothing. */
enum { NOTES_PER_STEP = 512 };

SideTable *renew_table(Module *m, SideTable **table)
{
    if (!*table) {
        *table = arena_new(&m->arena, SideTable);
        (*table)->arena.runtime = m->runtime;
    }
    clear_table(*table);
    if (!(*table)->count)
        (*table)->capacity = (size_t)m->bound + NOTES_PER_STEP;
    return *table;
}

SideTable *open_table(Module *m)
{
    uint32_t number = m->scratch.leases++;
    if (number == MOST_OPEN_TABLES)
        runtime_fail(m->runtime, FAILURE_INTERNAL, "internal-error",
                     "too many side tables are open");
    if (number == m->side_tables.count)
        vec_push(&m->arena, m->side_tables, NULL);
    SideTable *table = renew_table(m, &m->side_tables.items[number]);
    table->number = number;
    return table;
}

void destroy_tables(Module *m)
{
    for (uint32_t n = 0; n < m->side_tables.count; n++)
        if (m->side_tables.items[n])
            arena_destroy(&m->side_tables.items[n]->arena);
    if (m->copies)
        arena_destroy(&m->copies->arena);
}

void clear_table(SideTable *table)
{
    if (++table->stamp)
        return;
    table->stamp = 1;
    if (table->count)
        memset(table->notes, 0, table->count * sizeof(Note));
}

void extend_table(SideTable *table, uint32_t key)
{
    size_t count = (size_t)key + NOTES_PER_STEP;
    if (!table->notes || count > table->capacity) {
        size_t capacity = count > table->capacity ? count + count / 2 : table->capacity;
        Arena larger = {.runtime = table->arena.runtime};
        Note *notes = arena_take(&larger, capacity * sizeof(Note));
        table->notes =
            table->notes ? memcpy(notes, table->notes, table->count * sizeof(Note)) : notes;
        table->capacity = capacity;
        arena_destroy(&table->arena);
        table->arena = larger;
    }
    memset(table->notes + table->count, 0, (count - table->count) * sizeof(Note));
    table->count = count;
}
