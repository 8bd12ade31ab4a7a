#include "ir/step.h"

#include "ir/diagnostics.h"

void observe_begin(Module *m, const char *name)
{
    if (m->observer.begin)
        m->observer.begin(m->observer.user, m, name);
}

static void tell_end(Module *m, const char *name, bool writable)
{
    if (m->observer.end)
        m->observer.end(m->observer.user, m, name, writable);
}

void observe_end(Module *m, const char *name)
{
    tell_end(m, name, false);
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
    tell_end(m, name, writable);
}

void run_step(Module *m, const char *name, void (*step)(Module *m))
{
    ArenaMark mark = begin_step(m, name);
    step(m);
    end_step(m, name, mark, false);
}
