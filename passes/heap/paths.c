#include "heap/paths.h"

bool is_native_heap(const Module *m, const Inst *inst)
{
    if (!is_variable(inst))
        return false;
    uint32_t built_in = built_in_of(m, inst->id);
    return built_in == SpvBuiltInResourceHeapEXT || built_in == SpvBuiltInSamplerHeapEXT;
}

const Inst *first_native_heap(const Module *m)
{
    if (!may_have(m, SpvOpUntypedVariableKHR))
        return NULL;
    for_each_in(m->globals, inst)
        if (is_native_heap(m, inst))
            return inst;
    return NULL;
}

bool is_heap_wrapper(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypeStruct && element_count(m, type) == 1
           && op_of(m, element_type(m, type, 0)) == SpvOpTypeRuntimeArray;
}

static void trace_chain(const Module *m, const Inst *chain, HeapPath *path)
{
    Id type = chain_base_type(m, chain);
    for (uint32_t i = first_index_at(chain); i < chain->count && type; i++) {
        Id index = arg(m, chain, i);
        Id part = indexed_type(m, type, &index, 1);
        if (op_of(m, type) == SpvOpTypeStruct && !is_heap_wrapper(m, type))
            path->structured = true;
        if (!path->array && is_array_type(m, type) && descriptor_kind(m, part))
            path->array = type;
        type = part;
    }
}

HeapPath trace_heap_pointer(const Module *m, Id pointer)
{
    HeapPath path = {0};
    Inst *inst = def(m, pointer);
    /* The bound also ends the cycles that unreachable code may hold. */
    for (uint32_t steps = 0; inst && steps < LIMIT_TYPE_NESTING; steps++) {
        if (is_untyped_chain(inst)) {
            trace_chain(m, inst, &path);
            inst = arg_def(m, inst, source_arg(inst));
        } else if (inst->op == SpvOpCopyObject) {
            inst = only_operand_def(m, inst);
        } else {
            path.heap = is_native_heap(m, inst) ? inst : NULL;
            break;
        }
    }
    return path;
}
