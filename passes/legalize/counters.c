/* DXC keeps a buffer variable's counter in a Private variable of its own, `counter.var.NAME`, and
 * copies it neither into nor out of a parameter that is passed by reference. The code would go on
 * with one buffer and another's counter. Only the names connect the two, so they decide: the
 * counter is copied where they leave no doubt, and is otherwise marked as lost. */
#include "legalize/handles.h"
#include "legalize/legalize.h"
#include "optimize/steps.h"
#include "support/text.h"

typedef struct {
    Module *m;
    WordTable names;
    Vec(Words) by_name; /* the counter variables that have each name */
    Map users;          /* from a counter and a function to whether that refers to it */
    Map assigned;       /* the parameters through which a function may assign a resource */
} Counters;

static Words *counters_named(Counters *c, const char *name)
{
    Words key = {0};
    append_text(&c->m->scratch, &key, name);
    uint32_t number = intern_words(&c->m->scratch, &c->names, key);
    if (number == c->by_name.count)
        vec_push(&c->m->scratch, c->by_name, (Words){0});
    return &c->by_name.items[number];
}

/* The counters that the name may mean within the function. */
static Words candidates(Counters *c, const Function *fn, const char *owner, const char *path)
{
    Words all = *counters_named(c, arena_format(&c->m->scratch, "counter.var.%s%s", owner, path));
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

/* One argument that is passed by reference, with the names that DXC gives its two sides. */
typedef struct {
    Inst *call;
    const char *outer, *inner;
    bool copies_in, copies_out;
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
    Words outer = candidates(c, r->call->block->function, r->outer, path);
    Words inner = candidates(c, function_of(m, arg(m, r->call, 0)), r->inner, path);
    if (r->copies_in)
        copy_counter(builder_before(m, r->call), inner, outer);
    if (r->copies_out)
        copy_counter(builder_after(m, r->call), outer, inner);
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

/* The argument's variable and the members that lead from there, as DXC spells them. */
static const char *argument_name(Module *m, const Inst *call, uint32_t i)
{
    Derivation derivation = derivation_of(m, arg(m, call, i));
    const char *name = owner_name(m, call->block->function, derivation.root);
    for (uint32_t n = 0; name && n < derivation.steps.count; n++)
        for (uint32_t k = 1; k < derivation.steps.items[n]->count; k++) {
            uint32_t index = 0;
            if (!constant_index(m, arg(m, derivation.steps.items[n], k), &index))
                return name;
            name = arena_format(&m->scratch, "%s.%u", name, index);
        }
    return name;
}

static void note_assignment(Counters *c, Id pointer)
{
    const Inst *root = root_of(c->m, pointer);
    if (root->op == SpvOpFunctionParameter)
        map_set(&c->m->scratch, &c->assigned, root->id, true);
}

static void repair_call(Counters *c, Inst *call)
{
    Module *m = c->m;
    const Function *callee = function_of(m, arg(m, call, 0));
    for (uint32_t i = 0; i < callee->params.count; i++) {
        const Inst *param = callee->params.items[i];
        if (!is_pointer_type(m, param->type) || !holds_opaque(m, pointee_type(m, param->type)))
            continue;
        Reference r = {call,
                       argument_name(m, call, i + 1),
                       owner_name(m, callee, param),
                       !is_this(m, param),
                       map_get(&c->assigned, param->id),
                       LIMIT_OPERAND_WORDS};
        if (r.copies_out)
            note_assignment(c, arg(m, call, i + 1));
        /* What is passed by value goes through a temporary, and DXC copies its counter in. */
        if (r.outer && r.inner && !starts_with(r.outer, "param.var."))
            connect_counters(c, &r, pointee_type(m, param->type), "");
    }
}

static void repair_function(Counters *c, const Function *fn)
{
    Module *m = c->m;
    InstVec calls = {0};
    for_each_block(fn, block)
        for_each_inst(block, inst) {
            if (inst->op == SpvOpFunctionCall)
                vec_push(&m->scratch, calls, inst);
            bool is_store = inst->op == SpvOpStore;
            if (!(is_store || inst->op == SpvOpLoad)
                || !holds_opaque(m, is_store ? type_of(m, arg(m, inst, 1)) : inst->type))
                continue;
            map_set(&m->scratch, &c->users, pair_key(arg(m, inst, 0), fn->header.id), true);
            if (is_store)
                note_assignment(c, inst->args[0]);
        }
    for (uint32_t n = 0; n < calls.count; n++)
        repair_call(c, calls.items[n]);
}

void repair_counters(Module *m)
{
    Counters c = {.m = m};
    for_each_in(m->globals, inst)
        if (inst->op == SpvOpVariable && inst->args[0] == SpvStorageClassPrivate
            && starts_with(name_of(m, inst->id), "counter.var.")) {
            Words *same = counters_named(&c, name_of(m, inst->id));
            vec_push(&m->scratch, *same, inst->id);
        }
    if (!c.by_name.count)
        return;
    FunctionVec roots = root_functions(m);
    FunctionVec order = functions_reached_from(m, roots.items, roots.count);
    for (uint32_t n = 0; n < order.count; n++)
        if (!order.items[n]->frozen)
            repair_function(&c, order.items[n]);
}
