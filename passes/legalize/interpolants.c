/* An interpolation function needs a pointer to the input itself. DXC gives it a local copy of the
 * input, which may since have been passed on, taken apart, swizzled or chosen by a branch.
 *
 *     OpStore %copy (OpLoad %input)
 *     %r = InterpolateAtCentroid %copy   =>   %r = InterpolateAtCentroid %input */
#include "legalize/legalize.h"
#include "legalize/writers.h"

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
    bool may_interpolate = m->settings.no_gating || declares_capability(m, SpvCapabilityLinkage);
    for (uint32_t i = 0; i < m->entry_points.count; i++)
        may_interpolate |= m->entry_points.items[i].model == SpvExecutionModelFragment;
    InstVec found = {0};
    if (!may_interpolate)
        return found;
    for_each_editable_inst(m, inst)
        if (is_interpolation(m, inst))
            vec_push(&m->scratch, found, inst);
    return found;
}

void detach_interpolants(Module *m)
{
    InstVec found = find_interpolations(m);
    for (uint32_t n = 0; n < found.count; n++) {
        Inst *inst = found.items[n];
        Builder b = builder_before(m, inst);
        if (interpolates_copy(m, inst) && !is_detached_interpolation(m, inst))
            set_arg(m, inst, INTERPOLANT, build_load(&b, arg(m, inst, INTERPOLANT)));
    }
}

typedef struct {
    Builder b;
    const Inst *original;
    Writers *writers;
    uint32_t depth, steps;
} Trace;

static Id interpolate(Trace *t, Id value, Words path);

static Words joined(Module *m, IndexPath outer, Words path)
{
    Words whole = {0};
    for (uint32_t i = 0; i < outer.count; i++)
        vec_push(&m->scratch, whole, uint_constant(m, outer.steps[i]));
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
    set_arg(m, copy, INTERPOLANT, pointer);
    set_type(m, copy, type);
    return copy->id;
}

/* Repeats an instruction that only rearranges vectors, on the interpolated values of its first
 * `count` operands. */
static Id interpolate_operands(Trace *t, const Inst *inst, uint32_t count)
{
    Module *m = t->b.m;
    Id *args = arena_copy(&m->scratch, inst->args, inst->count * sizeof *args);
    for (uint32_t i = 0; i < count; i++) {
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
    for_each_phi_entry(phi, i)
        add_phi_entry(m, choice, uint_constant(m, i), entry_block(m, phi, i));
    Id result = interpolate(t, leading_id(m, phi), path);
    for (uint32_t i = PHI_ENTRY_WORDS; result && i < phi->count; i += PHI_ENTRY_WORDS) {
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
static Id only_value_of(Writers *writers, const Inst *variable)
{
    InstVec stores = writers_of(writers, variable);
    bool is_whole = stores.count == 1 && stores.items[0]->op == SpvOpStore
                    && accessed_pointer(writers->m, stores.items[0]) == variable->id;
    return is_whole ? stored_value(writers->m, stores.items[0]) : 0;
}

static Id interpolate_load(Trace *t, const Inst *load, Words path)
{
    Module *m = t->b.m;
    const Inst *pointer = accessed_pointer_def(m, load);
    const Inst *base = is_access_chain(pointer) ? chain_base_def(m, pointer) : pointer;
    Words whole = {0};
    if (base != pointer)
        append_words(&m->scratch, &whole, ARGS_FROM(pointer, AT_AccessChain_Indexes));
    append_words(&m->scratch, &whole, path.items, path.count);
    if (base->op != SpvOpVariable || !base->block)
        return interpolate_input(t, base->id, whole);
    Id value = only_value_of(t->writers, base);
    return value ? interpolate(t, value, whole) : 0;
}

static Id interpolate_whole(Trace *t, const Inst *inst)
{
    switch (inst->op) {
    case SpvOpVectorShuffle:
    case SpvOpCompositeInsert:
    case SpvOpVectorInsertDynamic:
        return interpolate_operands(t, inst, 2);
    case SpvOpCompositeConstruct:
        return interpolate_operands(t, inst, inst->count);
    case SpvOpVectorExtractDynamic:
    case SpvOpCompositeExtract:
    case SpvOpFConvert:
    case SpvOpFNegate:
        return interpolate_operands(t, inst, 1);
    default:
        return is_global(inst) ? inst->id : 0;
    }
}

static Id interpolate_inst(Trace *t, const Inst *inst, Words path)
{
    Module *m = t->b.m;
    bool is_from_vector = inst->op == SpvOpCompositeExtract
                          && op_of(m, type_of(m, extracted_from(m, inst))) == SpvOpTypeVector;
    if (inst->op == SpvOpLoad)
        return interpolate_load(t, inst, path);
    if (inst->op == SpvOpPhi)
        return interpolate_phi(t, inst, path);
    if (inst->op == SpvOpSelect) {
        Id if_true = interpolate(t, value_if_true(m, inst), path);
        return select_between(t, select_condition(m, inst), if_true,
                              interpolate(t, value_if_false(m, inst), path));
    }
    if (inst->op == SpvOpCopyObject || inst->op == SpvOpCopyLogical)
        return interpolate(t, only_operand(m, inst), path);
    if (inst->op == SpvOpCompositeExtract && !is_from_vector)
        return interpolate(t, extracted_from(m, inst), joined(m, index_path(inst), path));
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
    InstVec found = find_interpolations(m);
    Writers writers = {.m = m};
    bool changed = false;
    for (uint32_t n = 0; n < found.count; n++) {
        Inst *inst = found.items[n];
        if (!is_detached_interpolation(m, inst))
            continue;
        Trace t = {.b = builder_before(m, inst), .original = inst, .writers = &writers};
        Id result = interpolate(&t, arg(m, inst, INTERPOLANT), (Words){0});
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
