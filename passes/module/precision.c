/* --relax-float-ops marks 32-bit float operations RelaxedPrecision, and
 * --convert-relaxed-to-half does the marked ones in 16 bits.
 *
 *     OpDecorate %s RelaxedPrecision
 *     %s = OpFAdd %f32 %a %b    =>    %h = OpFAdd %f16 %half_a %half_b
 *                                     %s = OpFConvert %f32 %h */
#include "fold/fold.h"
#include "module/module.h"
#include "module/walk.h"
#include "optimize/engine.h"

/* A scalar, vector or matrix. */
static bool is_single_precision(const Module *m, Id type)
{
    if (op_of(m, type) == SpvOpTypeMatrix)
        type = element_type(m, type, 0);
    return type && op_of(m, component_type(m, type)) == SpvOpTypeFloat
           && scalar_width(m, type) == 32;
}

static bool can_be_half(const Module *m, const Inst *inst)
{
    if (involves_id_sized_vector(m, inst))
        return false;
    if (is_float_comparison(inst->op))
        return is_single_precision(m, type_of(m, left_operand(m, inst)));
    return is_single_precision(m, inst->type) && has_half_form(operation_of(m, inst));
}

static void relax(Module *m, InstList *list, Inst *inst, void *context)
{
    (void)list, (void)context;
    bool fetches = inst->op == SpvOpLoad || inst->op == SpvOpFConvert || gives_texel(inst->op);
    if (inst->block && (can_be_half(m, inst) || (fetches && is_single_precision(m, inst->type))))
        decorate(m, inst->id, SpvDecorationRelaxedPrecision);
}

void relax_float_operations(Module *m)
{
    visit_instructions(m, relax, NULL);
}

/* Each relaxed instruction gets a 16-bit twin and itself becomes a widening of that twin, so its
 * users need no change. Twins use each other, and the widenings that nothing uses die. */
typedef struct {
    Module *m;
    Function *fn;
    Map halves; /* by id, the same value in 16 bits */
    InstVec phis;
} Narrowing;

static Id half_type(Module *m, Id type)
{
    if (op_of(m, type) != SpvOpTypeMatrix)
        return with_component_type(m, type, float_type(m, 16));
    Id column = with_component_type(m, element_type(m, type, 0), float_type(m, 16));
    return intern_global(m, SpvOpTypeMatrix, 0, WORDS(column, element_count(m, type)), 0);
}

/* OpFConvert takes no matrix. */
static Id build_conversion(Builder *b, Id type, Id value)
{
    Module *m = b->m;
    if (is_undefined(m, value))
        return undefined_value(m, type);
    if (op_of(m, type) != SpvOpTypeMatrix) {
        Inst conversion = {.op = SpvOpFConvert, .type = type, .args = &value, .count = 1};
        classify_operands(m, &conversion);
        Id constant = is_constant(m, value) ? evaluate(m, &conversion) : 0;
        return constant ? constant : BUILD(b, SpvOpFConvert, type, value);
    }
    Words columns = {0};
    for (uint32_t i = 0; i < element_count(m, type); i++) {
        Id column = build_conversion(b, element_type(m, type, i), build_extract(b, value, i));
        vec_push(&m->scratch, columns, column);
    }
    return build(b, SpvOpCompositeConstruct, type, columns.items, columns.count)->id;
}

/* Converts beside the definition, where all uses can share the result. */
static Id narrowed(Narrowing *n, Id value)
{
    Module *m = n->m;
    if (!is_single_precision(m, type_of(m, value)))
        return value;
    Id half = map_get(&n->halves, value);
    if (half)
        return half;
    Inst *source = def(m, value);
    Builder b = source->block ? builder_after(m, source) : builder_at_start(m, n->fn->first);
    half = build_conversion(&b, half_type(m, source->type), value);
    map_set(&m->scratch, &n->halves, value, half);
    return half;
}

static void narrow_operands(Narrowing *n, Inst *inst)
{
    for_each_id_arg(inst, i)
        set_arg(n->m, inst, i, narrowed(n, arg(n->m, inst, i)));
}

/* Moving relaxed values around needs no more precision than they have. */
static bool is_relaxed(const Narrowing *n, const Inst *inst)
{
    const Module *m = n->m;
    bool operands_are_relaxed =
        moves_components(inst->op)
        || contains_word(
            WORDS(SpvOpVectorExtractDynamic, SpvOpVectorInsertDynamic, SpvOpTranspose, SpvOpPhi),
            inst->op);
    for_each_id_arg(inst, i) {
        Id operand = arg(m, inst, i), type = type_of(m, operand);
        if (is_single_precision(m, type))
            operands_are_relaxed &= has_decoration(m, operand, SpvDecorationRelaxedPrecision);
        else if (type
                 && !contains_word(WORDS(SpvOpTypeBool, SpvOpTypeInt, SpvOpTypeVector),
                                   op_of(m, type)))
            return false; /* the floats of an aggregate or a long vector keep their type */
    }
    return operands_are_relaxed || has_decoration(m, inst->id, SpvDecorationRelaxedPrecision);
}

/* Whether it takes apart or builds a matrix at the border of 16-bit code, as build_conversion does.
 * Narrowing it would only add conversions. */
static bool is_at_border(const Narrowing *n, const Inst *inst)
{
    const Module *m = n->m;
    if (inst->op == SpvOpCompositeExtract)
        return op_of(m, type_of(m, extracted_from(m, inst))) == SpvOpTypeMatrix
               && !map_get(&n->halves, extracted_from(m, inst));
    if (inst->op != SpvOpCompositeConstruct || op_of(m, inst->type) != SpvOpTypeMatrix)
        return false;
    for_each_id_arg(inst, i)
        if (op_of(m, arg(m, inst, i)) != SpvOpFConvert || map_get(&n->halves, arg(m, inst, i)))
            return false;
    return true;
}

static void narrow_instruction(Narrowing *n, Inst *inst)
{
    Module *m = n->m;
    if (is_float_comparison(inst->op)) {
        narrow_operands(n, inst);
        return;
    }
    decorate(m, inst->id, SpvDecorationRelaxedPrecision);
    Inst *twin = clone_inst(m, inst);
    set_type(m, twin, half_type(m, inst->type));
    insert_inst(inst->block, inst, twin);
    if (inst->op == SpvOpPhi)
        vec_push(&m->scratch, n->phis, twin);
    else
        narrow_operands(n, twin);

    Builder b = builder_after(m, inst);
    Id widened = build_conversion(&b, inst->type, twin->id);
    decorate(m, widened, SpvDecorationRelaxedPrecision);
    map_set(&m->scratch, &n->halves, widened, twin->id);
    replace_inst(m, inst, widened);
}

/* Returns whether the function had anything to narrow. */
static bool narrow_function(Module *m, Function *fn)
{
    analyze_cfg(m, fn);
    InstVec candidates = {0};
    for (uint32_t i = 0; i < fn->order.count; i++)
        for_each_inst(fn->order.items[i], inst)
            if (can_be_half(m, inst) && !is_pinned(m, inst->id))
                vec_push(&m->scratch, candidates, inst);

    Narrowing n = {.m = m, .fn = fn};
    for (uint32_t i = 0; i < candidates.count; i++)
        if (is_relaxed(&n, candidates.items[i]) && !is_at_border(&n, candidates.items[i]))
            narrow_instruction(&n, candidates.items[i]);
    for (uint32_t i = 0; i < n.phis.count; i++)
        narrow_operands(&n, n.phis.items[i]);
    return n.halves.count > 0;
}

void convert_relaxed_to_half(Module *m)
{
    if (!may_have_decoration(m, SpvDecorationRelaxedPrecision))
        return;
    for_each_editable_function(m, fn) {
        if (narrow_function(m, fn)) {
            add_capability(m, SpvCapabilityFloat16);
            optimize_function(m, fn, FEATURE_DEAD_CODE);
        }
    }
    remove_decorations(m, WORDS(SpvDecorationRelaxedPrecision));
}
