/* DXC makes every groupshared variable that has the payload's type a payload. Ahead of DispatchMesh
 * each invocation then copies the real one whole to the last of them, which is a data race, and
 * mostly a copy onto itself:
 *
 *            OpControlBarrier ...                    OpControlBarrier ...
 *     %all = OpLoad %Batch %batch              =>    OpEmitMeshTasksEXT %x %y %z %batch
 *            OpStore %batch %all
 *            OpEmitMeshTasksEXT %x %y %z %batch
 *
 * In a mesh shader, such a variable becomes the payload that the shader is given. */
#include "legalize/writers.h"
#include "repair/steps.h"

static bool is_payload(const Inst *inst)
{
    return is_variable_in(inst, SpvStorageClassTaskPayloadWorkgroupEXT);
}

/* The arguments of DispatchMesh lie between its barrier and the instruction, and may branch. */
static const Inst *barrier_before(Module *m, const Inst *emit)
{
    analyze_cfg(m, emit->block->function);
    for (const Block *block = emit->block; block; block = block->cfg.idom)
        for (const Inst *inst = block->code.last; inst; inst = inst->prev)
            if (inst->op == SpvOpControlBarrier)
                return inst;
    return NULL;
}

static void remove_whole_copy(Module *m, const Inst *emit, Id payload)
{
    const Inst *barrier = barrier_before(m, emit);
    const Inst *load = barrier ? next_code(barrier) : NULL;
    if (!load || load->op != SpvOpLoad || accessed_pointer(m, load) != payload)
        return;
    Inst *store = next_code(load);
    if (store->op == SpvOpStore && stored_value_def(m, store) == load
        && is_payload(accessed_pointer_def(m, store))) {
        require_editable(m, store, BLOCKS_LEGALIZATION);
        remove_inst(m, store);
    }
}

/* Returns the payloads that are dispatched. */
static Map repair_dispatches(Module *m)
{
    Map dispatched = {0};
    for_each_function(m, fn)
        for_each_block(fn, block) {
            const Inst *emit = terminator(block);
            Id payload =
                emit->op == SpvOpEmitMeshTasksEXT ? operand_named(m, emit, ROLE_Payload) : 0;
            if (!payload)
                continue;
            map_set(&m->scratch, &dispatched, payload, true);
            remove_whole_copy(m, emit, payload);
        }
    return dispatched;
}

static void make_groupshared(Module *m, Inst *variable)
{
    /* A mesh shader's wrapper reads its payload whole. That load gets a variable of its own. */
    InstVec calls = source_calls(m, SpvExecutionModelMeshEXT);
    for (uint32_t i = 0; i < calls.count; i++)
        for (Inst *inst = calls.items[i]->prev; inst; inst = inst->prev)
            if (inst->op == SpvOpLoad && accessed_pointer(m, inst) == variable->id)
                set_arg(
                    m, inst, AT_Load_Pointer,
                    add_global(m, SpvOpVariable, variable->type, WORDS(variable_storage(variable)))
                        ->id);
    set_type(m, variable, pointer_type(m, SpvStorageClassWorkgroup, target_type(m, variable->id)));
    rewrite_inst(m, variable, SpvOpVariable, WORDS(SpvStorageClassWorkgroup));
}

void repair_task_payloads(Module *m)
{
    InstVec payloads = {0};
    for_each_in(m->globals, inst)
        if (is_payload(inst) && !is_pinned(m, inst->id))
            vec_push(&m->scratch, payloads, inst);
    if (!payloads.count)
        return;
    Map dispatched = repair_dispatches(m);
    Writers writers = {.m = m};
    /* Only a task shader may write a payload, and only to dispatch it. */
    for (uint32_t n = 0; n < payloads.count; n++)
        if (!map_get(&dispatched, payloads.items[n]->id)
            && writers_of(&writers, payloads.items[n]).count)
            make_groupshared(m, payloads.items[n]);
}
