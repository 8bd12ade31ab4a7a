/* Renumbers descriptor sets and bindings.
 *
 *     OpDecorate %a DescriptorSet 0    =>    OpDecorate %a DescriptorSet 3 --switch-descriptorset
 *     OpDecorate %b Binding 1          =>    OpDecorate %b Binding 2          if %a has 1 too */
#include "interface/sharing.h"
#include "ir/listing.h"

#include <stdlib.h>

static bool parse_set_pair(const char *text, uint32_t sets[2])
{
    return parse_number_pair(&text, 10, sets) && !*text;
}

const char *check_set_pair(const char *sets)
{
    uint32_t pair[2];
    return parse_set_pair(sets, pair) ? NULL : "expected two set numbers, such as 0:3";
}

static const char *list_sets(Module *m)
{
    BoundVariables bound = find_bound_variables(m);
    Listing sets = {0};
    for (uint32_t i = 0; i < bound.count; i++)
        if (i == 0 || bound.items[i].set != bound.items[i - 1].set)
            add_to_listing(m, &sets, "%u", bound.items[i].set);
    return listing_text(m, &sets);
}

void switch_descriptor_set(Module *m, const char *sets)
{
    uint32_t pair[2];
    if (!parse_set_pair(sets, pair))
        return;

    Origins origins = note_origins(m);
    bool moved = false;
    for_each_in(m->globals, inst) {
        if (is_variable(inst) && has_decoration(m, inst->id, SpvDecorationDescriptorSet)
            && decoration_value(m, inst->id, SpvDecorationDescriptorSet, 0) == pair[0]) {
            decorate_with(m, inst->id, SpvDecorationDescriptorSet, pair[1]);
            moved = true;
        }
    }
    if (moved)
        refuse_new_sharing(m, &origins, "--switch-descriptorset", "choose a set that is free");
    else
        report_warning(m, NULL, "no-such-set",
                       "--switch-descriptorset names set %u, which the module does not have; its "
                       "sets are: %s; its bindings are: %s",
                       pair[0], list_sets(m), list_bindings(m));
}

/* One entry point's use of one variable. The fields are in the order of their weight. */
enum { USE_SET, USE_BINDING, USE_IS_SAMPLER, USE_VARIABLE, USE_ENTRY, USE_FIELDS };

typedef struct {
    uint32_t field[USE_FIELDS];
} Use;

typedef Vec(Use) UseVec;

static int compare_uses(const void *a, const void *b)
{
    const uint32_t *x = ((const Use *)a)->field, *y = ((const Use *)b)->field;
    for (int i = 0; i < USE_FIELDS; i++)
        if (x[i] != y[i])
            return x[i] < y[i] ? -1 : 1;
    return 0;
}

static UseVec find_uses(Module *m)
{
    UseVec uses = {0};
    const Words *variables = variables_of_entry_points(m);
    for (uint32_t e = 0; e < m->entry_points.count; e++) {
        Words used = variables[e];
        for (uint32_t i = 0; i < used.count; i++) {
            Id id = used.items[i];
            const Inst *variable = def(m, id);
            if (!is_bound(m, variable))
                continue;
            Use use = {{decoration_value(m, id, SpvDecorationDescriptorSet, 0),
                        decoration_value(m, id, SpvDecorationBinding, 0),
                        bound_kind(m, variable) == DESCRIPTOR_SAMPLER, id, e}};
            vec_push(&m->scratch, uses, use);
        }
    }
    return uses;
}

/* Only variables of one entry point can conflict. All entry points agree on the order of their
 * variables, so one walk in that order gives each the lowest binding above those before it. */
void resolve_binding_conflicts(Module *m)
{
    UseVec uses = find_uses(m);
    if (!uses.count)
        return;
    qsort(uses.items, uses.count, sizeof *uses.items, compare_uses);

    const Use **previous = arena_array(&m->scratch, const Use *, m->entry_points.count);
    for (uint32_t first = 0, end; first < uses.count; first = end) {
        const uint32_t *variable = uses.items[first].field;
        uint64_t binding = variable[USE_BINDING];
        for (end = first;
             end < uses.count && uses.items[end].field[USE_VARIABLE] == variable[USE_VARIABLE];
             end++) {
            const Use *before = previous[uses.items[end].field[USE_ENTRY]];
            if (before && before->field[USE_SET] == variable[USE_SET]
                && before->field[USE_BINDING] >= binding)
                binding = (uint64_t)before->field[USE_BINDING] + 1;
        }
        if (binding > UINT32_MAX)
            fail(m, NULL, "interface-too-large", "no binding is left for '%s'; use lower ones",
                 display_name(m, variable[USE_VARIABLE]));

        decorate_with(m, variable[USE_VARIABLE], SpvDecorationBinding, (uint32_t)binding);
        for (uint32_t i = first; i < end; i++) {
            uses.items[i].field[USE_BINDING] = (uint32_t)binding;
            previous[uses.items[i].field[USE_ENTRY]] = &uses.items[i];
        }
    }
}
