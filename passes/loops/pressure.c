/* Register pressure, with each value live from its definition to its last use in block order. */
#include "loops/form.h"

typedef struct {
    Module *m;
    const Loop *loop;
    SideTable *seen; /* by id */
    uint32_t live;
    uint32_t throughout; /* values from before the loop, which stay live all the way round */
} Pressure;

/* The walk runs backwards, so a value's first sighting is its last use. */
static void note_use(Pressure *p, Id id)
{
    Inst *value = def(p->m, id);
    if (!value || !value->type || is_global(value) || is_variable(value) || !note_once(p->seen, id))
        return;
    *(defined_in(p->m, p->loop->header, id) ? &p->live : &p->throughout) += 1;
}

uint32_t register_pressure(Module *m, const Loop *loop)
{
    Pressure p = {m, loop, open_table(m), 0, 0};
    for_each_phi(loop->header, phi)
        note_use(&p, phi_value(m, phi, loop->latch));
    uint32_t most = p.live;
    for (uint32_t n = loop->blocks.count; --n;) {
        for (Inst *inst = loop->blocks.items[n]->code.last; inst; inst = inst->prev) {
            if (is_debug(inst))
                continue;
            p.live -= inst->id && !note_once(p.seen, inst->id);
            for_each_id_arg(inst, i)
                note_use(&p, arg(m, inst, i));
            most = p.live > most ? p.live : most;
        }
    }
    return most + p.throughout;
}
