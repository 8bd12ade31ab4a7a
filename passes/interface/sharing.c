#include "interface/sharing.h"

Origins note_origins(Module *m)
{
    Origins origins = {0};
    Map firsts = {0};
    for_each_in(m->globals, inst) {
        if (!is_bound(m, inst))
            continue;
        uint64_t place = binding_key_of(m, inst->id);
        if (!map_get(&firsts, place))
            map_set(&m->scratch, &firsts, place, inst->id);
        map_set(&m->scratch, &origins.numbers, inst->id, map_get(&firsts, place));
    }
    return origins;
}

void inherit_origin(Module *m, Origins *origins, Id part, Id whole)
{
    map_set(&m->scratch, &origins->numbers, part, map_get(&origins->numbers, whole));
}

/* A block without an instance name is known by the name of its type. */
static const char *resource_name(Module *m, Id variable)
{
    const char *name = name_of(m, variable);
    Id type = without_arrays(m, variable_type(m, def(m, variable)));
    return display_name(m, name && !*name && name_of(m, type) ? type : variable);
}

/* One combined descriptor can serve both, and DXC lets them meet. */
static bool may_share(const Module *m, Id first, Id second)
{
    DescriptorKind a = bound_kind(m, def(m, first)), b = bound_kind(m, def(m, second));
    return m->settings.source.stands_in
           && ((a == DESCRIPTOR_SAMPLER && b == DESCRIPTOR_SAMPLED_IMAGE)
               || (b == DESCRIPTOR_SAMPLER && a == DESCRIPTOR_SAMPLED_IMAGE));
}

void refuse_new_sharing(Module *m, const Origins *origins, const char *cause, const char *remedy)
{
    if (m->settings.resolves_bindings_later)
        return;
    Map reported = {0};
    const Words *variables = variables_of_entry_points(m);
    for (uint32_t e = 0; e < m->entry_points.count; e++) {
        const EntryPoint *entry = &m->entry_points.items[e];
        Words used = variables[e];
        Map holders = {0}, partners = {0};
        for (uint32_t i = 0; i < used.count; i++) {
            Id id = used.items[i];
            if (!is_bound(m, def(m, id)))
                continue;
            uint64_t place = binding_key_of(m, id);
            Id holder = map_get(&holders, place);
            map_set(&m->scratch, &holders, place, id);
            /* A third resource at the binding must be compared with the other of the pair. */
            if (holder && may_share(m, holder, id)) {
                Id other = map_get(&partners, place);
                map_set(&m->scratch, &partners, place, holder);
                holder = other;
            }
            if (!holder || map_get(&origins->numbers, holder) == map_get(&origins->numbers, id)
                || map_get(&reported, place))
                continue;
            map_set(&m->scratch, &reported, place, true);
            report_error(m, def(m, id), "binding-taken",
                         "%s puts '%s' and '%s' on set %u, binding %u, and the entry point '%s' "
                         "uses both; %s, or add --resolve-binding-conflicts afterwards",
                         cause, resource_name(m, holder), resource_name(m, id),
                         decoration_value(m, id, SpvDecorationDescriptorSet, 0),
                         decoration_value(m, id, SpvDecorationBinding, 0), entry->name, remedy);
        }
    }
    stop_if_errors(m);
}
