/* DXC keeps a buffer variable's counter in a Private variable of its own, `counter.var.NAME`, and
 * does not copy it back from an `out` or `inout` parameter. The caller would go on with the new
 * buffer and the old counter. Only the names connect the two, so they decide what to do: copy
 * the counter back where they leave no doubt, and otherwise mark the caller's as lost. */
#include "legalize/handles.h"
#include "legalize/legalize.h"
#include "optimize/pointers.h"
#include "optimize/steps.h"

static const char prefix[] = "counter.var.";

typedef struct {
    Module *m;
    Map assigned; /* the parameters through which a function may assign a buffer */
} Counters;

static bool is_counter_variable(const Module *m, const Inst *inst)
{
    const char *name = inst->op == SpvOpVariable ? name_of(m, inst->id) : NULL;
    return name && inst->args[0] == SpvStorageClassPrivate
           && strncmp(name, prefix, sizeof prefix - 1) == 0;
}

/* What follows the owner's name: nothing, or the path to a member such as ".1.0". NULL if the
 * counter has another owner. */
static const char *path_within(const Module *m, Id counter, const char *owner)
{
    const char *name = name_of(m, counter) + sizeof prefix - 1;
    size_t length = strlen(owner);
    bool matches = strncmp(name, owner, length) == 0 && (!name[length] || name[length] == '.');
    return matches ? name + length : NULL;
}

static Words counters_of(Module *m, const Function *fn, const char *owner)
{
    Words found = {0};
    for_each_block(fn, block)
        for_each_inst(block, inst) {
            const Inst *target =
                inst->op == SpvOpLoad || inst->op == SpvOpStore ? arg_def(m, inst, 0) : NULL;
            if (target && is_counter_variable(m, target) && path_within(m, target->id, owner)
                && !contains_word(found.items, found.count, target->id))
                vec_push(&m->scratch, found, target->id);
        }
    return found;
}

/* The one counter among them that has the path, or 0. */
static Id only_with_path(const Module *m, Words counters, const char *owner, const char *path)
{
    Id found = 0;
    for (uint32_t i = 0; i < counters.count; i++)
        if (strcmp(path_within(m, counters.items[i], owner), path) == 0) {
            if (found)
                return 0;
            found = counters.items[i];
        }
    return found;
}

static const char *owner_name(Module *m, const Function *fn, const Inst *variable)
{
    const char *name = name_of(m, variable->id), *method = name_of(m, fn->header.id);
    if (!name || strcmp(name, "param.this") != 0 || !method)
        return name;
    return arena_format(&m->scratch, "%s.this",
                        strrchr(method, '.') ? strrchr(method, '.') + 1 : method);
}

/* The member indices that lead from the variable to the argument, as DXC spells them. */
static const char *path_of(Module *m, Id pointer)
{
    const char *path = "";
    Derivation derivation = derivation_of(m, pointer);
    for (uint32_t n = 0; n < derivation.steps.count; n++)
        for (uint32_t i = 1; i < derivation.steps.items[n]->count; i++) {
            uint32_t index = 0;
            if (!constant_index(m, arg(m, derivation.steps.items[n], i), &index))
                return path;
            path = arena_format(&m->scratch, "%s.%u", path, index);
        }
    return path;
}

/* Whether DXC's own copy back comes right after the call, as it does for `this`. */
static bool is_copied_back(const Module *m, const Inst *call, Id counter)
{
    for (const Inst *inst = call->next; inst->op == SpvOpLoad || inst->op == SpvOpStore;
         inst = inst->next)
        if (inst->op == SpvOpStore && arg(m, inst, 0) == counter)
            return true;
    return false;
}

static void copy_back(Module *m, Inst *call, const Function *callee, uint32_t param)
{
    const Function *caller = call->block->function;
    const char *variable = owner_name(m, caller, root_of(m, arg(m, call, param + 1)));
    const char *inner_name = owner_name(m, callee, callee->params.items[param]);
    if (!variable || !inner_name)
        return;
    const char *outer_name =
        arena_format(&m->scratch, "%s%s", variable, path_of(m, call->args[param + 1]));
    Words outer = counters_of(m, caller, outer_name), inner = counters_of(m, callee, inner_name);
    Builder b = builder_after(m, call);
    for (uint32_t i = 0; i < outer.count; i++) {
        const char *path = path_within(m, outer.items[i], outer_name);
        Id target = outer.items[i], source = only_with_path(m, inner, inner_name, path);
        if (is_copied_back(m, call, target))
            continue;
        bool is_certain = source && type_of(m, source) == type_of(m, target)
                          && only_with_path(m, outer, outer_name, path);
        Id type = pointee_type(m, type_of(m, target));
        build_store(&b, target, is_certain ? build_load(&b, source) : build_lost(&b, type));
    }
}

static void note_assignment(Counters *c, Id pointer)
{
    const Inst *root = root_of(c->m, pointer);
    if (root->op == SpvOpFunctionParameter)
        map_set(&c->m->scratch, &c->assigned, root->id, true);
}

static void repair_inst(Counters *c, Inst *inst)
{
    Module *m = c->m;
    if (inst->op == SpvOpStore && holds_opaque(m, type_of(m, arg(m, inst, 1))))
        note_assignment(c, arg(m, inst, 0));
    if (inst->op != SpvOpFunctionCall || !c->assigned.count)
        return;
    const Function *callee = function_of(m, arg(m, inst, 0));
    for (uint32_t i = 0; i < callee->params.count; i++)
        if (map_get(&c->assigned, callee->params.items[i]->id)) {
            note_assignment(c, arg(m, inst, i + 1));
            copy_back(m, inst, callee, i);
        }
}

void repair_counters(Module *m)
{
    const Inst *counter = m->globals.first;
    while (counter && !is_counter_variable(m, counter))
        counter = counter->next;
    if (!counter)
        return;
    Counters c = {.m = m};
    FunctionVec roots = root_functions(m);
    FunctionVec order = functions_reached_from(m, roots.items, roots.count);
    for (uint32_t n = 0; n < order.count; n++)
        for (Block *block = order.items[n]->frozen ? NULL : order.items[n]->first; block;
             block = block->next)
            for_each_inst(block, inst)
                repair_inst(&c, inst);
}
