/* --print-after and --print-function. The engine's steps run once for each function and round, so a
 * dump holds only the parts of the module that differ from their last dump. */
#include "driver/run.h"
#include "ir/print.h"

static void print_if_changed(Run *run, const char *step, Id function, const char *text)
{
    uint32_t hash = 1;
    for (const char *next = text; *next; next++)
        hash = hash_word(hash, (unsigned char)*next);
    if (map_get(&run->dumped, pair_key(1, function)) == hash)
        return;
    map_set(&run->arena, &run->dumped, pair_key(1, function), hash);
    log_text(run, arena_format(&run->module.scratch, "; after %s\n%s", step, text));
}

void dump_after(Run *run, const char *step)
{
    Module *m = &run->module;
    const char *wanted = run->options->dumped_step, *only = run->options->dumped_function;
    if (wanted ? strcmp(wanted, step) != 0 && strcmp(wanted, "all") != 0 : !only)
        return;
    ArenaMark mark = arena_mark(&m->scratch);
    if (!only)
        print_if_changed(run, step, 0, print_globals(m));
    for_each_function(m, fn)
        if (!only || strcmp(only, display_name(m, fn->header.id)) == 0)
            print_if_changed(run, step, fn->header.id, print_function(m, fn));
    arena_rewind(&m->scratch, mark);
}

void finish_dumps(Run *run)
{
    if ((run->options->dumped_step || run->options->dumped_function) && !run->dumped.count)
        report_warning(&run->module, NULL, "nothing-printed",
                       "no such step ran, or it met no such function; --time-report lists the "
                       "steps, and --print-after=all the functions");
}
