/* Vulkan takes a variable texel offset only in a gather. Shader Model 6.7 takes one anywhere.
 *
 *   %t = OpImageFetch %image %at Offset %o    =>   %t = OpImageFetch %image (%at + %o)
 *   %t = OpImageSample... Offset %o           =>   a switch on %o, with ConstOffset in each case
 *
 * A sample's coordinate cannot take the offset. It counts in the texels of each level that is
 * read, and the sampler decides which those are. */
#include "dispatch/dispatch.h"
#include "legalize/alternatives.h"
#include "legalize/legalize.h"

/* HLSL reads the low four bits of each component as a signed number. Every device takes those. */
enum { OFFSET_VALUES = 16, MOST_COMPONENTS = 3, MOST_CASES = 1 << 16 };

static const uint32_t single_offsets = SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask;

static uint32_t offset_bit(const Module *m, const Inst *inst)
{
    uint32_t at = inst->count > AT_ImageFetch_ImageOperands + 1 && !is_extended(inst)
                      ? image_operands_at(inst)
                      : 0;
    if (!at || at >= inst->count || has_capability(m, SpvCapabilityKernel))
        return 0;
    uint32_t bits = inst->args[at] & (single_offsets | SpvImageOperandsConstOffsetsMask);
    return bits & (~bits + 1);
}

uint32_t variable_offset_at(const Module *m, const Inst *inst)
{
    uint32_t bit = offset_bit(m, inst);
    bool may_vary = is_gather(inst->op) || m->settings.allows_variable_offsets;
    if (!bit || (bit == SpvImageOperandsOffsetMask && may_vary))
        return 0;
    uint32_t position = image_operand_at(inst, bit);
    return is_global(arg_def(m, inst, position)) && bit != SpvImageOperandsOffsetMask ? 0
                                                                                      : position;
}

/* The two bits are neighbours, so the operands keep their order. */
static void set_offset(Module *m, Inst *inst, uint32_t position, uint32_t bit, Id offset)
{
    uint32_t at = image_operands_at(inst);
    set_arg(m, inst, at, (inst->args[at] & ~single_offsets) | bit);
    set_arg(m, inst, position, offset);
}

/* The offset in the coordinate's width, with zero for the layer of an array. */
static Id fit_offset(Builder *b, Id offset, Id coordinate_type)
{
    Module *m = b->m;
    Id type = type_of(m, offset);
    if (scalar_width(m, type) != scalar_width(m, coordinate_type)) {
        type = vector_type(m, component_type(m, coordinate_type), component_count(m, type));
        offset = BUILD(b, SpvOpSConvert, type, offset);
    }
    uint32_t count = component_count(m, coordinate_type);
    if (count <= component_count(m, type))
        return offset;
    Id scalar = component_type(m, type);
    Inst *padded = build(b, SpvOpCompositeConstruct, vector_type(m, scalar, count), &offset, 1);
    for (uint32_t i = component_count(m, type); i < count; i++)
        append_args(m, padded, WORDS(scalar_constant(m, scalar, 0)));
    return padded->id;
}

static void add_to_coordinate(Module *m, Inst *inst, uint32_t position)
{
    Builder b = builder_before(m, inst);
    Id coordinate = image_coordinate(m, inst), type = type_of(m, coordinate);
    Id offset = fit_offset(&b, arg(m, inst, position), type);
    set_arg(m, inst, AT_ImageFetch_Coordinate, BUILD(&b, SpvOpIAdd, type, coordinate, offset));
    uint32_t at = image_operands_at(inst);
    set_arg(m, inst, at, inst->args[at] & ~single_offsets);
    if (inst->args[at])
        remove_args(m, inst, position, 1);
    else
        remove_args(m, inst, at, 2);
}

/* Replaces the sample with one for each of the few values that its whole offset can have. */
static void switch_on_offset(Module *m, Inst *sample, Id offset, Words constants)
{
    Builder b = builder_before(m, sample);
    Id selector = uint_constant(m, 0);
    Id flags = vector_type(m, bool_type(m), component_count(m, type_of(m, offset)));
    uint32_t numbers[MOST_ALTERNATIVES] = {0};
    for (uint32_t i = 1; i < constants.count; i++) {
        Id is_equal = BUILD(&b, SpvOpIEqual, flags, offset, constants.items[i]);
        is_equal = flags == bool_type(m) ? is_equal : BUILD(&b, SpvOpAll, bool_type(m), is_equal);
        selector = build_select(&b, is_equal, uint_constant(m, i), selector);
        numbers[i] = i;
    }
    InstVec copies = dispatch(m, sample, selector, numbers, constants.count);
    for (uint32_t i = 0; i < copies.count; i++)
        set_offset(m, copies.items[i], variable_offset_at(m, copies.items[i]),
                   SpvImageOperandsConstOffsetMask, constants.items[i]);
}

/* One component of an offset: its low bits at run time, and the values that those can have. */
typedef struct {
    Id selector;
    Words values;
} Axis;

typedef struct {
    Id type;
    uint32_t count;
    Axis axes[MOST_COMPONENTS];
    Id chosen[MOST_COMPONENTS];
} Grid;

static Axis find_axis(Builder *b, Writers *writers, Id component)
{
    Module *m = b->m;
    Axis axis = {.selector = BUILD(b, SpvOpBitwiseAnd, uint_type(m), build_word_index(b, component),
                                   uint_constant(m, OFFSET_VALUES - 1))};
    Words constants = find_alternatives(writers, component);
    uint32_t possible = constants.count ? 0 : UINT32_MAX;
    for (uint32_t i = 0; i < constants.count; i++) {
        uint64_t bits = 0;
        (void)constant_bits(m, constants.items[i], &bits);
        possible |= 1u << bits % OFFSET_VALUES;
    }
    for (uint32_t value = 0; value < OFFSET_VALUES; value++)
        if (possible >> value & 1)
            vec_push(&m->scratch, axis.values, value);
    return axis;
}

/* Nested switches, so that a driver that compares case by case makes 32 comparisons and not 256. */
static void switch_on_axes(Module *m, Inst *sample, Grid *grid, uint32_t depth)
{
    if (depth == grid->count) {
        Id offset =
            depth > 1 ? composite_constant(m, grid->type, grid->chosen, depth) : grid->chosen[0];
        set_offset(m, sample, variable_offset_at(m, sample), SpvImageOperandsConstOffsetMask,
                   offset);
        return;
    }
    Words values = grid->axes[depth].values;
    InstVec copies = {&sample, 1, 0};
    if (values.count > 1)
        copies = dispatch(m, sample, grid->axes[depth].selector, values.items, values.count);
    for (uint32_t i = 0; i < copies.count; i++) {
        uint64_t value = values.items[i];
        value -= value >= OFFSET_VALUES / 2 ? OFFSET_VALUES : 0;
        grid->chosen[depth] = scalar_constant(m, component_type(m, grid->type), value);
        switch_on_axes(m, copies.items[i], grid, depth + 1);
    }
}

/* Past the budget the offset stays, and the legality check reports it. */
static void switch_on_components(Writers *writers, Inst *sample, Id offset, uint32_t *budget)
{
    Module *m = writers->m;
    Builder b = builder_before(m, sample);
    Grid grid = {.type = type_of(m, offset), .count = component_count(m, type_of(m, offset))};
    uint32_t cases = 1;
    for (uint32_t i = 0; i < grid.count; i++) {
        grid.axes[i] =
            find_axis(&b, writers, grid.count > 1 ? build_extract(&b, offset, i) : offset);
        cases *= grid.axes[i].values.count;
    }
    if (cases > *budget)
        return;
    *budget -= cases;
    switch_on_axes(m, sample, &grid, 0);
}

static void lower_offset(Writers *writers, Inst *inst, uint32_t *budget)
{
    Module *m = writers->m;
    uint32_t position = variable_offset_at(m, inst);
    Id offset = arg(m, inst, position), type = type_of(m, offset);
    if (op_of(m, component_type(m, type)) != SpvOpTypeInt
        || component_count(m, type) > MOST_COMPONENTS)
        return;
    if (is_global(def(m, offset))) {
        set_offset(m, inst, position, SpvImageOperandsConstOffsetMask,
                   is_undefined(m, offset) ? null_constant(m, type) : offset);
    } else if (takes_texel_coordinate(inst->op)) {
        add_to_coordinate(m, inst, position);
    } else if (is_gather(inst->op)) {
        add_capability(m, SpvCapabilityImageGatherExtended);
        set_offset(m, inst, position, SpvImageOperandsOffsetMask, offset);
    } else {
        Words constants = find_alternatives(writers, offset);
        if (constants.count)
            switch_on_offset(m, inst, offset, constants);
        else
            switch_on_components(writers, inst, offset, budget);
    }
}

bool lower_offsets(Module *m)
{
    if (!may_have(m, SpvOpTypeImage))
        return false;
    InstVec found = {0};
    for_each_editable_inst(m, inst)
        if (!is_arithmetic(inst) && variable_offset_at(m, inst))
            vec_push(&m->scratch, found, inst);
    uint32_t budget = MOST_CASES;
    Writers writers = {.m = m};
    for (uint32_t n = found.count; n--;)
        lower_offset(&writers, found.items[n], &budget);
    return found.count > 0;
}
