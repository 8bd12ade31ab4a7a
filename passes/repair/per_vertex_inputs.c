/* GetAttributeAtVertex makes DXC widen a `nointerpolation` value to an array of three vertices. It
 * widens a struct's member in the type, so for every variable of that type, and it adds the index
 * only to the accesses that it knows of. Any other access means the first vertex.
 *
 *     OpAccessChain %float_pointer %blended %member   ->   ... %blended %member %zero
 *
 * For a part of such a value, DXC first goes to vertex 0, and puts the vertex that was asked for
 * last:
 *
 *     %first = OpAccessChain %pointer %paint %member %zero
 *              OpAccessChain %pointer %first %layer %vertex   ->   ... %paint %member %vertex
 * %layer
 */
#include "repair/steps.h"

enum { VERTICES = 3 };

static bool is_widened(const Module *m, Id type, Id plain)
{
    return op_of(m, type) == SpvOpTypeArray && element_count(m, type) == VERTICES
           && element_type(m, type, 0) == plain;
}

static Id for_each_vertex(Builder *b, Id type, Id value)
{
    return BUILD(b, SpvOpCompositeConstruct, type, value, value, value);
}

static bool widen_members(Module *m, Inst *construct)
{
    Builder b = builder_before(m, construct);
    bool changed = false;
    for (uint32_t i = 0; op_of(m, construct->type) == SpvOpTypeStruct && i < construct->count;
         i++) {
        Id member = element_type(m, construct->type, i), value = arg(m, construct, i);
        if (is_widened(m, member, type_of(m, value))) {
            Id widened = for_each_vertex(&b, member, value);
            construct->args[i] = widened;
            changed = true;
        }
    }
    return changed;
}

/* The chain's last index is the vertex, and belongs where its base chose vertex 0. */
static bool move_vertex_outward(Module *m, Inst *chain)
{
    Words inner = {0};
    append_words(&m->scratch, &inner, chain->args + 1, chain->count - 2u);
    const Inst *first = arg_def(m, chain, 0);
    uint32_t vertex = 1;
    if (!is_access_chain(first) || first->count < 2
        || !constant_index(m, arg(m, first, first->count - 1u), &vertex) || vertex)
        return false;
    Id all = indexed_type(m, chain_base_type(m, first), first->args + 1, first->count - 2u);
    if (!is_widened(m, all, target_type(m, first->id)))
        return false;
    Words args = {0};
    append_words(&m->scratch, &args, first->args, first->count - 1u);
    vec_push(&m->scratch, args, arg(m, chain, chain->count - 1u));
    append_words(&m->scratch, &args, inner.items, inner.count);
    rewrite_inst(m, chain, chain->op, args.items, args.count);
    return true;
}

static bool mend_chain(Module *m, Inst *chain)
{
    Id declared = target_type(m, chain->id);
    if (chain->count < 2 || !declared)
        return false;
    if (is_widened(m, chain_target_type(m, chain), declared)) {
        append_args(m, chain, WORDS(uint_constant(m, 0)));
        return true;
    }
    return indexed_type(m, chain_base_type(m, chain), chain->args + 1, chain->count - 2u)
               == declared
           && move_vertex_outward(m, chain);
}

bool mend_per_vertex_access(Mender *mender, Inst *inst)
{
    Module *m = mender->m;
    if (!has_any_decoration(m, SpvDecorationPerVertexKHR))
        return false;
    if (inst->op == SpvOpCompositeConstruct)
        return widen_members(m, inst);
    if (inst->op == SpvOpAccessChain)
        return mend_chain(m, inst);
    if (inst->op != SpvOpCompositeExtract || !is_widened(m, extracted_type(m, inst), inst->type))
        return false;
    append_args(m, inst, WORDS(0));
    return true;
}
