/* Retypes everything that carries a resource, and converts at the borders.
 *
 * DXC's declared result types are often wrong, so each instruction's new type is derived from its
 * operands. An instruction that was retyped keeps its old type in `slot`. */
#include "legalize/coerce.h"
#include "legalize/handle_types.h"

typedef struct {
    Module *m;
    HandleTypes types;
    uint32_t retyped;
    InstVec phis;
    InstVec statics; /* Private variables whose first value must be stored by each entry point */
    Map initializers;
    bool has_static_objects;
} Lowering;

static void retype(Lowering *l, Inst *inst, Id type)
{
    if (type == inst->type)
        return;
    inst->mark = l->retyped;
    inst->slot = inst->type;
    set_type(l->m, inst, type);
}

static Id original_type(const Lowering *l, Id id)
{
    const Inst *inst = def(l->m, id);
    return inst->mark == l->retyped ? inst->slot : inst->type;
}

static bool carries_handles(const Module *m, const Inst *inst, uint32_t i)
{
    return holds_handle(m, type_of(m, arg(m, inst, i)));
}

static void convert_arg(Builder *b, Inst *inst, uint32_t i, Id type)
{
    Id converted = to_handles(b, arg(b->m, inst, i), type);
    inst->args[i] = converted;
}

/* Anything that is not a copy consumes the resource itself. */
static void restore_args(Lowering *l, Builder *b, Inst *inst)
{
    for_each_id_arg(inst, i)
        if (carries_handles(l->m, inst, i)) {
            Id restored = from_handles(b, inst->args[i], original_type(l, inst->args[i]));
            inst->args[i] = restored;
        }
}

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
    return array_type(m, object_storage_type(m, element_type(m, type, 0)), arg(m, def(m, type), 1));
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
    if (l->types.copies_objects)
        create_objects(b, variable->id);
}

static bool lower_variable(Lowering *l, Inst *variable)
{
    Module *m = l->m;
    bool is_copy = is_unbound_copy(&l->types, variable);
    uint32_t storage = is_copy ? SpvStorageClassPrivate : variable->args[0];
    if (!is_local_storage(storage))
        return false;
    Id pointee = lowered_type(&l->types, pointee_type(m, variable->type));
    if (!holds_handle(m, pointee) || is_pinned(m, variable->id))
        return false;
    if (variable->count > 1)
        map_set(&m->scratch, &l->initializers, variable->id, arg(m, variable, 1));
    rewrite_inst(m, variable, SpvOpVariable, &storage, 1);
    retype(l, variable, pointer_type(m, (SpvStorageClass)storage, pointee));
    set_decorations(m, variable->id, 0);
    return true;
}

/* A chain that claims to pick a buffer out of what is only one buffer has lost its index. */
static void check_real_chain(Lowering *l, Builder *b, Inst *chain)
{
    Module *m = l->m;
    Id declared = pointee_type(m, chain->type);
    if (is_block_type(m, chain_base_type(m, chain)) && is_block_type(m, declared)
        && chain_target_type(m, chain) != declared)
        replace_inst(m, chain, build_lost(b, chain->type));
}

static void lower_chain(Lowering *l, Builder *b, Inst *chain)
{
    Module *m = l->m;
    if (!carries_handles(m, chain, 0)) {
        check_real_chain(l, b, chain);
        return;
    }
    Id base = chain->args[0];
    uint32_t taken = 0;
    if (!is_handle(m, type_of(m, base))) {
        base = is_pointer_type(m, type_of(m, base)) ? base : spill(b, base);
        Id type = pointee_type(m, type_of(m, base));
        for (; taken + 1 < chain->count && type && !is_handle(m, type); taken++)
            type = indexed_type(m, type, chain->args + 1 + taken, 1);
        if (taken + 1 == chain->count || !type) {
            chain->args[0] = base;
            retype(l, chain, pointer_type(m, storage_class(m, type_of(m, base)), type));
            return;
        }
        base = build_load(b, build_chain(b, base, chain->args + 1, taken));
    }

    /* The rest of the chain goes into the resource. */
    Id pointer = use_handle(b, base);
    remove_args(m, chain, 1, taken);
    chain->args[0] = pointer;
    check_real_chain(l, b, chain);
}

static void lower_load(Lowering *l, Builder *b, Inst *load)
{
    Module *m = l->m;
    Id pointer = arg(m, load, 0), type = type_of(m, pointer);
    if (!holds_handle(m, type))
        return;
    if (is_handle(m, type))
        load->args[0] = use_handle(b, pointer);
    /* DXC loads a local array of buffers to get at its elements, even to assign them. */
    else if (is_pointer_type(m, load->type) && is_array_type(m, pointee_type(m, type)))
        replace_inst(m, load, pointer);
    else
        retype(l, load, pointee_type(m, type));
}

static void lower_store(Lowering *l, Builder *b, Inst *store)
{
    Module *m = l->m;
    Id type = type_of(m, arg(m, store, 0));
    if (is_pointer_type(m, type) && holds_handle(m, type))
        convert_arg(b, store, 1, pointee_type(m, type));
    /* An assignment to an element of a table that the front end lost. Its uses are lost too. */
    else if (is_pointer_type(m, type) && is_block_type(m, pointee_type(m, type))
             && is_pointer_type(m, original_type(l, arg(m, store, 1))))
        remove_inst(m, store);
    else
        restore_args(l, b, store);
}

static void lower_memory_copy(Lowering *l, Builder *b, Inst *copy)
{
    if (!carries_handles(l->m, copy, 0) && !carries_handles(l->m, copy, 1))
        return;
    Id source = arg(l->m, copy, 1);
    Id value =
        build_load(b, is_handle(l->m, type_of(l->m, source)) ? use_handle(b, source) : source);
    rewrite_inst(l->m, copy, SpvOpStore, WORDS(arg(l->m, copy, 0), value));
    lower_store(l, b, copy);
}

static void lower_extract(Lowering *l, Builder *b, Inst *extract)
{
    Module *m = l->m;
    Id type = lowered_type(&l->types, type_of(m, arg(m, extract, 0)));
    if (!holds_handle(m, type) || (is_handle(m, type) && !carries_handles(m, extract, 0)))
        return;
    convert_arg(b, extract, 0, type);
    uint32_t taken = 0;
    for (; taken + 1 < extract->count && type && !is_handle(m, type); taken++)
        type = element_type(m, type, extract->args[taken + 1]);
    if (!type)
        malformed(m, "%%%u extracts a part that does not exist", extract->id);
    if (taken + 1 == extract->count) {
        retype(l, extract, type);
        return;
    }

    /* A member of a copied constant buffer is read from the buffer. */
    Id handle = taken ? build(b, SpvOpCompositeExtract, type, extract->args, taken + 1)->id
                      : extract->args[0];
    Words indices = {0};
    for (uint32_t i = taken + 1; i < extract->count; i++)
        vec_push(&m->scratch, indices, uint_constant(m, extract->args[i]));
    Id pointer = build_chain(b, use_handle(b, handle), indices.items, indices.count);
    rewrite_inst(m, extract, SpvOpLoad, &pointer, 1);
}

static Id inserted_type(const Module *m, const Inst *insert)
{
    Id type = insert->type;
    for (uint32_t i = 2; i < insert->count; i++)
        type = element_type(m, type, insert->args[i]);
    return type;
}

/* The instructions that only move their operands into their result. */
static void lower_carrier(Lowering *l, Builder *b, Inst *inst)
{
    Module *m = l->m;
    Id type = lowered_type(&l->types, inst->type);
    if (type == inst->type) {
        restore_args(l, b, inst);
        return;
    }
    retype(l, inst, type);
    if (inst->op == SpvOpPhi) {
        vec_push(&m->scratch, l->phis, inst);
    } else if (inst->op == SpvOpCompositeInsert) {
        convert_arg(b, inst, 0, inserted_type(m, inst));
        convert_arg(b, inst, 1, type);
    } else if (inst->op == SpvOpCopyLogical) {
        replace_inst(m, inst, to_handles(b, arg(m, inst, 0), type));
    } else {
        bool is_select = inst->op == SpvOpSelect;
        for (uint32_t i = is_select; i < inst->count; i++)
            convert_arg(b, inst, i, is_select ? type : element_type(m, type, i));
    }
}

/* glslang gives it the image, where it needs the pointer to one. */
static void lower_texel_pointer(Lowering *l, Builder *b, Inst *inst)
{
    Module *m = l->m;
    Id type = original_type(l, arg(m, inst, 0));
    if (is_descriptor_type(m, type)) {
        convert_arg(b, inst, 0, lowered_type(&l->types, type));
        inst->args[0] = use_handle(b, inst->args[0]);
    }
    restore_args(l, b, inst);
}

/* DXC names a node's output by a variable that is never assigned. Only its type matters. */
static void lower_output_query(Lowering *l, Inst *query)
{
    Module *m = l->m;
    Id type = original_type(l, arg(m, query, 0));
    if (carries_handles(m, query, 0) && is_pointer_type(m, type))
        query->args[0] = add_local_variable(m, query->block->function, pointee_type(m, type))->id;
}

static void lower_call(Lowering *l, Builder *b, Inst *call)
{
    Module *m = l->m;
    const Function *callee = function_of(m, arg(m, call, 0));
    retype(l, call, callee->header.type);
    for (uint32_t i = 1; i < call->count; i++) {
        Id type = callee->params.items[i - 1]->type, value = arg(m, call, i);
        value = holds_handle(m, type) ? to_handles(b, value, type) : from_handles(b, value, type);
        call->args[i] = value;
    }
}

static void lower_inst(Lowering *l, Inst *inst)
{
    Module *m = l->m;
    Builder b = builder_before(m, inst);
    switch (inst->op) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        lower_chain(l, &b, inst);
        break;
    case SpvOpLoad:
        lower_load(l, &b, inst);
        break;
    case SpvOpStore:
        lower_store(l, &b, inst);
        break;
    case SpvOpCopyMemory:
        lower_memory_copy(l, &b, inst);
        break;
    case SpvOpCopyObject:
        if (carries_handles(m, inst, 0))
            retype(l, inst, type_of(m, inst->args[0]));
        break;
    case SpvOpCompositeExtract:
        lower_extract(l, &b, inst);
        break;
    case SpvOpPhi:
    case SpvOpSelect:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeInsert:
    case SpvOpCopyLogical:
        lower_carrier(l, &b, inst);
        break;
    case SpvOpFunctionCall:
        lower_call(l, &b, inst);
        break;
    case SpvOpReturnValue:
        if (holds_handle(m, inst->block->function->header.type))
            convert_arg(&b, inst, 0, inst->block->function->header.type);
        else
            restore_args(l, &b, inst);
        break;
    case SpvOpImageTexelPointer:
        lower_texel_pointer(l, &b, inst);
        break;
    case SpvOpIsNodePayloadValidAMDX:
        lower_output_query(l, inst);
        break;
    case OP_USE:
        break;
    default:
        if (!is_debug(inst))
            restore_args(l, &b, inst);
    }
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
        fn->header.args[0] &= ~(uint32_t)SpvFunctionControlDontInlineMask;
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

    if (l->types.copies_objects)
        inline_if_objects_escape(l, fn);

    l->phis.count = 0;
    for (uint32_t n = 0; n < fn->order.count; n++)
        for (Inst *inst = n ? fn->order.items[n]->code.first : first; inst; inst = inst->next)
            lower_inst(l, inst);
    for (uint32_t n = 0; n < l->phis.count; n++)
        for (uint32_t i = 0; i < l->phis.items[n]->count; i += 2) {
            Inst *phi = l->phis.items[n];
            b = builder_at_end(m, arg_block(m, phi, i + 1));
            convert_arg(&b, phi, i, phi->type);
        }
}

static bool takes_resources(Lowering *l, const Function *fn)
{
    for (uint32_t i = 0; i < fn->params.count; i++)
        if (holds_handle(l->m, lowered_type(&l->types, fn->params.items[i]->type)))
            return true;
    return holds_handle(l->m, lowered_type(&l->types, fn->header.type));
}

/* An exported function keeps its signature, so the module's own calls go to a copy. */
static void separate_export(Module *m, Function *fn)
{
    Function *copy = NULL;
    for_each_function(m, caller)
        for_each_block(caller, block)
            for_each_inst(block, inst)
                if (inst->op == SpvOpFunctionCall && arg(m, inst, 0) == fn->header.id) {
                    copy = copy ? copy : clone_function(m, fn);
                    inst->args[0] = copy->header.id;
                }
}

/* Records that a function allocated cannot be made again from an integer in another. */
static void inline_if_records_pass(Module *m, Function *fn)
{
    const Inst *signature = arg_def(m, &fn->header, 1);
    for (uint32_t i = 0; i < signature->count; i++) {
        Id type = arg(m, signature, i);
        if (any_leaf(m, is_pointer_type(m, type) ? pointee_type(m, type) : type, is_record_type))
            fn->header.args[0] &= ~(uint32_t)SpvFunctionControlDontInlineMask;
    }
}

static void lower_signature(Lowering *l, Function *fn)
{
    if (may_have(l->m, SpvOpTypeNodePayloadArrayAMDX))
        inline_if_records_pass(l->m, fn);
    for (uint32_t i = 0; i < fn->params.count; i++) {
        Inst *param = fn->params.items[i];
        retype(l, param, lowered_type(&l->types, param->type));
        if (param->mark == l->retyped)
            set_decorations(l->m, param->id, 0);
    }
    set_type(l->m, &fn->header, lowered_type(&l->types, fn->header.type));
    update_function_type(l->m, fn);
}

void introduce_handles(Module *m)
{
    Lowering l = {.m = m, .types = survey_types(m), .retyped = new_mark(m)};
    for_each_editable_function(m, fn)
        if (has_linkage(m, fn->header.id) && takes_resources(&l, fn))
            separate_export(m, fn);
    for_each_editable_function(m, fn)
        if (!has_linkage(m, fn->header.id) && !is_pinned(m, fn->header.id)
            && takes_resources(&l, fn))
            lower_signature(&l, fn);
    for_each_in(m->globals, inst)
        if (inst->op == SpvOpVariable && lower_variable(&l, inst)
            && (l.types.copies_objects || map_get(&l.initializers, inst->id)))
            vec_push(&m->scratch, l.statics, inst);
    for (uint32_t i = 0; i < l.statics.count; i++)
        l.has_static_objects |= holds_objects(m, pointee_type(m, l.statics.items[i]->type));
    for_each_editable_function(m, fn)
        lower_function(&l, fn);
}
