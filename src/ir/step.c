#include "ir/step.h"

#include "ir/diagnostics.h"

void observe_begin(Module *m, const char *name)
{
    if (m->observer.begin)
        m->observer.begin(m->observer.user, m, name);
}

void observe_end(Module *m, Function *only, const char *name)
{
    if (m->observer.end)
        m->observer.end(m->observer.user, m, only, name, false);
}

ArenaMark begin_step(Module *m, const char *name)
{
    runtime_poll(m->runtime);
    observe_begin(m, name);
    return arena_mark(&m->scratch);
}

void end_step(Module *m, const char *name, ArenaMark mark, bool writable)
{
    stop_if_errors(m);
    arena_rewind(&m->scratch, mark);
    if (m->observer.end)
        m->observer.end(m->observer.user, m, NULL, name, writable);
}

void run_step(Module *m, const char *name, void (*step)(Module *m))
{
    ArenaMark mark = begin_step(m, name);
    step(m);
    end_step(m, name, mark, false);
}
