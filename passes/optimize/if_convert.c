/* Replaces a small selection whose arms have no effects with selects.
 *
 *     OpBranchConditional %c %then %merge
 *     %then = OpLabel
 *     %x = OpFAdd %float %a %b                  =>    %x = OpFAdd %float %a %b
 *     %merge = OpLabel                                %r = OpSelect %float %c %x %a
 *     %r = OpPhi %float %x %then %a %header
 */
#include "debug/debug.h"
#include "optimize/steps.h"

/* How many instructions of both arms may run always. A branch costs about this much on a GPU. */
enum { USUAL_BUDGET = 8, FLATTEN_BUDGET = 64 };

/* A driver knows better whether a quotient, a sine or a matrix product is worth skipping, and it
 * cannot get back a branch that we removed. */
static bool is_costly(uint32_t op)
{
    return is_approximate(op) || is_geometry(op);
}

/* The instructions in an arm, or more than any budget if it must stay a branch. */
static uint32_t arm_cost(const Module *m, const Block *arm, const Block *merge, bool is_wanted)
{
    if (arm == merge)
        return 0;
    const Inst *branch = terminator(arm);
    if (arm->merge || arm->cfg.pred_count != 1 || arm->cfg.merge_of || arm->cfg.continue_of
        || branch->op != SpvOpBranch || target_block(m, branch) != merge)
        return FLATTEN_BUDGET + 1;
    uint32_t cost = 0;
    for (const Inst *inst = arm->code.first; inst != branch && cost <= FLATTEN_BUDGET;
         inst = inst->next) {
        if (effects_of(m, inst) || (!is_wanted && is_costly(operation_of(m, inst))))
            return FLATTEN_BUDGET + 1;
        /* Moving components around is free once registers are allocated. */
        cost += !is_debug(inst) && !moves_components(inst->op);
    }
    return cost;
}

static bool can_select(const Module *m, Id type)
{
    const Inst *scalar = def(m, component_type(m, type));
    bool is_plain =
        scalar->op == SpvOpTypeBool || scalar->op == SpvOpTypeInt
        || (scalar->op == SpvOpTypeFloat && scalar->count == AT_TypeFloat_FloatingPointEncoding);
    return is_plain && fits_phi(m, type);
}

/* Before SPIR-V 1.4 a select of vectors needs a vector of conditions too. */
static bool may_grow(const Module *m, Id type)
{
    return component_count(m, type) > 1 && m->version < SPIRV_VERSION(1, 4);
}

static void hoist_arm(Module *m, Block *arm, Block *header, Block *merge)
{
    if (arm == merge)
        return;
    retire_debug_records(m, arm, merge);
    while (arm->code.first->next)
        move_inst(header, terminator(header), arm->code.first);
    remove_block(m, arm);
}

bool convert_to_selects(Module *m, Block *header, Block *merge, uint32_t features)
{
    Inst *branch = terminator(header);
    if (branch->op != SpvOpBranchConditional || header->continue_target
        || header->control & SpvSelectionControlDontFlattenMask || merge->cfg.pred_count != 2
        || merge->continue_target)
        return false;
    Block *yes = block_if(m, branch, true), *no = block_if(m, branch, false);
    bool is_wanted =
        header->control & SpvSelectionControlFlattenMask || features & FEATURE_FOR_SIZE;
    if (yes == no
        || arm_cost(m, yes, merge, is_wanted) + arm_cost(m, no, merge, is_wanted)
               > (is_wanted ? FLATTEN_BUDGET : USUAL_BUDGET))
        return false;
    for_each_phi(merge, phi)
        if (!can_select(m, phi->type) || (features & FEATURE_FOR_SIZE && may_grow(m, phi->type)))
            return false;
    if (!allow_rewrite(m))
        return false;

    Builder b = builder_before(m, branch);
    hoist_arm(m, yes, header, merge);
    hoist_arm(m, no, header, merge);
    for_each_phi(merge, phi) {
        Id select = build_select(&b, branch_condition(m, branch),
                                 phi_value(m, phi, yes == merge ? header : yes),
                                 phi_value(m, phi, no == merge ? header : no));
        set_decorations(m, select, decorations(m, phi->id));
        replace_inst(m, phi, select);
    }
    clear_merge(header);
    set_branch(m, header, merge);
    return true;
}
