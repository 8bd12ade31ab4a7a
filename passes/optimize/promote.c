/* Turns local variables into values: scalar replacement and SSA in one rewrite.
 *
 *     %p = OpAccessChain %ptr_float %v %uint_1
 *     OpStore %p %x                               =>    %z = OpFAdd %float %x %x
 *     %y = OpLoad %float %p
 *     %z = OpFAdd %float %y %y
 *
 * Each variable is split along the paths that its code takes, and no further: an aggregate that
 * is only copied stays one value. A part that is indexed at run time or escapes gets a variable
 * of its own, and the parts around it are promoted all the same. */
#include "debug/debug.h"
#include "optimize/places.h"
#include "optimize/steps.h"

/* A phi of a whole aggregate hides its members from folding, so small ones are split outright. */
enum { MOST_EAGER_PARTS = 96 };

typedef struct {
    Module *m;
    uint32_t split_limit;
    Places places;
    Ssa ssa;
    InstVec dead_pointers;
} Promotion;

static bool needs_phis(const Place *root)
{
    return root->has_many_store_blocks || root->has_undominated_load;
}

/* Stops counting once past the limit. */
static uint32_t count_parts(const Module *m, Id type)
{
    if (!is_aggregate_type(m, type))
        return 1;
    uint32_t total = 1, count = element_count(m, type);
    for (uint32_t i = 0; i < count && total <= MOST_EAGER_PARTS; i++)
        total += count_parts(m, element_type(m, type, i));
    return total;
}

/* Whether to give the place a child for every part, and not just for those that the code names. */
static bool should_fill(const Module *m, const Place *place)
{
    if (place->child_count && element_count(m, place->type) <= place->child_count * 2 + 4)
        return true;
    return is_aggregate_type(m, place->type)
           && (place->root->has_many_store_blocks || holds_opaque(m, place->type))
           && count_parts(m, place->type) <= MOST_EAGER_PARTS;
}

/* Each load or store of the whole spells out every part, which is quadratic if both are many. Such
 * a place stays in memory, and is looked at again once its loads have been narrowed. */
static bool is_too_costly(const Place *place)
{
    enum { MANY_PARTS = 128, MANY_ACCESSES = 16 };
    return place->part_count > MANY_PARTS && place->whole_accesses > MANY_ACCESSES;
}

static void give_memory(Promotion *p, Place *place)
{
    Module *m = p->m;
    Id original = place->root->variable->id;
    place->in_memory = true;
    if (place == place->root)
        return;
    place->memory = add_local_variable(m, p->ssa.fn, place->type)->id;
    set_name(m, place->memory, name_of(m, original));
    if (has_decoration(m, original, SpvDecorationRelaxedPrecision))
        decorate(m, place->memory, SpvDecorationRelaxedPrecision);
}

/* Decides for the place and all below it whether it stays in memory, is one value, or is split. */
static void choose_shape(Promotion *p, Place *place)
{
    Module *m = p->m;
    uint32_t count = element_count(m, place->type);
    place->in_memory |= place->child_count && p->split_limit && count > p->split_limit;
    place->in_memory |= is_too_costly(place);
    if (!place->in_memory && should_fill(m, place))
        for (uint32_t i = 0; i < count; i++)
            child_place(&p->places, place, i);
    bool is_covered = count && place->child_count == count;
    if (place->in_memory
        || (!is_covered && holds_opaque(m, place->type) && needs_phis(place->root))) {
        give_memory(p, place);
        return;
    }
    for (Place *child = place->first_child; child; child = child->sibling)
        choose_shape(p, child);
    if (is_covered)
        return;
    place->value = arena_new(&m->scratch, SsaVariable);
    place->value->type = place->type;
    place->value->owner = place;
    place->value->scope = place->root->has_undominated_load ? NULL : place->root->store_block;
    if (has_decoration(m, place->root->variable->id, SpvDecorationRelaxedPrecision)) {
        Decoration relaxed = {.member = NO_MEMBER, .kind = SpvDecorationRelaxedPrecision};
        place->value->decorations = intern_decorations(m, &relaxed, 1);
    }
}

/* The outermost place around `place` that stays in memory, or NULL. */
static Place *memory_around(Place *place)
{
    Place *found = NULL;
    for (; place; place = place->parent)
        found = place->in_memory ? place : found;
    return found;
}

/* The indices that lead from `ancestor` down to `place`. */
static Words path_between(Module *m, const Place *ancestor, const Place *place)
{
    Words path = {0};
    for (const Place *step = place; step != ancestor; step = step->parent)
        vec_push(&m->scratch, path, 0);
    for (uint32_t i = path.count; i--; place = place->parent)
        path.items[i] = place->index;
    return path;
}

static void note_assignment(Promotion *p, Place *place, Block *block)
{
    if (place->in_memory)
        return;
    if (place->value)
        ssa_note_assignment(&p->ssa, place->value, block);
    for (Place *child = place->first_child; child; child = child->sibling)
        note_assignment(p, child, block);
}

static void plan_phis(Promotion *p, Place *place)
{
    if (place->in_memory)
        return;
    if (place->value)
        ssa_plan_phis(&p->ssa, place->value);
    for (Place *child = place->first_child; child; child = child->sibling)
        plan_phis(p, child);
}

/* Tells the variables declared at `holder` that `place`, within it, has a new value. */
static void describe(Builder *b, Place *holder, const Place *place, Id value)
{
    InstVec *declares = &holder->declares;
    while (declares->count && b->location.frame
           && !within_call_of(b->m, b->location, vec_last(*declares)))
        declares->count--;
    for (uint32_t i = 0; i < declares->count; i++)
        describe_part(*b, declares->items[i], DEBUG_VALUE, value,
                      path_between(b->m, holder, place));
}

static Id read_place(Promotion *p, Builder *b, const Place *place)
{
    Module *m = p->m;
    if (place->in_memory)
        return build_load(b, place->memory);
    if (place->value) {
        Id whole = ssa_read(&p->ssa, place->value, b->block);
        for (const Place *child = place->first_child; child; child = child->sibling) {
            Id part = read_place(p, b, child);
            whole = BUILD(b, SpvOpCompositeInsert, place->type, part, whole, child->index);
        }
        return whole;
    }
    Id *parts = arena_take(&m->scratch, place->child_count * sizeof *parts);
    for (const Place *child = place->first_child; child; child = child->sibling)
        parts[child->index] = read_place(p, b, child);
    return build(b, SpvOpCompositeConstruct, place->type, parts, place->child_count)->id;
}

static void write_place(Promotion *p, Builder *b, Place *place, Id value)
{
    if (place->in_memory) {
        build_store(b, place->memory, value);
        return;
    }
    describe(b, place, place, value);
    if (place->value)
        ssa_write(&p->ssa, place->value, b->block, value);
    for (Place *child = place->first_child; child; child = child->sibling)
        write_place(p, b, child, build_extract(b, value, child->index));
}

static void promote_load(Promotion *p, Inst *load, const Address *address)
{
    Module *m = p->m;
    Builder b = builder_before(m, load);
    Id value = read_place(p, &b, address->place);
    if (address->rest.count)
        value = BUILD(&b, SpvOpVectorExtractDynamic, load->type, value, address->rest.items[0]);
    replace_keeping_mark(m, load, value);
}

static void promote_store(Promotion *p, Inst *store, const Address *address)
{
    Builder b = builder_before(p->m, store);
    Place *place = address->place;
    Id value = stored_value(p->m, store);
    if (address->rest.count) {
        Id vector = read_place(p, &b, place);
        value =
            BUILD(&b, SpvOpVectorInsertDynamic, place->type, vector, value, address->rest.items[0]);
    }
    write_place(p, &b, place, value);
    for (Place *holder = place->parent; holder; holder = holder->parent)
        describe(&b, holder, place, value);
    remove_inst(p->m, store);
}

static void describe_current(Promotion *p, Inst *declare, const Place *holder, const Place *place)
{
    Builder b = builder_before(p->m, declare);
    Id value = place->memory;
    if (!place->in_memory && place->value)
        value = ssa_peek(&p->ssa, place->value, declare->block);
    if (value)
        describe_part(b, declare, place->in_memory ? DEBUG_DECLARE : DEBUG_VALUE, value,
                      path_between(p->m, holder, place));
    for (Place *child = place->first_child; child && !place->in_memory; child = child->sibling)
        describe_current(p, declare, holder, child);
}

static void promote_declare(Promotion *p, Inst *declare, const Address *address)
{
    if (address->rest.count)
        return;
    describe_current(p, declare, address->place, address->place);
    Inst *kept = arena_copy(&p->m->scratch, declare, sizeof *declare);
    vec_push(&p->m->scratch, address->place->declares, kept);
    vec_push(&p->m->scratch, address->place->all_declares, kept);
    remove_inst(p->m, declare);
}

static void describe_phi(Promotion *p, SsaPhi made)
{
    const Place *place = made.variable->owner;
    Builder b = builder_after(p->m, made.phi);
    b.location = b.before->location;
    /* What the children leave out is not a value that the source has. */
    for (const Place *holder = place; holder && !place->first_child; holder = holder->parent)
        for (uint32_t i = 0; i < holder->all_declares.count; i++) {
            const Inst *declare = holder->all_declares.items[i];
            if (dominates(declare->block, b.block) && within_call_of(p->m, b.location, declare))
                describe_part(b, declare, DEBUG_VALUE, made.phi->id,
                              path_between(p->m, holder, place));
        }
}

/* Points a chain into the variable that now holds its part. */
static void rebase_chain(Promotion *p, Inst *chain, const Address *address, const Place *memory)
{
    Module *m = p->m;
    Words path = path_between(m, memory, address->place), args = {0};
    vec_push(&m->scratch, args, memory->memory);
    for (uint32_t i = 0; i < path.count; i++)
        vec_push(&m->scratch, args, uint_constant(m, path.items[i]));
    append_words(&m->scratch, &args, address->rest.items, address->rest.count);
    rewrite_inst(m, chain, SpvOpAccessChain, args.items, args.count);
    if (args.count == AT_AccessChain_Indexes)
        replace_inst(m, chain, memory->memory);
}

static const Address *address_accessed(const Promotion *p, const Inst *inst)
{
    if (inst->op == SpvOpLoad || inst->op == SpvOpStore)
        return address_of(&p->places, accessed_pointer(p->m, inst));
    return address_of(&p->places, is_debug(inst) ? arg(p->m, inst, RECORD_VALUE) : inst->id);
}

static void rewrite_access(Promotion *p, Inst *inst)
{
    const Address *address = address_accessed(p, inst);
    if (!address || address->place->root->in_memory)
        return;
    const Place *memory = memory_around(address->place);
    bool is_pointer = address_of(&p->places, inst->id) != NULL;
    if (memory) {
        if (is_pointer)
            rebase_chain(p, inst, address, memory);
    } else if (is_pointer) {
        vec_push(&p->m->scratch, p->dead_pointers, inst);
        if (inst->op == SpvOpVariable && initializer_of(p->m, inst)) {
            Builder b = builder_after(p->m, inst);
            write_place(p, &b, address->place, initializer_of(p->m, inst));
        }
    } else if (inst->op == SpvOpLoad) {
        promote_load(p, inst, address);
    } else if (inst->op == SpvOpStore) {
        promote_store(p, inst, address);
    } else {
        promote_declare(p, inst, address);
    }
}

/* Chooses shapes and the blocks that may need phis. Returns whether anything is promoted. */
static bool plan(Promotion *p, uint32_t features)
{
    InstVec accesses = p->places.accesses;
    bool any = false;
    for (uint32_t n = 0; n < accesses.count; n++) {
        Inst *inst = accesses.items[n];
        if (inst->op != SpvOpVariable && inst->op != SpvOpStore)
            continue;
        Place *place = address_accessed(p, inst)->place;
        if (inst->op == SpvOpVariable) {
            place->in_memory =
                place->in_memory || keeps_variable(p->m, inst, features) || !allow_rewrite(p->m);
            choose_shape(p, place);
            any |= !place->in_memory;
        }
        bool assigns = inst->op == SpvOpStore || initializer_of(p->m, inst);
        if (assigns && needs_phis(place->root) && !memory_around(place))
            note_assignment(p, place, inst->block);
    }
    for (uint32_t n = 0; n < accesses.count && accesses.items[n]->op == SpvOpVariable; n++)
        plan_phis(p, address_accessed(p, accesses.items[n])->place);
    return any;
}

bool promote_variables(const Engine *e, Function *fn, uint32_t features)
{
    Module *m = e->m;
    analyze_cfg(m, fn);
    Promotion p = {m, e->split_limit, find_places(m, fn), .ssa = {.m = m, .fn = fn}};
    if (!plan(&p, features))
        return false;
    for (uint32_t n = 0; n < p.places.accesses.count; n++)
        rewrite_access(&p, p.places.accesses.items[n]);
    ssa_finish(&p.ssa);
    for (uint32_t n = 0; m->debug_set && n < p.ssa.phis.count; n++)
        describe_phi(&p, p.ssa.phis.items[n]);
    for (uint32_t n = 0; n < p.dead_pointers.count; n++)
        remove_inst(m, p.dead_pointers.items[n]);
    return true;
}
