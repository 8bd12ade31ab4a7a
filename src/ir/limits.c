/* The limits that both the reader and the writer hold a module to. */
#include "ir/binary.h"
#include "ir/cfg.h"
#include "ir/diagnostics.h"

void check_id_bound(Module *m, uint32_t bound)
{
    uint32_t limit = m->settings.max_id_bound ? m->settings.max_id_bound : LIMIT_ID_BOUND;
    if (bound > limit)
        fail(m, NULL, "id-bound-limit",
             "the id bound %u is past the limit of %u; --max-id-bound raises it", bound, limit);
}

void check_control_nesting(Module *m, Function *fn)
{
    analyze_cfg(m, fn);
    if (fn->nesting > LIMIT_CONTROL_NESTING)
        fail(m, &fn->header, "control-nesting-limit",
             "control flow nests %u deep, past the limit of %d; move part of it into a function "
             "that is not inlined",
             fn->nesting, LIMIT_CONTROL_NESTING);
}
