/* An image, a sampler or an acceleration structure must be loaded, and combined, in the block that
 * consumes it. The engine shares such values freely, so that what is computed from them can be
 * shared too, and this puts a copy in each block afterwards.
 *
 *     %image = OpLoad %Image %p
 *     %later = OpLabel                     =>    %later = OpLabel
 *     %t = OpImageFetch %v4 %image %xy           %image = OpLoad %Image %p
 *                                                %t = OpImageFetch %v4 %image %xy
 */
#include "analysis/uses.h"
#include "optimize/steps.h"

typedef struct {
    Module *m;
    Map copies; /* from an original and a label to the copy in that block */
    InstVec values;
} Placement;

static bool is_movable(const Module *m, const Inst *value)
{
    return value->block && is_descriptor_type(m, value->type) && is_repeatable(m, value);
}

/* Stops at the first copy that it makes and returns it, since its operands come first. */
static Inst *place_operands(Placement *p, Inst *user)
{
    Module *m = p->m;
    for_each_id_arg(user, i) {
        Inst *value = arg_def(m, user, i);
        if (value->block == user->block || !is_movable(m, value))
            continue;
        uint64_t key = pair_key(value->id, user->block->label.id);
        if (!map_get(&p->copies, key)) {
            Builder b = builder_before(m, user);
            Inst *copy = build_copy(&b, value);
            map_set(&m->scratch, &p->copies, key, copy->id);
            return copy;
        }
        set_arg(m, user, i, map_get(&p->copies, key));
    }
    return NULL;
}

void place_descriptor_loads(Module *m, Function *fn)
{
    if (fn->frozen || fn->first == fn->last
        || !(may_have(m, SpvOpTypeImage) || may_have(m, SpvOpTypeSampler)
             || may_have(m, SpvOpTypeAccelerationStructureKHR)))
        return;
    Placement p = {.m = m};
    for_each_block(fn, block)
        for (Inst *inst = block->code.first; inst;) {
            if (is_arithmetic(inst)) {
                inst = inst->next;
                continue;
            }
            Inst *copy = inst->op == SpvOpPhi || is_debug(inst) ? NULL : place_operands(&p, inst);
            if (is_movable(m, inst))
                vec_push(&m->scratch, p.values, inst);
            inst = copy ? copy : inst->next;
        }
    if (p.copies.count)
        remove_if_unused(m, fn, &p.values);
}
