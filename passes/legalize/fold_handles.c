/* Makes resources direct again, wherever the engine has brought a use to its capture.
 *
 *     %handle = OP_CAPTURE %pointer
 *     %image  = OP_USE %handle         =>   %image = OpLoad %pointer */
#include "legalize/handles.h"

void mark_if_loop_is_left(Module *m, Id resource, const Inst *user)
{
    const Block *home = def(m, resource)->block;
    if (!home || home == user->block || !is_pointer_type(m, type_of(m, resource)))
        return;
    for (const Block *loop = home->cfg.loop;
         loop && loop->merge && !in_construct(loop, user->block); loop = outer_loop(loop))
        if (loop_repeats(loop) && relies_on_uniform_index(m, resource))
            decorate(m, resource, SpvDecorationNonUniform);
}

Id resolve_use(Builder *b, const Inst *use, Id resource)
{
    Module *m = b->m;
    mark_if_loop_is_left(m, resource, use);
    bool is_pointer = is_pointer_type(m, type_of(m, resource));
    if (is_pointer == is_pointer_type(m, use->type))
        return resource;
    if (!is_pointer)
        return 0;
    Id type = pointed_type(m, def(m, resource));
    return BUILD(b, SpvOpLoad, type ? type : use->type, resource);
}

static Id fold_capture(Module *m, Inst *capture)
{
    const Inst *resource = captured_resource_def(m, capture);
    if (resource->op == OP_USE && is_handle(m, capture->type))
        return used_handle(m, resource);
    if (holds_handle(m, capture->type))
        return 0;
    /* This is plain data that sits beside resources in a global struct. */
    rewrite_inst(m, capture, SpvOpLoad, WORDS(resource->id));
    return capture->id;
}

/* The chain that a captured element comes through, if its last index is `index`. */
static const Inst *element_chain(const Module *m, const Inst *capture, uint32_t index)
{
    const Inst *chain = capture->op == OP_CAPTURE ? captured_resource_def(m, capture) : NULL;
    uint32_t last = 0;
    bool fits = chain && is_access_chain(chain) && chain->count > AT_AccessChain_Indexes
                && constant_index(m, last_operand(m, chain), &last) && last == index;
    return fits ? chain : NULL;
}

/* DXC copies a bound array element by element. As one capture it needs no table of indices. */
static Id join_captures(Builder *b, Inst *array)
{
    Module *m = b->m;
    const Inst *first = array->count ? element_chain(m, def(m, leading_id(m, array)), 0) : NULL;
    if (!first || op_of(m, array->type) != SpvOpTypeArray)
        return 0;
    for (uint32_t i = 1; i < array->count; i++) {
        const Inst *chain = element_chain(m, arg_def(m, array, i), i);
        if (!chain || !differ_only_in_last(m, first, chain))
            return 0;
    }
    Id whole = last_indexed_type(m, first);
    if (op_of(m, whole) != SpvOpTypeArray || element_count(m, whole) != array->count)
        return 0;
    /* All the indices but the last lead to the array. */
    Id pointer = build_chain(b, chain_base(m, first), ARGS_FROM(first, AT_AccessChain_Indexes) - 1);
    rewrite_inst(m, array, OP_CAPTURE, WORDS(pointer));
    return array->id;
}

Id fold_handles(Builder *b, Inst *inst)
{
    Module *m = b->m;
    switch (inst->op) {
    case OP_USE:
        return used_handle_def(m, inst)->op == OP_CAPTURE
                   ? resolve_use(b, inst, captured_resource(m, used_handle_def(m, inst)))
                   : 0;
    case OP_CAPTURE:
        return fold_capture(m, inst);
    case SpvOpCompositeConstruct:
        return join_captures(b, inst);
    case SpvOpCompositeExtract:
        return extracted_from_def(m, inst)->op == OP_LOST && holds_handle(m, inst->type)
                   ? build(b, OP_LOST, inst->type, NULL, 0)->id
                   : 0;
    default:
        return 0;
    }
}
