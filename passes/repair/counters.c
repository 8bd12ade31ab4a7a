/* DXC keeps a buffer variable's counter in a Private variable of its own, `counter.var.NAME`, and
 * copies it neither into nor out of a parameter that is passed by reference, nor from an
 * initializer list. The code would go on with one buffer and another's counter. Only the names
 * connect the two, so they decide: the counter is copied where they leave no doubt, and is
 * otherwise marked as lost.
 *
 *     OpFunctionCall %swap %mine   =>   OpStore %counter.var.p (OpLoad %counter.var.mine)
 *                                       OpFunctionCall %swap %mine
 *                                       OpStore %counter.var.mine (OpLoad %counter.var.p) */
#include "legalize/handles.h"
#include "repair/steps.h"
#include "support/text.h"

/* A store to a counter that no call has taken yet. Those of one counter form a stack. */
typedef struct {
    const Inst *store;
    uint32_t earlier;
    uint32_t calls; /* how many came before it */
} Sending;

typedef struct {
    Module *m;
    WordTable names;
    Relation by_name;      /* the counter variables that have each name */
    Map users;             /* from a counter and a function to whether that refers to it */
    Map assigned;          /* see assigned_parameters */
    Vec(Sending) sendings; /* the first stands for none */
    Map waiting;           /* from a counter and a function to its latest sending */
    uint32_t calls;
} Counters;

static uint32_t name_key(Counters *c, const char *name)
{
    Words key = {0};
    append_text(&c->m->scratch, &key, name);
    return intern_words(&c->m->scratch, &c->names, key) + 1;
}

/* The counters that the name may mean within the function. */
static Words candidates(Counters *c, const Function *fn, const char *owner, const char *path)
{
    const char *name = arena_format(&c->m->scratch, "counter.var.%s%s", owner, path);
    Words all = related(&c->by_name, name_key(c, name));
    Words used = {0};
    for (uint32_t i = 0; i < all.count; i++)
        if (all.count == 1 || map_get(&c->users, pair_key(all.items[i], fn->header.id)))
            vec_push(&c->m->scratch, used, all.items[i]);
    return used;
}

static void copy_counter(Builder b, Words targets, Words sources)
{
    for (uint32_t i = 0; i < targets.count; i++) {
        Id target = targets.items[i], type = type_of(b.m, target);
        bool is_certain =
            targets.count == 1 && sources.count == 1 && type_of(b.m, sources.items[0]) == type;
        build_store(&b, target,
                    is_certain ? build_load(&b, sources.items[0])
                               : build_lost(&b, pointee_type(b.m, type)));
    }
}

/* DXC sets a parameter's counter when it evaluates the argument, and a call within a later
 * argument may set it again. It sets none for a temporary whose method is called. */
static void send_again(Counters *c, Inst *call, Words counters)
{
    Module *m = c->m;
    Builder b = builder_before(m, call);
    for (uint32_t i = 0; i < counters.count; i++) {
        Id counter = counters.items[i];
        /* One that the callee leaves alone may be the caller's own, under the same name. */
        if (!map_get(&c->users, pair_key(counter, called_function(m, call)->header.id)))
            continue;
        uint64_t key = pair_key(counter, call->block->function->header.id);
        Sending latest = c->sendings.items[map_get(&c->waiting, key)];
        map_set(&m->scratch, &c->waiting, key, latest.earlier);
        if (!latest.store || !dominates(latest.store->block, call->block))
            build_store(&b, counter, build_lost(&b, target_type(m, counter)));
        else if (latest.calls != c->calls)
            build_store(&b, counter, stored_value(m, latest.store));
    }
}

static void note_sending(Counters *c, const Inst *store)
{
    Module *m = c->m;
    uint64_t key = pair_key(accessed_pointer(m, store), store->block->function->header.id);
    vec_push(&m->scratch, c->sendings, ((Sending){store, map_get(&c->waiting, key), c->calls}));
    map_set(&m->scratch, &c->waiting, key, c->sendings.count - 1);
}

/* An argument, or a part of an initializer, with the names that DXC gives its two sides. */
typedef struct {
    Inst *at;
    const Function *inner_function;
    const char *outer, *inner;
    bool is_sent; /* DXC means to copy the counters in */
    bool copies_out;
    uint32_t members_left; /* bounds the walk of a type whose members share types */
} Reference;

static void connect_counters(Counters *c, Reference *r, Id type, const char *path)
{
    Module *m = c->m;
    if (!holds_opaque(m, type) || !r->members_left)
        return;
    r->members_left--;
    for (uint32_t i = 0; op_of(m, type) == SpvOpTypeStruct && i < element_count(m, type); i++)
        connect_counters(c, r, element_type(m, type, i),
                         arena_format(&m->scratch, "%s.%u", path, i));
    const char *name =
        is_pointer_type(m, type) ? name_of(m, without_arrays(m, pointee_type(m, type))) : NULL;
    if (!starts_with(name, "type.RWStructuredBuffer") && !starts_with(name, "type.Append")
        && !starts_with(name, "type.Consume"))
        return;
    Words outer = candidates(c, r->at->block->function, r->outer, path);
    Words inner = candidates(c, r->inner_function, r->inner, path);
    if (r->is_sent)
        send_again(c, r->at, inner);
    else
        copy_counter(builder_before(m, r->at), inner, outer);
    if (r->copies_out)
        copy_counter(builder_after(m, r->at), outer, inner);
}

static bool is_this(const Module *m, const Inst *variable)
{
    const char *name = name_of(m, variable->id);
    return name && strcmp(name, "param.this") == 0;
}

static const char *owner_name(Module *m, const Function *fn, const Inst *variable)
{
    const char *method = name_of(m, fn->header.id), *dot = method ? strrchr(method, '.') : NULL;
    return dot && is_this(m, variable) ? arena_format(&m->scratch, "%s.this", dot + 1)
                                       : name_of(m, variable->id);
}

/* The variable behind operand `i` and the members that lead from there, as DXC spells them. */
static const char *operand_name(Module *m, const Inst *inst, uint32_t i)
{
    Derivation derivation = derivation_of(m, arg(m, inst, i));
    const char *name = owner_name(m, inst->block->function, derivation.root);
    Words indices = indices_of(m, derivation);
    for (uint32_t n = 0, index = 0;
         name && n < indices.count && constant_index(m, indices.items[n], &index); n++)
        name = arena_format(&m->scratch, "%s.%u", name, index);
    return name;
}

static void repair_call(Counters *c, Inst *call)
{
    Module *m = c->m;
    const Function *callee = called_function(m, call);
    for (uint32_t i = 0; i < callee->params.count; i++) {
        const Inst *param = callee->params.items[i];
        if (!is_pointer_type(m, param->type) || !holds_opaque(m, pointee_type(m, param->type)))
            continue;
        const char *outer = operand_name(m, call, AT_FunctionCall_Arguments + i);
        bool is_assigned = map_get(&c->assigned, param->id) & ASSIGNS_RESOURCE;
        /* What is passed by value goes through a temporary. */
        bool is_by_value = starts_with(outer, "param.var.");
        Reference r = {.at = call,
                       .inner_function = callee,
                       .outer = outer,
                       .inner = owner_name(m, callee, param),
                       .is_sent = is_by_value || is_this(m, param),
                       .copies_out = is_assigned && !is_by_value,
                       .members_left = LIMIT_OPERAND_WORDS};
        if (r.outer && r.inner)
            connect_counters(c, &r, pointee_type(m, param->type), "");
    }
}

static const Inst *as_list(const Module *m, const Inst *value)
{
    value = value->op == SpvOpCopyLogical ? only_operand_def(m, value) : value;
    return value->op == SpvOpCompositeConstruct && op_of(m, value->type) == SpvOpTypeStruct ? value
                                                                                            : NULL;
}

/* `r` names the variable, or the member of it, that `list` initializes. */
static void connect_list(Counters *c, Reference *r, const Inst *list, uint32_t depth)
{
    Module *m = c->m;
    const char *whole = r->inner;
    for (uint32_t i = 0; i < list->count && r->members_left; i++) {
        const Inst *part = arg_def(m, list, i), *nested = as_list(m, part);
        r->members_left--;
        r->inner = arena_format(&m->scratch, "%s.%u", whole, i);
        const char *source = part->op == SpvOpLoad ? operand_name(m, part, AT_Load_Pointer) : NULL;
        r->outer = source ? source : "";
        if (nested && depth < LIMIT_TYPE_NESTING)
            connect_list(c, r, nested, depth + 1);
        else
            connect_counters(c, r, part->type, "");
    }
}

static void repair_initializer(Counters *c, Inst *store)
{
    Reference r = {.at = store,
                   .inner_function = store->block->function,
                   .inner = operand_name(c->m, store, AT_Store_Pointer),
                   .members_left = LIMIT_OPERAND_WORDS};
    if (r.inner)
        connect_list(c, &r, as_list(c->m, stored_value_def(c->m, store)), 0);
}

static void repair_function(Counters *c, Function *fn)
{
    Module *m = c->m;
    InstVec steps = {0};
    analyze_cfg(m, fn);
    for_each_inst_of(fn, inst) {
        if (inst->op == SpvOpFunctionCall)
            vec_push(&m->scratch, steps, inst);
        bool is_store = inst->op == SpvOpStore;
        if (!(is_store || inst->op == SpvOpLoad)
            || !holds_opaque(m, is_store ? type_of(m, stored_value(m, inst)) : inst->type))
            continue;
        map_set(&m->scratch, &c->users, pair_key(accessed_pointer(m, inst), fn->header.id), true);
        if (is_store)
            vec_push(&m->scratch, steps, inst);
    }
    for (uint32_t n = 0; n < steps.count; n++) {
        Inst *inst = steps.items[n];
        if (inst->op == SpvOpFunctionCall)
            repair_call(c, inst);
        else if (as_list(m, stored_value_def(m, inst)))
            repair_initializer(c, inst);
        else
            note_sending(c, inst);
        c->calls += inst->op == SpvOpFunctionCall;
    }
}

void repair_counters(Module *m)
{
    Counters c = {.m = m};
    for_each_in(m->globals, inst)
        if (is_variable_in(inst, SpvStorageClassPrivate)
            && starts_with(name_of(m, inst->id), "counter.var."))
            relate(&m->scratch, &c.by_name, name_key(&c, name_of(m, inst->id)), inst->id);
    if (!c.by_name.lists.count)
        return;
    vec_push(&m->scratch, c.sendings, (Sending){0});
    c.assigned = assigned_parameters(m);
    FunctionVec order = reachable_functions(m);
    for (uint32_t n = 0; n < order.count; n++)
        if (!order.items[n]->frozen)
            repair_function(&c, order.items[n]);
}
