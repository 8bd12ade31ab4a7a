/* An interpolation function needs a pointer to the input itself. DXC gives it a local copy of the
 * input, which may since have been passed on, taken apart, swizzled or chosen by a branch. */
#include "legalize/legalize.h"

#include <spirv/unified1/GLSL.std.450.h>

enum { DEEPEST_TRACE = 32, MOST_STEPS = 4096 };

bool is_interpolation(const Module *m, const Inst *inst)
{
    return is_interpolating(operation_of(m, inst));
}

bool is_detached_interpolation(const Module *m, const Inst *inst)
{
    return is_interpolation(m, inst) && !is_pointer_type(m, type_of(m, arg(m, inst, INTERPOLANT)));
}

bool interpolates_copy(const Module *m, const Inst *inst)
{
    return is_detached_interpolation(m, inst)
           || (is_interpolation(m, inst)
               && storage_class(m, type_of(m, arg(m, inst, INTERPOLANT))) != SpvStorageClassInput);
}

static InstVec find_interpolations(Module *m)
{
    InstVec found = {0};
    for_each_editable_function(m, fn)
        for_each_block(fn, block)
            for_each_inst(block, inst)
                if (is_interpolation(m, inst))
                    vec_push(&m->scratch, found, inst);
    return found;
}

static bool may_interpolate(const Module *m)
{
    for (uint32_t i = 0; i < m->entry_points.count; i++)
        if (m->entry_points.items[i].model == SpvExecutionModelFragment)
            return true;
    return m->settings.no_gating || declares_capability(m, SpvCapabilityLinkage);
}

void detach_interpolants(Module *m)
{
    InstVec found = may_interpolate(m) ? find_interpolations(m) : (InstVec){0};
    for (uint32_t n = 0; n < found.count; n++) {
        Inst *inst = found.items[n];
        Builder b = builder_before(m, inst);
        if (interpolates_copy(m, inst) && !is_detached_interpolation(m, inst))
            inst->args[INTERPOLANT] = build_load(&b, inst->args[INTERPOLANT]);
    }
}

typedef struct {
    Builder b;
    const Inst *original;
    uint32_t depth, steps;
} Trace;

static Id interpolate(Trace *t, Id value, Words path);

static Words joined(Module *m, const uint32_t *indices, uint32_t count, Words path)
{
    Words whole = {0};
    for (uint32_t i = 0; i < count; i++)
        vec_push(&m->scratch, whole, uint_constant(m, indices[i]));
    append_words(&m->scratch, &whole, path.items, path.count);
    return whole;
}

static Id interpolate_input(Trace *t, Id pointer, Words path)
{
    Module *m = t->b.m;
    if (storage_class(m, type_of(m, pointer)) != SpvStorageClassInput)
        return 0;
    pointer = build_chain(&t->b, pointer, path.items, path.count);
    Id type = pointee_type(m, type_of(m, pointer));
    if (op_of(m, component_type(m, type)) != SpvOpTypeFloat)
        return 0;
    Inst *copy = build_copy(&t->b, t->original);
    copy->args[INTERPOLANT] = pointer;
    set_type(m, copy, type);
    return copy->id;
}

/* Repeats an instruction that only rearranges vectors, on their interpolated values. */
static Id interpolate_operands(Trace *t, const Inst *inst, uint32_t first, uint32_t end)
{
    Module *m = t->b.m;
    Id *args = arena_copy(&m->scratch, inst->args, inst->count * sizeof *args);
    for (uint32_t i = first; i < end; i++) {
        args[i] = interpolate(t, arg(m, inst, i), (Words){0});
        if (!args[i])
            return 0;
    }
    return build(&t->b, inst->op, inst->type, args, inst->count)->id;
}

static Id select_between(Trace *t, Id condition, Id if_true, Id if_false)
{
    if (!if_true || !if_false)
        return 0;
    return build_select(&t->b, condition, if_true, if_false);
}

/* Each candidate is interpolated here, and a phi of their numbers picks one. */
static Id interpolate_phi(Trace *t, const Inst *phi, Words path)
{
    Module *m = t->b.m;
    if (phi->block->continue_target)
        return 0;
    Inst *choice = add_phi(m, phi->block, uint_type(m));
    for (uint32_t i = 0; i < phi->count; i += 2)
        add_phi_entry(m, choice, uint_constant(m, i), arg_block(m, phi, i + 1));
    Id result = interpolate(t, arg(m, phi, 0), path);
    for (uint32_t i = 2; result && i < phi->count; i += 2) {
        Id is_chosen = BUILD(&t->b, SpvOpIEqual, bool_type(m), choice->id, uint_constant(m, i));
        result = select_between(t, is_chosen, interpolate(t, arg(m, phi, i), path), result);
    }
    return result;
}

/* An array that was put together from inputs, and is indexed at run time. */
static Id interpolate_element(Trace *t, const Inst *array, Words path)
{
    Module *m = t->b.m;
    Id index = path.items[0], result = 0;
    Words rest = {path.items + 1, path.count - 1, 0};
    uint32_t fixed = 0;
    if (constant_index(m, index, &fixed))
        return fixed < array->count ? interpolate(t, arg(m, array, fixed), rest) : 0;
    for (uint32_t i = 0; i < array->count && (result || !i); i++) {
        Id element = interpolate(t, arg(m, array, i), rest);
        Id is_chosen = BUILD(&t->b, SpvOpIEqual, bool_type(m), index,
                             scalar_constant(m, type_of(m, index), i));
        result = i ? select_between(t, is_chosen, element, result) : element;
    }
    return result;
}

/* The one value that a local variable is ever given, as a whole. */
static Id only_value_of(const Module *m, const Inst *variable)
{
    Id value = 0;
    for_each_block(variable->block->function, block)
        for_each_inst(block, inst)
            if (may_write_to(m, inst, variable)) {
                if (value || inst->op != SpvOpStore || inst->args[0] != variable->id)
                    return 0;
                value = arg(m, inst, 1);
            }
    return value;
}

static Id interpolate_load(Trace *t, const Inst *load, Words path)
{
    Module *m = t->b.m;
    const Inst *pointer = arg_def(m, load, 0);
    const Inst *base = is_access_chain(pointer) ? arg_def(m, pointer, 0) : pointer;
    Words whole = {0};
    if (base != pointer)
        append_words(&m->scratch, &whole, pointer->args + 1, pointer->count - 1u);
    append_words(&m->scratch, &whole, path.items, path.count);
    if (base->op != SpvOpVariable || !base->block)
        return interpolate_input(t, base->id, whole);
    Id value = only_value_of(m, base);
    return value ? interpolate(t, value, whole) : 0;
}

static Id interpolate_whole(Trace *t, const Inst *inst)
{
    switch (inst->op) {
    case SpvOpVectorShuffle:
    case SpvOpCompositeInsert:
    case SpvOpVectorInsertDynamic:
        return interpolate_operands(t, inst, 0, 2);
    case SpvOpCompositeConstruct:
        return interpolate_operands(t, inst, 0, inst->count);
    case SpvOpVectorExtractDynamic:
    case SpvOpCompositeExtract:
    case SpvOpFConvert:
    case SpvOpFNegate:
        return interpolate_operands(t, inst, 0, 1);
    default:
        return is_global(inst) ? inst->id : 0;
    }
}

static Id interpolate_inst(Trace *t, const Inst *inst, Words path)
{
    Module *m = t->b.m;
    bool is_from_vector = inst->op == SpvOpCompositeExtract
                          && op_of(m, type_of(m, arg(m, inst, 0))) == SpvOpTypeVector;
    if (inst->op == SpvOpLoad)
        return interpolate_load(t, inst, path);
    if (inst->op == SpvOpPhi)
        return interpolate_phi(t, inst, path);
    if (inst->op == SpvOpSelect) {
        Id if_true = interpolate(t, arg(m, inst, 1), path);
        return select_between(t, arg(m, inst, 0), if_true, interpolate(t, arg(m, inst, 2), path));
    }
    if (inst->op == SpvOpCopyObject || inst->op == SpvOpCopyLogical)
        return interpolate(t, arg(m, inst, 0), path);
    if (inst->op == SpvOpCompositeExtract && !is_from_vector)
        return interpolate(t, arg(m, inst, 0), joined(m, inst->args + 1, inst->count - 1u, path));
    if (path.count && op_of(m, inst->type) != SpvOpTypeVector)
        return inst->op == SpvOpCompositeConstruct ? interpolate_element(t, inst, path) : 0;
    Id whole = interpolate_whole(t, inst);
    if (!whole || !path.count)
        return whole;
    return BUILD(&t->b, SpvOpVectorExtractDynamic, component_type(m, inst->type), whole,
                 path.items[0]);
}

/* The part `path` of the value, interpolated anew. 0 if it is not made of inputs. */
static Id interpolate(Trace *t, Id value, Words path)
{
    if (t->depth == DEEPEST_TRACE || ++t->steps > MOST_STEPS)
        return 0;
    t->depth++;
    Id result = interpolate_inst(t, def(t->b.m, value), path);
    t->depth--;
    return result;
}

bool attach_interpolants(Module *m)
{
    InstVec found = may_interpolate(m) ? find_interpolations(m) : (InstVec){0};
    bool changed = false;
    for (uint32_t n = 0; n < found.count; n++) {
        Inst *inst = found.items[n];
        if (!is_detached_interpolation(m, inst))
            continue;
        Trace t = {.b = builder_before(m, inst), .original = inst};
        Id result = interpolate(&t, inst->args[INTERPOLANT], (Words){0});
        if (result)
            replace_inst(m, inst, result);
        changed = true;
    }

    /* An index that was computed in one branch may now be used after the merge. */
    if (changed)
        for_each_editable_function(m, fn)
            repair_dominance(m, fn);
    return changed;
}
