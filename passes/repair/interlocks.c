/* For a RasterizerOrderedStructuredBuffer, DXC emits the interlocks but not the execution mode that
 * they need. It also leaves them out where an element is not loaded or stored on the spot.
 *
 *     OpFunctionCall %void %blend %element   =>   OpBeginInvocationInterlockEXT
 *                                                 OpFunctionCall %void %blend %element
 *                                                 OpEndInvocationInterlockEXT
 *
 * Legalization later joins all the sections into one. HLSL has only ordered views. */
#include "repair/steps.h"
#include "support/text.h"

static bool is_ordered_block(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypeStruct
           && starts_with(name_of(m, type), "type.RasterizerOrdered");
}

/* A pointer into such a buffer, as opposed to one that stands for the buffer. */
static bool points_into_ordered_view(const Module *m, const Inst *pointer)
{
    for (; pointer && is_access_chain(pointer); pointer = chain_base_def(m, pointer))
        if (is_ordered_block(m, without_arrays(m, chain_base_type(m, pointer))))
            return !is_block_type(m, target_type(m, pointer->id));
    return false;
}

static bool accesses_ordered_view(const Module *m, const Inst *inst)
{
    if (is_debug(inst) || base_arg(inst) >= 0 || is_terminator(inst->op) || inst->op == SpvOpPhi)
        return false;
    for_each_id_arg(inst, i)
        if (points_into_ordered_view(m, arg_def(m, inst, i)))
            return true;
    return false;
}

static void lock_accesses(Module *m, const Function *fn)
{
    for_each_inst_of(fn, inst) {
        if (!accesses_ordered_view(m, inst))
            continue;
        require_editable(m, inst, BLOCKS_LEGALIZATION);
        Builder before = builder_before(m, inst), after = builder_after(m, inst);
        build(&before, SpvOpBeginInvocationInterlockEXT, 0, NULL, 0);
        build(&after, SpvOpEndInvocationInterlockEXT, 0, NULL, 0);
    }
}

static bool locks(FunctionVec functions)
{
    for (uint32_t n = 0; n < functions.count; n++)
        for_each_inst_of(functions.items[n], inst)
            if (inst->op == SpvOpBeginInvocationInterlockEXT)
                return true;
    return false;
}

static bool has_interlock_mode(const Module *m, Id function)
{
    for_each_in(m->modes, mode)
        if (mode->op == SpvOpExecutionMode && arg(m, mode, AT_ExecutionMode_EntryPoint) == function
            && mode->args[AT_ExecutionMode_Mode] >= SpvExecutionModePixelInterlockOrderedEXT
            && mode->args[AT_ExecutionMode_Mode]
                   <= SpvExecutionModeShadingRateInterlockUnorderedEXT)
            return true;
    return false;
}

/* As DXC chooses for a texture: by the last of SV_SampleIndex and SV_ShadingRate that is read. */
static SpvExecutionMode interlock_mode(const Module *m, const EntryPoint *entry)
{
    SpvExecutionMode mode = SpvExecutionModePixelInterlockOrderedEXT;
    for (uint32_t i = 0; i < entry->interface.count; i++) {
        uint32_t built_in = built_in_of(m, resolve(m, entry->interface.items[i]));
        if (built_in == SpvBuiltInSampleId)
            mode = SpvExecutionModeSampleInterlockOrderedEXT;
        else if (built_in == SpvBuiltInShadingRateKHR)
            mode = SpvExecutionModeShadingRateInterlockOrderedEXT;
    }
    return mode;
}

static void add_interlock_mode(Module *m, const EntryPoint *entry, Id function)
{
    SpvExecutionMode mode = interlock_mode(m, entry);
    list_insert(&m->modes, NULL, new_inst(m, SpvOpExecutionMode, 0, WORDS(function, mode)));
    add_capability(m, grammar_lists[find_enumerant(KIND_ExecutionMode, mode)->capabilities]);
    add_extension(m, "SPV_EXT_fragment_shader_interlock");
}

void complete_interlocks(Module *m)
{
    bool has_buffers = false;
    for_each_in(m->globals, inst)
        has_buffers |= is_ordered_block(m, inst->id);
    if (!has_buffers && !may_have(m, SpvOpBeginInvocationInterlockEXT))
        return;
    for (uint32_t i = 0; i < m->entry_points.count; i++) {
        const EntryPoint *entry = &m->entry_points.items[i];
        if (entry->model != SpvExecutionModelFragment)
            continue;
        Function *wrapper = function_of(m, resolve(m, entry->function));
        FunctionVec reached = functions_reached_from(m, &wrapper, 1);
        for (uint32_t n = 0; has_buffers && source_call(m, entry) && n < reached.count; n++)
            lock_accesses(m, reached.items[n]);
        if (!has_interlock_mode(m, wrapper->header.id) && locks(reached))
            add_interlock_mode(m, entry, wrapper->header.id);
    }
}
