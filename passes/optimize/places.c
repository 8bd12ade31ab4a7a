#include "optimize/places.h"

static Place *add_place(Places *p, Id type)
{
    Place *place = arena_new(&p->m->scratch, Place);
    place->type = type;
    place->root = place;
    return place;
}

Place *child_place(Places *p, Place *parent, uint32_t index)
{
    /* A short list is searched. A long one is found through the map, by the parent's number. */
    enum { SHORT_LIST = 16 };
    bool is_long = element_count(p->m, parent->type) > SHORT_LIST;
    if (is_long && !parent->number) {
        vec_push(&p->m->scratch, p->places, parent);
        parent->number = p->places.count;
    }
    uint32_t number = is_long ? map_get(&p->children, pair_key(parent->number, index)) : 0;
    if (number)
        return p->places.items[number - 1];
    for (Place *child = parent->first_child; child && !is_long; child = child->sibling)
        if (child->index == index)
            return child;

    Place *child = add_place(p, element_type(p->m, parent->type, index));
    child->index = index;
    child->root = parent->root;
    child->parent = parent;
    child->sibling = parent->first_child;
    parent->first_child = child;
    parent->child_count++;
    for (Place *holder = parent; holder; holder = holder->parent)
        holder->part_count++;
    if (is_long) {
        vec_push(&p->m->scratch, p->places, child);
        map_set(&p->m->scratch, &p->children, pair_key(parent->number, index), p->places.count);
    }
    return child;
}

static void add_address(Places *p, Inst *pointer, Address address)
{
    set_note(p->positions, pointer->id, p->addresses.count);
    vec_push(&p->m->scratch, p->addresses, address);
    vec_push(&p->m->scratch, p->accesses, pointer);
}

static void note_variable(Places *p, Inst *variable)
{
    Place *root = add_place(p, pointee_type(p->m, variable->type));
    root->variable = variable;
    root->in_memory = !root->type || !decorations_allow(p->m, variable->id, REWRITE_PROMOTE);
    root->store_block = initializer_of(p->m, variable) ? variable->block : NULL;
    add_address(p, variable, (Address){.place = root});
}

static void note_chain(Places *p, Inst *chain, Address base)
{
    Module *m = p->m;
    Address address = {.place = base.place};
    base.place->in_memory |= !decorations_allow(m, chain->id, REWRITE_PROMOTE);
    append_words(&m->scratch, &address.rest, base.rest.items, base.rest.count);
    for (uint32_t i = AT_AccessChain_Indexes; i < chain->count; i++) {
        Place *place = address.place;
        uint32_t index = 0;
        bool is_fixed = constant_index(m, arg(m, chain, i), &index);
        bool in_range = is_fixed && index < element_count(m, place->type);
        bool is_vector = op_of(m, place->type) == SpvOpTypeVector;
        if (in_range && !is_vector && !address.rest.count) {
            address.place = child_place(p, place, index);
            continue;
        }
        place->in_memory |= !is_vector || address.rest.count || (is_fixed && !in_range);
        vec_push(&m->scratch, address.rest, chain->args[i]);
    }
    add_address(p, chain, address);
}

static void note_escape(const Places *p, Id pointer)
{
    const Address *address = address_of(p, pointer);
    if (!address)
        return;
    /* With physical addresses, a pointer to one member leads to the others. */
    bool is_logical = holds_opaque(p->m, type_of(p->m, pointer));
    (is_logical ? address->place : address->place->root)->in_memory = true;
}

static void note_access(Places *p, Inst *inst, const Address *address)
{
    Module *m = p->m;
    Place *place = address->place, *root = place->root;
    bool is_store = inst->op == SpvOpStore;
    Id type = is_store ? type_of(m, stored_value(m, inst)) : inst->type;
    Id expected = address->rest.count ? component_type(m, place->type) : place->type;
    if (!is_same_type(m, type, expected) || !operands_allow(inst, REWRITE_PROMOTE)
        || !decorations_allow(m, inst->id, REWRITE_PROMOTE))
        place->in_memory = true;

    place->whole_accesses++;

    /* What the first store leaves out may come round a loop from a later one. */
    if (is_store && !root->store_block) {
        root->store_block = inst->block;
        root->has_undominated_load |= (place != root || address->rest.count) && inst->block->prev;
    }
    if (is_store)
        root->has_many_store_blocks |= root->store_block != inst->block;
    else
        root->has_undominated_load |=
            !root->store_block || !dominates(root->store_block, inst->block);
    vec_push(&m->scratch, p->accesses, inst);
}

static void note_inst(Places *p, Inst *inst);

/* A plain copy that touches a variable becomes a load and a store. */
static void split_copy(Places *p, Inst *copy)
{
    Module *m = p->m;
    bool touches = address_of(p, copy_target(m, copy)) || address_of(p, copy_source(m, copy));
    if (copy->count == AT_CopyMemory_MemoryAccess && touches
        && target_type(m, copy_source(m, copy)))
        note_inst(p, expand_copy_memory(m, copy));
}

static void note_inst(Places *p, Inst *inst)
{
    Module *m = p->m;
    if (is_debug(inst)) {
        if (is_debug_record(inst, DEBUG_DECLARE) && address_of(p, arg(m, inst, RECORD_VALUE)))
            vec_push(&m->scratch, p->accesses, inst);
        return;
    }
    if (inst->op == SpvOpCopyMemory)
        split_copy(p, inst);
    bool is_access = inst->op == SpvOpLoad || inst->op == SpvOpStore;
    bool derives = is_access_chain(inst) || inst->op == SpvOpCopyObject;
    /* All four have their pointer first, and any pointer after that escapes. */
    const Address *address = is_access || derives ? address_of(p, accessed_pointer(m, inst)) : NULL;
    if (address && is_access)
        note_access(p, inst, address);
    else if (address)
        note_chain(p, inst, *address);
    for (uint32_t i = is_access || derives; i < inst->count; i++)
        if (is_id_arg(inst, i))
            note_escape(p, arg(m, inst, i));
    if (inst->op == SpvOpVariable)
        note_variable(p, inst);
}

Places find_places(Module *m, Function *fn)
{
    Places p = {.m = m, .positions = open_table(m)};
    BlockVec blocks = dominator_order(m, fn);
    InstVec pointer_phis = {0};
    for (uint32_t n = 0; n < blocks.count; n++)
        for_each_inst(blocks.items[n], inst) {
            if (is_arithmetic(inst))
                continue;
            if (inst->op != SpvOpPhi)
                note_inst(&p, inst);
            else if (is_pointer_type(m, inst->type))
                vec_push(&m->scratch, pointer_phis, inst);
        }

    /* A phi may name a chain that comes after it. */
    for (uint32_t n = 0; n < pointer_phis.count; n++)
        for_each_phi_entry(pointer_phis.items[n], at)
            note_escape(&p, arg(m, pointer_phis.items[n], at));
    return p;
}
