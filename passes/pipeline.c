/* Runs the passes that the user listed. */
#include "optimize/engine.h"

bool pipeline_legalizes(const Settings *settings, const PassCall *calls, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (calls[i].pass->features & FEATURE_LEGALIZE)
            return true;
    return settings->heap.native;
}

static ArenaMark begin_step(Module *m, const char *name)
{
    runtime_poll(m->runtime);
    if (m->observer.begin)
        m->observer.begin(m->observer.user, m, name);
    return arena_mark(&m->scratch);
}

static void end_step(Module *m, const char *name, ArenaMark mark, bool writable)
{
    stop_if_errors(m);
    arena_rewind(&m->scratch, mark);
    if (m->observer.end)
        m->observer.end(m->observer.user, m, name, writable);
}

void run_step(Module *m, const char *name, void (*step)(Module *m))
{
    ArenaMark mark = begin_step(m, name);
    step(m);
    end_step(m, name, mark, false);
}

void run_pipeline(Module *m, const PassCall *calls, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const Pass *pass = calls[i].pass;
        ArenaMark mark = begin_step(m, pass->flag);
        if (pass->run)
            pass->run(m);
        else
            pass->run_with(m, calls[i].value);
        end_step(m, pass->flag, mark, true);
    }
}
