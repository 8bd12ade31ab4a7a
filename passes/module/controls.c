/* Small changes to how a driver treats functions and control flow: maximal reconvergence,
 * DontInline, and OpUnreachable in a loop, which some drivers mishandle.
 *
 *     %body: OpUnreachable    =>    %body: OpBranch %loop_merge */
#include "module/module.h"
#include "module/stages.h"
#include "optimize/engine.h"

const char *check_reconvergence_action(const char *action)
{
    bool is_known = strcmp(action, "add") == 0 || strcmp(action, "remove") == 0;
    return is_known ? NULL : "it must be add or remove";
}

static void refuse_regrouping(Module *m)
{
    const Stages *callers = find_calling_stages(m);
    for_each_function(m, fn)
        for_each_inst_of(fn, inst)
            if (callers[fn->header.id] && may_regroup_invocations(inst->op))
                fail(m, inst, "reconvergence-impossible",
                     "Vulkan allows no maximal reconvergence where %s may regroup "
                     "invocations; drop --modify-maximal-reconvergence=add for this shader",
                     opcode_name(inst->op));
}

void modify_maximal_reconvergence(Module *m, const char *action)
{
    static const char extension[] = "SPV_KHR_maximal_reconvergence";
    for_each_in(m->modes, mode)
        if (mode->op == SpvOpExecutionMode
            && mode->args[AT_ExecutionMode_Mode] == SpvExecutionModeMaximallyReconvergesKHR)
            list_remove(m, &m->modes, mode);
    if (strcmp(action, "remove") == 0) {
        remove_extension(m, extension);
        return;
    }

    if (m->settings.targets_vulkan)
        refuse_regrouping(m);

    /* A mode belongs to a function, which several entry points may share. */
    SideTable *seen = open_table(m);
    for (uint32_t i = 0; i < m->entry_points.count; i++) {
        Inst *function = def(m, resolve(m, m->entry_points.items[i].function));
        if (!function || !note_once(seen, function->id))
            continue;
        list_insert(&m->modes, NULL,
                    new_inst(m, SpvOpExecutionMode, 0,
                             WORDS(function->id, SpvExecutionModeMaximallyReconvergesKHR)));
        add_extension(m, extension);
        if (!has_capability(m, SpvCapabilityShader))
            add_capability(m, SpvCapabilityShader);
    }
}

void remove_dont_inline(Module *m)
{
    for_each_function(m, fn)
        set_dont_inline(m, fn, false);
}

/* Returns whether an edge was added that a definition may not dominate. */
static bool break_instead_of_unreachable(Module *m, Function *fn)
{
    analyze_cfg(m, fn);
    bool added_live_edge = false;
    for (uint32_t i = 0; i < fn->order.count; i++) {
        Block *block = fn->order.items[i];
        const Block *loop = block->cfg.loop;
        /* Only the last block of a continue construct may leave it. */
        if (terminator(block)->op != SpvOpUnreachable || !loop
            || (loop->continue_target != loop
                && block->cfg.order >= loop->continue_target->cfg.order))
            continue;
        set_branch(m, block, loop->merge);
        for_each_phi(loop->merge, phi)
            add_phi_entry(m, phi, undefined_value(m, phi->type), block);
        added_live_edge |= block->cfg.reachable;
    }
    return added_live_edge;
}

void avoid_unreachable_in_loops(Module *m)
{
    if (!may_have(m, SpvOpUnreachable))
        return;
    for_each_editable_function(m, fn) {
        if (break_instead_of_unreachable(m, fn)) {
            repair_dominance(m, fn);
            place_descriptor_loads(m, fn);
        }
    }
}
