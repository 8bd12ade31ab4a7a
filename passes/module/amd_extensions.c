/* --amd-ext-to-khr. Spells SPV_AMD_shader_trinary_minmax, SPV_AMD_gcn_shader and
 * SPV_AMD_shader_ballot with instructions that any vendor has.
 *
 *     %m = OpExtInst %float %amd FMin3AMD %x %y %z    =>    %t = OpExtInst %float %glsl FMin %x %y
 *                                                           %m = OpExtInst %float %glsl FMin %t %z
 */
#include "module/module.h"
#include "module/stages.h"
#include "module/walk.h"

#include <spirv/unified1/AMD_gcn_shader.h>
#include <spirv/unified1/AMD_shader_ballot.h>
#include <spirv/unified1/AMD_shader_trinary_minmax.h>

#define BALLOT "SPV_AMD_shader_ballot"

typedef struct {
    Module *m;
    Builder b;
    const Inst *inst;
    Id lane_variable, lower_lanes_variable;
    bool needs_groups;
} Lowering;

static Id operand(const Lowering *l, uint32_t i)
{
    if (AT_ExtInst_Operands + i >= l->inst->count)
        malformed(l->m, "the extended instruction %%%u lacks an operand", l->inst->id);
    return arg(l->m, l->inst, AT_ExtInst_Operands + i);
}

static Id lower_trinary(Lowering *l, uint32_t number)
{
    if (number < AMD_shader_trinary_minmaxFMin3AMD || number > AMD_shader_trinary_minmaxSMid3AMD)
        return 0;
    /* Both sets list each operation for floats, unsigned and signed integers, in that order. */
    uint32_t kind = (number - AMD_shader_trinary_minmaxFMin3AMD) % 3;
    uint32_t min = GLSLstd450FMin + kind, max = GLSLstd450FMax + kind;
    Id type = l->inst->type, x = operand(l, 0), y = operand(l, 1), z = operand(l, 2);
    if (number < AMD_shader_trinary_minmaxFMid3AMD) {
        uint32_t either = number < AMD_shader_trinary_minmaxFMax3AMD ? min : max;
        return BUILD_GLSL(&l->b, type, either, BUILD_GLSL(&l->b, type, either, x, y), z);
    }
    Id low = BUILD_GLSL(&l->b, type, min, y, z), high = BUILD_GLSL(&l->b, type, max, y, z);
    return BUILD_GLSL(&l->b, type, GLSLstd450FClamp + kind, x, low, high);
}

/* A direction's place on a cube map. Ties go to z, and then to y. */
typedef struct {
    Id type;
    Id axis[3], is_negative[3];
    Id major_size, is_z_major, is_y_over_x;
} Cube;

static Cube measure_cube(Lowering *l)
{
    Module *m = l->m;
    Builder *b = &l->b;
    Cube cube = {.type = component_type(m, l->inst->type)};
    Id size[3], boolean = bool_type(m);
    for (uint32_t i = 0; i < 3; i++) {
        cube.axis[i] = build_extract(b, operand(l, 0), i);
        cube.is_negative[i] =
            BUILD(b, SpvOpFOrdLessThan, boolean, cube.axis[i], scalar_constant(m, cube.type, 0));
        size[i] = BUILD_GLSL(b, cube.type, GLSLstd450FAbs, cube.axis[i]);
    }
    Id flat_size = BUILD_GLSL(b, cube.type, GLSLstd450FMax, size[0], size[1]);
    cube.major_size = BUILD_GLSL(b, cube.type, GLSLstd450FMax, flat_size, size[2]);
    cube.is_z_major = BUILD(b, SpvOpFOrdGreaterThanEqual, boolean, size[2], flat_size);
    cube.is_y_over_x = BUILD(b, SpvOpFOrdGreaterThanEqual, boolean, size[1], size[0]);
    return cube;
}

/* `faces` holds a value for each of +x, -x, +y, -y, +z and -z. */
static Id choose_face(Lowering *l, const Cube *cube, const Id *faces)
{
    Id along[3];
    for (size_t i = 0; i < 3; i++) {
        Id positive = faces[2 * i], negative = faces[2 * i + 1];
        along[i] = positive == negative
                       ? positive
                       : build_select(&l->b, cube->is_negative[i], negative, positive);
    }
    return build_select(&l->b, cube->is_z_major, along[2],
                        build_select(&l->b, cube->is_y_over_x, along[1], along[0]));
}

static Id float_constant(Module *m, Id type, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return splat_constant(m, type, bits);
}

static Id lower_face_index(Lowering *l)
{
    Cube cube = measure_cube(l);
    Id faces[6];
    for (uint32_t i = 0; i < COUNT_OF(faces); i++)
        faces[i] = float_constant(l->m, cube.type, (float)i);
    return choose_face(l, &cube, faces);
}

static Id lower_face_coordinates(Lowering *l)
{
    Builder *b = &l->b;
    Cube cube = measure_cube(l);
    Id x = cube.axis[0], z = cube.axis[2], type = l->inst->type;
    Id minus_x = BUILD(b, SpvOpFNegate, cube.type, x);
    Id minus_y = BUILD(b, SpvOpFNegate, cube.type, cube.axis[1]);
    Id minus_z = BUILD(b, SpvOpFNegate, cube.type, z);
    Id s = choose_face(l, &cube, (const Id[]){minus_z, z, x, x, x, minus_x});
    Id t = choose_face(l, &cube, (const Id[]){minus_y, minus_y, z, minus_z, minus_y, minus_y});

    Id edge = BUILD(b, SpvOpFAdd, cube.type, cube.major_size, cube.major_size);
    Id edges = BUILD(b, SpvOpCompositeConstruct, type, edge, edge);
    Id centred = BUILD(b, SpvOpFDiv, type, BUILD(b, SpvOpCompositeConstruct, type, s, t), edges);
    return BUILD(b, SpvOpFAdd, type, centred, float_constant(l->m, type, 0.5f));
}

static Id lower_gcn(Lowering *l, uint32_t number)
{
    switch (number) {
    case AMD_gcn_shaderCubeFaceIndexAMD:
        return lower_face_index(l);
    case AMD_gcn_shaderCubeFaceCoordAMD:
        return lower_face_coordinates(l);
    case AMD_gcn_shaderTimeAMD:
        add_capability(l->m, SpvCapabilityShaderClockKHR);
        add_extension(l->m, "SPV_KHR_shader_clock");
        return BUILD(&l->b, SpvOpReadClockKHR, l->inst->type,
                     uint_constant(l->m, SpvScopeSubgroup));
    default:
        return 0;
    }
}

static void use_subgroups(Module *m, SpvCapability capability)
{
    add_capability(m, capability);
    require_version(m, 3);
}

static Id builtin_input(Module *m, SpvBuiltIn builtin, Id type)
{
    for_each_in(m->globals, inst)
        if (inst->op == SpvOpVariable
            && decoration_value(m, inst->id, SpvDecorationBuiltIn, SpvBuiltInMax) == builtin)
            return inst->id;
    Id pointer = pointer_type(m, SpvStorageClassInput, type);
    Id variable = add_global(m, SpvOpVariable, pointer, WORDS(SpvStorageClassInput))->id;
    decorate_with(m, variable, SpvDecorationBuiltIn, builtin);
    if (module_stages(m) & STAGE_FRAGMENT)
        decorate(m, variable, SpvDecorationFlat);
    return variable;
}

static Id load_lane(Lowering *l)
{
    use_subgroups(l->m, SpvCapabilityGroupNonUniform);
    if (!l->lane_variable)
        l->lane_variable =
            builtin_input(l->m, SpvBuiltInSubgroupLocalInvocationId, uint_type(l->m));
    return build_load(&l->b, l->lane_variable);
}

/* An inactive lane gives zero. */
static Id read_lane(Lowering *l, Id lane)
{
    Module *m = l->m;
    use_subgroups(m, SpvCapabilityGroupNonUniformBallot);
    use_subgroups(m, SpvCapabilityGroupNonUniformShuffle);
    Id scope = uint_constant(m, SpvScopeSubgroup), type = l->inst->type;
    Id active = BUILD(&l->b, SpvOpGroupNonUniformBallot, vector_type(m, uint_type(m), 4), scope,
                      bool_constant(m, true));
    Id is_active =
        BUILD(&l->b, SpvOpGroupNonUniformBallotBitExtract, bool_type(m), scope, active, lane);
    Id value = BUILD(&l->b, SpvOpGroupNonUniformShuffle, type, scope, operand(l, 0), lane);
    return build_select(&l->b, is_active, value, null_constant(m, type));
}

static Id lower_quad_swizzle(Lowering *l)
{
    Builder *b = &l->b;
    Id word = uint_type(l->m), lane = load_lane(l), offsets = operand(l, 1);
    Id place = BUILD(b, SpvOpBitwiseAnd, word, lane, uint_constant(l->m, 3));
    Id offset = BUILD(b, SpvOpVectorExtractDynamic, component_type(l->m, type_of(l->m, offsets)),
                      offsets, place);
    return read_lane(l, BUILD(b, SpvOpIAdd, word, BUILD(b, SpvOpISub, word, lane, place), offset));
}

/* The three masks act on the position within a run of 32 lanes. */
static Id lower_masked_swizzle(Lowering *l)
{
    Builder *b = &l->b;
    Id word = uint_type(l->m), lane = load_lane(l), masks = operand(l, 1);
    Id kept = BUILD(b, SpvOpBitwiseOr, word, build_extract(b, masks, 0), uint_constant(l->m, ~31u));
    lane = BUILD(b, SpvOpBitwiseAnd, word, lane, kept);
    lane = BUILD(b, SpvOpBitwiseOr, word, lane, build_extract(b, masks, 1));
    return read_lane(l, BUILD(b, SpvOpBitwiseXor, word, lane, build_extract(b, masks, 2)));
}

/* Word by word, because Vulkan counts the bits only of 32-bit integers. */
static Id lower_count_below(Lowering *l)
{
    Module *m = l->m;
    Builder *b = &l->b;
    Id word = uint_type(m), type = l->inst->type, mask = operand(l, 0), count = 0;
    use_subgroups(m, SpvCapabilityGroupNonUniformBallot);
    if (!l->lower_lanes_variable)
        l->lower_lanes_variable =
            builtin_input(m, SpvBuiltInSubgroupLtMask, vector_type(m, word, 4));
    Id lower_lanes = build_load(b, l->lower_lanes_variable);

    bool is_wide = scalar_width(m, type_of(m, mask)) == 64;
    if (is_wide)
        mask = BUILD(b, SpvOpBitcast, vector_type(m, word, 2), mask);
    for (uint32_t i = 0; i <= is_wide; i++) {
        Id part = is_wide ? build_extract(b, mask, i) : mask;
        part = BUILD(b, SpvOpBitwiseAnd, word, part, build_extract(b, lower_lanes, i));
        part = BUILD(b, SpvOpBitCount, type, part);
        count = count ? BUILD(b, SpvOpIAdd, type, count, part) : part;
    }
    return count;
}

static Id lower_ballot(Lowering *l, uint32_t number)
{
    switch (number) {
    case AMD_shader_ballotSwizzleInvocationsAMD:
        return lower_quad_swizzle(l);
    case AMD_shader_ballotSwizzleInvocationsMaskedAMD:
        return lower_masked_swizzle(l);
    case AMD_shader_ballotWriteInvocationAMD: {
        Id lane = load_lane(l);
        Id is_chosen = BUILD(&l->b, SpvOpIEqual, bool_type(l->m), lane, operand(l, 2));
        return build_select(&l->b, is_chosen, operand(l, 1), operand(l, 0));
    }
    case AMD_shader_ballotMbcntAMD:
        return lower_count_below(l);
    default:
        return 0;
    }
}

static const struct {
    const char *name;
    Id (*lower)(Lowering *l, uint32_t number);
} sets[] = {
    {"SPV_AMD_shader_trinary_minmax", lower_trinary},
    {"SPV_AMD_gcn_shader", lower_gcn},
    {BALLOT, lower_ballot},
};

static void lower_extended(Lowering *l, Inst *inst)
{
    Module *m = l->m;
    for (uint32_t i = 0; i < COUNT_OF(sets); i++) {
        if (strcmp(import_name(arg_def(m, inst, AT_ExtInst_Set)), sets[i].name) != 0)
            continue;
        if (!inst->block)
            malformed(m, "an instruction of %s stands outside a function", sets[i].name);
        require_editable(m, inst, BLOCKS_MODULE);
        l->inst = inst;
        l->b = builder_before(m, inst);
        const Inst *previous = inst->prev;
        Id value = sets[i].lower(l, extended_number(inst));
        if (!value)
            malformed(m, "%s has no instruction %u", sets[i].name, extended_number(inst));
        for (Inst *made = inst->prev; made != previous; made = made->prev)
            if (made->type == inst->type)
                set_decorations(m, made->id, decorations(m, inst->id));
        replace_inst(m, inst, value);
        return;
    }
}

/* The extension also brings the Groups capability to shaders, so its instructions go too. */
static void lower_group_operation(Module *m, Inst *inst)
{
    static const struct {
        uint16_t amd, group, standard;
    } operations[] = {
        {SpvOpGroupIAddNonUniformAMD, SpvOpGroupIAdd, SpvOpGroupNonUniformIAdd},
        {SpvOpGroupFAddNonUniformAMD, SpvOpGroupFAdd, SpvOpGroupNonUniformFAdd},
        {SpvOpGroupFMinNonUniformAMD, SpvOpGroupFMin, SpvOpGroupNonUniformFMin},
        {SpvOpGroupUMinNonUniformAMD, SpvOpGroupUMin, SpvOpGroupNonUniformUMin},
        {SpvOpGroupSMinNonUniformAMD, SpvOpGroupSMin, SpvOpGroupNonUniformSMin},
        {SpvOpGroupFMaxNonUniformAMD, SpvOpGroupFMax, SpvOpGroupNonUniformFMax},
        {SpvOpGroupUMaxNonUniformAMD, SpvOpGroupUMax, SpvOpGroupNonUniformUMax},
        {SpvOpGroupSMaxNonUniformAMD, SpvOpGroupSMax, SpvOpGroupNonUniformSMax},
    };
    for (uint32_t i = 0; i < COUNT_OF(operations); i++) {
        if (inst->op != operations[i].amd
            && (inst->op != operations[i].group || !has_extension(m, BALLOT)))
            continue;
        if (inst->block)
            require_editable(m, inst, BLOCKS_MODULE);
        use_subgroups(m, SpvCapabilityGroupNonUniformArithmetic);
        rewrite_inst(m, inst, operations[i].standard, inst->args, inst->count);
    }
}

static void lower_instruction(Module *m, InstList *list, Inst *inst, void *context)
{
    (void)list;
    Lowering *l = context;
    l->needs_groups |=
        inst->op == SpvOpGroupAll || inst->op == SpvOpGroupAny || inst->op == SpvOpGroupBroadcast;
    if (is_extended(inst) && ext_set_of(m, inst) == SET_OTHER)
        lower_extended(l, inst);
    else
        lower_group_operation(m, inst);
}

void replace_amd_extensions(Module *m)
{
    Lowering l = {.m = m};
    visit_instructions(m, lower_instruction, &l);

    if (has_extension(m, BALLOT) && !l.needs_groups && !has_capability(m, SpvCapabilityKernel))
        remove_capability(m, SpvCapabilityGroups);
    for (uint32_t i = 0; i < COUNT_OF(sets); i++) {
        remove_extension(m, sets[i].name);
        for_each_in(m->imports, import)
            if (strcmp(import_name(import), sets[i].name) == 0)
                list_remove(m, &m->imports, import);
    }
}
