#include "attempt.h"

#include "ir/binary.h"

/* It has a runtime of its own, so that a failure ends only the attempt, and silently. */
typedef struct {
    Runtime runtime;
    Module module;
    Arena arena;
    Listing listing;
    Attempt attempt;
    Words result;
} Sandbox;

static void ignore(void *user, const Diagnostic *diagnostic)
{
    (void)user;
    (void)diagnostic;
}

static void find_sites(Sandbox *box, const Plan *plan)
{
    Attempt *a = &box->attempt;
    *a = (Attempt){.m = &box->module,
                   .arena = &box->arena,
                   .only_function = plan->only_function,
                   .keeps_names = plan->keeps_names,
                   .keeps_interface = plan->keeps_interface};
    if (plan->edit->traits & EDIT_LISTING) {
        box->listing = read_listing(a->arena, plan->module);
        a->listing = &box->listing;
    } else {
        read_module(a->m, plan->module.items, plan->module.count);
        a->first_new_id = a->m->bound;
        find_nullable_types(a);
    }
    plan->edit->find(a);
}

static Words edit_sites(Attempt *a, const Plan *plan, Words sites)
{
    bool sweeps = !a->listing && !plan->keeps_orphans && !plan->only_function;
    const bool *was_live = sweeps ? find_live_ids(a, true) : NULL;
    const bool *was_set = a->listing ? NULL : find_set_variables(a);
    for (uint32_t i = 0; i < sites.count; i++)
        plan->edit->apply(a, a->sites.items[sites.items[i]]);
    if (plan->edit->finish)
        plan->edit->finish(a);
    if (a->listing)
        return write_listing(a->listing);

    do
        mend_uses(a);
    while (remove_unset_loads(a, was_set));
    if (sweeps)
        sweep_orphans(a, was_live);
    return write_module(a->m, a->arena);
}

/* Without `sites`, it only finds them. */
static void run_in(Sandbox *box, const Runtime *host, const Plan *plan, Words sites)
{
    box->runtime =
        (Runtime){.allocate = host->allocate, .release = host->release, .report = ignore};
    box->arena.runtime = &box->runtime;
    if (setjmp(box->runtime.escape)) {
        box->attempt.sites.count = 0;
        return;
    }
    module_init(&box->module, &box->runtime, &(Settings){0});
    find_sites(box, plan);
    if (sites.count && vec_last(sites) < box->attempt.sites.count)
        box->result = edit_sites(&box->attempt, plan, sites);
}

static void close_sandbox(Sandbox *box)
{
    module_destroy(&box->module);
    arena_destroy(&box->arena);
}

Keys list_sites(Arena *arena, const Plan *plan)
{
    Sandbox box = {0};
    run_in(&box, arena->runtime, plan, (Words){0});
    Keys keys = {0};
    for (uint32_t i = 0; i < box.attempt.sites.count; i++)
        vec_push(arena, keys, box.attempt.sites.items[i].key);
    close_sandbox(&box);
    return keys;
}

Words apply_edit(Arena *arena, const Plan *plan, Words sites)
{
    Sandbox box = {0};
    run_in(&box, arena->runtime, plan, sites);
    Words result = {0};
    if (box.result.count)
        append_words(arena, &result, box.result.items, box.result.count);
    close_sandbox(&box);
    return result;
}
