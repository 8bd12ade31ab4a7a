/* Fills a local array with one store where the code copies inputs or outputs into it part by part,
 * as DXC does for an OutputPatch:
 *
 *     copy[0].place = place[0];                parts[0].place = place[0];
 *     copy[1].place = place[1];                parts[1].place = place[1];
 *     point = copy[i];                         copy = parts;
 *                                              point = copy[i];
 *
 * Promotion then makes a value of `parts`, in which gathered_arrays.c finds the originals. */
#include "optimize/steps.h"

typedef struct {
    Inst *variable;
    InstVec stores;
    bool copies_interface;
    bool is_read; /* since its first store */
    bool is_refused;
} Filling;

typedef struct {
    Module *m;
    SideTable *positions; /* by variable, the place of its filling */
    Vec(Filling) fillings;
} Survey;

static bool is_candidate(const Module *m, const Inst *variable)
{
    return variable->op == SpvOpVariable && !initializer_of(m, variable)
           && op_of(m, variable_type(m, variable)) == SpvOpTypeArray
           && decorations_allow(m, variable->id, REWRITE_PROMOTE);
}

static bool is_fixed_part(const Module *m, const Inst *chain, const Inst *variable)
{
    return is_fixed_chain(m, chain) && chain->count > AT_AccessChain_Indexes
           && chain_base(m, chain) == variable->id;
}

static bool is_interface_load(const Module *m, const Inst *value)
{
    return value->op == SpvOpLoad
           && memory_kind(storage_class(m, type_of(m, accessed_pointer(m, value))))
                  == MEMORY_INTERFACE;
}

/* All stores must run together with no read between them, and write the same parts each time. */
static void note_store(Module *m, Filling *f, Inst *store)
{
    f->is_refused |= f->is_read || (f->stores.count && vec_last(f->stores)->block != store->block)
                     || !is_fixed_part(m, accessed_pointer_def(m, store), f->variable)
                     || !is_plain_access(m, store);
    f->copies_interface |= is_interface_load(m, stored_value_def(m, store));
    vec_push(&m->scratch, f->stores, store);
}

static void note_uses(Survey *s, Inst *inst)
{
    Module *m = s->m;
    for_each_id_arg(inst, i) {
        Id operand = arg(m, inst, i);
        const Inst *root = is_pointer_type(m, type_of(m, operand)) ? root_of(m, operand) : NULL;
        if (!root || !is_noted(s->positions, root->id))
            continue;
        Filling *f = &s->fillings.items[noted(s->positions, root->id)];
        if (inst->op == SpvOpStore && i == AT_Store_Pointer)
            note_store(m, f, inst);
        else if (inst->op == SpvOpLoad)
            f->is_read |= f->stores.count > 0;
        else
            f->is_refused = true;
    }
}

static bool is_worth_joining(const Module *m, const Filling *f)
{
    return !f->is_refused && f->copies_interface
           && f->stores.count >= element_count(m, variable_type(m, f->variable));
}

static void join(Module *m, Function *fn, const Filling *f)
{
    Id parts = add_local_variable(m, fn, variable_type(m, f->variable))->id;
    for (uint32_t n = 0; n < f->stores.count; n++) {
        Inst *store = f->stores.items[n];
        const Inst *chain = accessed_pointer_def(m, store);
        Builder b = builder_before(m, store);
        set_arg(m, store, AT_Store_Pointer,
                build_chain(&b, parts, ARGS_FROM(chain, AT_AccessChain_Indexes)));
    }
    Builder b = builder_after(m, vec_last(f->stores));
    build_store(&b, f->variable->id, build_load(&b, parts));
}

bool join_element_stores(Module *m, Function *fn)
{
    Survey s = {.m = m, .positions = open_table(m)};
    for (Inst *inst = fn->first->code.first; is_variable(inst); inst = inst->next) {
        if (!is_candidate(m, inst))
            continue;
        set_note(s.positions, inst->id, s.fillings.count);
        vec_push(&m->scratch, s.fillings, (Filling){.variable = inst});
    }
    if (s.fillings.count)
        for_each_inst_of(fn, inst)
            if (!is_arithmetic(inst) && !is_access_chain(inst) && !is_debug(inst))
                note_uses(&s, inst);
    close_table(m, s.positions);
    bool changed = false;
    for (uint32_t n = 0; n < s.fillings.count; n++)
        if (is_worth_joining(m, &s.fillings.items[n]) && allow_rewrite(m)) {
            join(m, fn, &s.fillings.items[n]);
            changed = true;
        }
    return changed;
}
