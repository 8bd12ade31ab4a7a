/* Retypes each instruction that carries a resource, and converts at the borders. DXC's declared
 * result types are often wrong, so each new type is derived from the operands.
 *
 *     OpStore %local %image          =>   OpStore %local (OP_CAPTURE %binding)
 *     %copy = OpLoad %Image %local        %copy = OpLoad %Handle %local
 *     OpImageFetch %copy ...              OpImageFetch (OP_USE %copy) ... */
#include "legalize/retype_carriers.h"

#include "legalize/coerce.h"

void retype_carrier(Carriers *c, Inst *inst, Id type)
{
    if (type == inst->type)
        return;
    set_note(c->original_types, inst->id, inst->type);
    set_type(c->m, inst, type);
}

static Id original_type(const Carriers *c, Id id)
{
    return is_noted(c->original_types, id) ? noted(c->original_types, id) : type_of(c->m, id);
}

static bool carries_handles(const Module *m, Id value)
{
    return holds_handle(m, type_of(m, value));
}

static void convert_arg(Builder *b, Inst *inst, uint32_t i, Id type)
{
    set_arg(b->m, inst, i, to_handles(b, arg(b->m, inst, i), type));
}

/* Anything that is not a copy consumes the resource itself. */
static void restore_args(Carriers *c, Builder *b, Inst *inst)
{
    for_each_id_arg(inst, i) {
        Id value = arg(c->m, inst, i);
        if (carries_handles(c->m, value))
            set_arg(c->m, inst, i, from_handles(b, value, original_type(c, value)));
    }
}

/* A chain that claims to pick a buffer out of what is only one buffer has lost its index. */
static void check_real_chain(Carriers *c, Builder *b, Inst *chain)
{
    Module *m = c->m;
    Id declared = pointee_type(m, chain->type);
    if (is_block_type(m, chain_base_type(m, chain)) && is_block_type(m, declared)
        && chain_target_type(m, chain) != declared)
        replace_inst(m, chain, build_lost(b, chain->type));
}

static void lower_chain(Carriers *c, Builder *b, Inst *chain)
{
    Module *m = c->m;
    Id base = chain_base(m, chain);
    if (!carries_handles(m, base)) {
        check_real_chain(c, b, chain);
        return;
    }
    const Id *indices = chain->args + AT_AccessChain_Indexes;
    uint32_t taken = 0, count = chain->count - AT_AccessChain_Indexes;
    if (!is_handle(m, type_of(m, base))) {
        base = is_pointer_type(m, type_of(m, base)) ? base : spill(b, base);
        Id type = pointee_type(m, type_of(m, base));
        for (; taken < count && type && !is_handle(m, type); taken++)
            type = indexed_type(m, type, indices + taken, 1);
        if (taken == count || !type) {
            set_arg(m, chain, AT_AccessChain_Base, base);
            retype_carrier(c, chain, pointer_type(m, storage_class(m, type_of(m, base)), type));
            return;
        }
        base = build_load(b, build_chain(b, base, indices, taken));
    }

    /* The rest of the chain goes into the resource. */
    set_arg(m, chain, AT_AccessChain_Base, use_handle(b, base));
    remove_args(m, chain, AT_AccessChain_Indexes, taken);
    check_real_chain(c, b, chain);
}

static void lower_load(Carriers *c, Builder *b, Inst *load)
{
    Module *m = c->m;
    Id pointer = accessed_pointer(m, load), type = type_of(m, pointer);
    if (!holds_handle(m, type))
        return;
    if (is_handle(m, type))
        set_arg(m, load, AT_Load_Pointer, use_handle(b, pointer));
    /* DXC loads a local array of buffers to get at its elements, even to assign them. */
    else if (is_pointer_type(m, load->type) && is_array_type(m, pointee_type(m, type)))
        replace_inst(m, load, pointer);
    else
        retype_carrier(c, load, pointee_type(m, type));
}

static void lower_store(Carriers *c, Builder *b, Inst *store)
{
    Module *m = c->m;
    Id type = type_of(m, accessed_pointer(m, store));
    if (is_pointer_type(m, type) && holds_handle(m, type))
        convert_arg(b, store, AT_Store_Object, pointee_type(m, type));
    /* An assignment to an element of a table that the front end lost. Its uses are lost too. */
    else if (is_pointer_type(m, type) && is_block_type(m, pointee_type(m, type))
             && is_pointer_type(m, original_type(c, stored_value(m, store))))
        remove_inst(m, store);
    else
        restore_args(c, b, store);
}

static void lower_memory_copy(Carriers *c, Builder *b, Inst *copy)
{
    Module *m = c->m;
    Id target = copy_target(m, copy), source = copy_source(m, copy);
    if (!carries_handles(m, target) && !carries_handles(m, source))
        return;
    Id value = build_load(b, is_handle(m, type_of(m, source)) ? use_handle(b, source) : source);
    rewrite_inst(m, copy, SpvOpStore, WORDS(target, value));
    lower_store(c, b, copy);
}

static void lower_extract(Carriers *c, Builder *b, Inst *extract)
{
    Module *m = c->m;
    Id whole = extracted_from(m, extract), type = lowered_type(&c->types, type_of(m, whole));
    if (!holds_handle(m, type) || (is_handle(m, type) && !carries_handles(m, whole)))
        return;
    convert_arg(b, extract, AT_CompositeExtract_Composite, type);
    IndexPath path = index_path(extract);
    uint32_t taken = 0;
    for (; taken < path.count && type && !is_handle(m, type); taken++)
        type = element_type(m, type, path.steps[taken]);
    if (!type)
        malformed(m, "%%%u extracts a part that does not exist", extract->id);
    if (taken == path.count) {
        retype_carrier(c, extract, type);
        return;
    }

    /* A member of a copied constant buffer is read from the buffer. */
    Id handle = taken ? build(b, SpvOpCompositeExtract, type, extract->args,
                              AT_CompositeExtract_Indexes + taken)
                            ->id
                      : extracted_from(m, extract);
    Words indices = {0};
    for (uint32_t i = taken; i < path.count; i++)
        vec_push(&m->scratch, indices, uint_constant(m, path.steps[i]));
    Id pointer = build_chain(b, use_handle(b, handle), indices.items, indices.count);
    rewrite_inst(m, extract, SpvOpLoad, &pointer, 1);
}

/* The instructions that only move their operands into their result. */
static void lower_carrier(Carriers *c, Builder *b, Inst *inst)
{
    Module *m = c->m;
    Id type = lowered_type(&c->types, inst->type);
    if (type == inst->type) {
        restore_args(c, b, inst);
        return;
    }
    retype_carrier(c, inst, type);
    if (inst->op == SpvOpPhi) {
        vec_push(&m->scratch, c->phis, inst);
    } else if (inst->op == SpvOpCompositeInsert) {
        convert_arg(b, inst, AT_CompositeInsert_Object, type_at_path(m, type, index_path(inst)));
        convert_arg(b, inst, AT_CompositeInsert_Composite, type);
    } else if (inst->op == SpvOpCopyLogical) {
        replace_inst(m, inst, to_handles(b, only_operand(m, inst), type));
    } else {
        bool is_select = inst->op == SpvOpSelect;
        for (uint32_t i = is_select ? AT_Select_Object1 : 0; i < inst->count; i++)
            convert_arg(b, inst, i, is_select ? type : element_type(m, type, i));
    }
}

/* glslang gives it the image, where it needs the pointer to one. */
static void lower_texel_pointer(Carriers *c, Builder *b, Inst *inst)
{
    Module *m = c->m;
    Id image = arg(m, inst, AT_ImageTexelPointer_Image), type = original_type(c, image);
    if (is_descriptor_type(m, type))
        set_arg(m, inst, AT_ImageTexelPointer_Image,
                use_handle(b, to_handles(b, image, lowered_type(&c->types, type))));
    restore_args(c, b, inst);
}

/* DXC names a node's output by a variable that is never assigned. Only its type matters. */
static void lower_output_query(Carriers *c, Inst *query)
{
    Module *m = c->m;
    Id output = arg(m, query, AT_IsNodePayloadValidAMDX_PayloadType),
       type = original_type(c, output);
    if (carries_handles(m, output) && is_pointer_type(m, type))
        set_arg(m, query, AT_IsNodePayloadValidAMDX_PayloadType,
                add_local_variable(m, query->block->function, pointee_type(m, type))->id);
}

static void lower_call(Carriers *c, Builder *b, Inst *call)
{
    Module *m = c->m;
    const Function *callee = called_function(m, call);
    retype_carrier(c, call, callee->header.type);
    for (uint32_t i = 0; i < callee->params.count; i++) {
        Id type = callee->params.items[i]->type, value = call_argument(m, call, i);
        value = holds_handle(m, type) ? to_handles(b, value, type) : from_handles(b, value, type);
        set_arg(m, call, AT_FunctionCall_Arguments + i, value);
    }
}

static void lower_inst(Carriers *c, Inst *inst)
{
    Module *m = c->m;
    Builder b = builder_before(m, inst);
    switch (inst->op) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        lower_chain(c, &b, inst);
        break;
    case SpvOpLoad:
        lower_load(c, &b, inst);
        break;
    case SpvOpStore:
        lower_store(c, &b, inst);
        break;
    case SpvOpCopyMemory:
        lower_memory_copy(c, &b, inst);
        break;
    case SpvOpCopyObject:
        if (carries_handles(m, only_operand(m, inst)))
            retype_carrier(c, inst, type_of(m, only_operand(m, inst)));
        break;
    case SpvOpCompositeExtract:
        lower_extract(c, &b, inst);
        break;
    case SpvOpPhi:
    case SpvOpSelect:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeInsert:
    case SpvOpCopyLogical:
        lower_carrier(c, &b, inst);
        break;
    case SpvOpFunctionCall:
        lower_call(c, &b, inst);
        break;
    case SpvOpReturnValue:
        if (holds_handle(m, inst->block->function->header.type))
            convert_arg(&b, inst, AT_ReturnValue_Value, inst->block->function->header.type);
        else
            restore_args(c, &b, inst);
        break;
    case SpvOpImageTexelPointer:
        lower_texel_pointer(c, &b, inst);
        break;
    case SpvOpIsNodePayloadValidAMDX:
        lower_output_query(c, inst);
        break;
    case OP_USE:
        break;
    default:
        if (!is_debug(inst))
            restore_args(c, &b, inst);
    }
}

void retype_code(Carriers *c, const Function *fn, Inst *first)
{
    for (uint32_t n = 0; n < fn->order.count; n++)
        for (Inst *inst = n ? fn->order.items[n]->code.first : first; inst; inst = inst->next)
            lower_inst(c, inst);
    /* Only now do the values on the back edges have their types. */
    for (uint32_t n = 0; n < c->phis.count; n++) {
        Inst *phi = c->phis.items[n];
        for_each_phi_entry(phi, i) {
            Builder b = builder_at_end(c->m, entry_block(c->m, phi, i));
            convert_arg(&b, phi, i, phi->type);
        }
    }
    c->phis.count = 0;
}
