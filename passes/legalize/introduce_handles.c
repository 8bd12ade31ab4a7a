/* Gives handles to the variables and signatures that hold resources. retype_carriers.c does the
 * code.
 *
 *     %local = OpVariable %Function_Image   =>   %local = OpVariable %Function_Handle */
#include "legalize/coerce.h"
#include "legalize/retype_carriers.h"
#include "optimize/engine.h"

typedef struct {
    Module *m;
    Carriers carriers;
    InstVec statics; /* Private variables whose first value must be stored by each entry point */
    Map initializers;
    bool has_static_objects;
} Lowering;

static bool is_object_handle(const Module *m, Id type)
{
    return is_handle(m, type) && is_object_type(m, pointee_type(m, handle_target(m, type)));
}

static bool holds_objects(Module *m, Id type)
{
    return holds_handle(m, type) && any_leaf(m, type, is_object_handle);
}

static Id object_storage_type(Module *m, Id type)
{
    if (is_handle(m, type))
        return pointee_type(m, handle_target(m, type));
    return array_type(m, object_storage_type(m, element_type(m, type, 0)), length_of(m, type));
}

/* Each ray query in a variable starts as a handle to an object of its own. */
static void create_objects(Builder *b, Id pointer)
{
    Module *m = b->m;
    Id type = pointee_type(m, type_of(m, pointer));
    if (!holds_objects(m, type))
        return;
    if (is_handle(m, without_arrays(m, type))) {
        Id object = add_local_variable(m, b->block->function, object_storage_type(m, type))->id;
        set_name(m, object, name_of(m, pointer));
        build_store(b, pointer, BUILD(b, OP_CAPTURE, type, object));
        return;
    }
    for (uint32_t i = 0, count = parts_to_spell_out(m, b->before, type); i < count; i++)
        create_objects(b, build_chain(b, pointer, WORDS(uint_constant(m, i))));
}

static void initialize(Lowering *l, Builder *b, const Inst *variable)
{
    Module *m = l->m;
    Id initializer = map_get(&l->initializers, variable->id);
    if (initializer)
        build_store(b, variable->id, to_handles(b, initializer, pointee_type(m, variable->type)));
    if (l->carriers.types.copies_objects)
        create_objects(b, variable->id);
}

static bool lower_variable(Lowering *l, Inst *variable)
{
    Module *m = l->m;
    bool is_copy = is_unbound_copy(&l->carriers.types, variable);
    uint32_t storage = is_copy ? SpvStorageClassPrivate : variable_storage(variable);
    if (!is_local_storage(storage))
        return false;
    Id pointee = lowered_type(&l->carriers.types, pointee_type(m, variable->type));
    if (!holds_handle(m, pointee) || is_pinned(m, variable->id))
        return false;
    map_set(&m->scratch, &l->initializers, variable->id, initializer_of(m, variable));
    rewrite_inst(m, variable, SpvOpVariable, &storage, 1);
    retype_carrier(&l->carriers, variable, pointer_type(m, (SpvStorageClass)storage, pointee));
    set_decorations(m, variable->id, 0);
    return true;
}

/* Each call must make a query of its own if the caller can keep it, and only a copy of the
 * function has one. */
static void inline_if_objects_escape(const Lowering *l, Function *fn)
{
    Module *m = l->m;
    bool can_return = l->has_static_objects || holds_objects(m, fn->header.type), owns = false;
    for (uint32_t i = 0; i < fn->params.count; i++) {
        Id type = fn->params.items[i]->type;
        can_return |= is_pointer_type(m, type) && holds_objects(m, pointee_type(m, type));
    }
    for (const Inst *inst = fn->first->code.first; is_variable(inst); inst = inst->next)
        owns |= is_object_type(m, without_arrays(m, pointee_type(m, inst->type)));
    if (can_return && owns)
        require_inlining(m, fn);
}

static void lower_function(Lowering *l, Function *fn)
{
    Module *m = l->m;
    tidy_cfg(m, fn);
    Builder b = builder_at_start(m, fn->first);
    Inst *first = b.before;
    for (Inst *inst = fn->first->code.first; is_variable(inst); inst = inst->next)
        if (inst->op == SpvOpVariable && lower_variable(l, inst))
            initialize(l, &b, inst);
    for (uint32_t i = 0; is_entry_point(m, fn) && i < l->statics.count; i++)
        initialize(l, &b, l->statics.items[i]);

    if (l->carriers.types.copies_objects)
        inline_if_objects_escape(l, fn);

    retype_code(&l->carriers, fn, first);
}

static bool takes_resources(Lowering *l, const Function *fn)
{
    for (uint32_t i = 0; i < fn->params.count; i++)
        if (holds_handle(l->m, lowered_type(&l->carriers.types, fn->params.items[i]->type)))
            return true;
    return holds_handle(l->m, lowered_type(&l->carriers.types, fn->header.type));
}

/* An exported function keeps its signature, so the module's own calls go to a copy. */
static void separate_exports(Lowering *l)
{
    Module *m = l->m;
    Map copies = {0};
    for_each_module_inst(m, inst) {
        Function *callee = inst->op == SpvOpFunctionCall ? called_function(m, inst) : NULL;
        if (!callee || !is_editable(callee) || !has_linkage(m, callee->header.id)
            || !takes_resources(l, callee))
            continue;
        if (!map_get(&copies, callee->header.id))
            map_set(&m->scratch, &copies, callee->header.id, clone_function(m, callee)->header.id);
        set_arg(m, inst, AT_FunctionCall_Function, map_get(&copies, callee->header.id));
    }
}

/* Records that a function allocated cannot be made again from an integer in another. */
static void inline_if_records_pass(Module *m, Function *fn)
{
    const Inst *signature = function_type_def(m, fn);
    for (uint32_t i = 0; i < signature->count; i++) {
        Id type = arg(m, signature, i);
        if (any_leaf(m, is_pointer_type(m, type) ? pointee_type(m, type) : type, is_record_type))
            require_inlining(m, fn);
    }
}

static void lower_signature(Lowering *l, Function *fn)
{
    if (may_have(l->m, SpvOpTypeNodePayloadArrayAMDX))
        inline_if_records_pass(l->m, fn);
    for (uint32_t i = 0; i < fn->params.count; i++) {
        Inst *param = fn->params.items[i];
        retype_carrier(&l->carriers, param, lowered_type(&l->carriers.types, param->type));
        if (is_noted(l->carriers.original_types, param->id))
            set_decorations(l->m, param->id, 0);
    }
    set_type(l->m, &fn->header, lowered_type(&l->carriers.types, fn->header.type));
    update_function_type(l->m, fn);
}

void introduce_handles(Module *m)
{
    Lowering l = {.m = m, .carriers = {m, survey_types(m), open_table(m), {0}}};
    if (may_have_decoration(m, SpvDecorationLinkageAttributes))
        separate_exports(&l);
    for_each_editable_function(m, fn)
        if (!has_linkage(m, fn->header.id) && !is_pinned(m, fn->header.id)
            && takes_resources(&l, fn))
            lower_signature(&l, fn);
    for_each_in(m->globals, inst)
        if (inst->op == SpvOpVariable && lower_variable(&l, inst)
            && (l.carriers.types.copies_objects || map_get(&l.initializers, inst->id))) {
            vec_push(&m->scratch, l.statics, inst);
            l.has_static_objects |= holds_objects(m, pointee_type(m, inst->type));
        }
    for_each_editable_function(m, fn)
        lower_function(&l, fn);
}
