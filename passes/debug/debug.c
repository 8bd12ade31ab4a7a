/* The last step of a run, which makes the debug records valid and true again. */
#include "debug/debug.h"

#include "debug/records.h"

void mend_debug_info(Module *m)
{
    if (!def(m, m->debug_set))
        return;
    mend_declarations(m);
    mend_positions(m);
    Map listings = count_listings(m);
    for_each_editable_function(m, fn) {
        ArenaMark mark = arena_mark(&m->scratch);
        redeclare_stored_parts(m, fn);
        mend_function_records(m, fn, &listings);
        arena_rewind(&m->scratch, mark);
    }
    prune_debug_values(m);
}
