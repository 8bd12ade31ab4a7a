/* Replaces each variable and parameter that is a combined image sampler, or an array of them, with
 * one for the image and one for the sampler. Each copy of one becomes a copy of each half.
 *
 *     %c = OpLoad %sampled_image %map    =>    %i = OpLoad %image %map_image
 *                                              %s = OpLoad %sampler %map_sampler
 *                                              %c = OpSampledImage %sampled_image %i %s */
#include "analysis/uses.h"
#include "interface/common.h"
#include "optimize/engine.h"

/* In the order of OpSampledImage's operands. */
typedef enum { HALF_IMAGE, HALF_SAMPLER, HALVES } Half;

typedef struct {
    Module *m;
    Map halves;     /* from pair_key(id, half) */
    Map recombined; /* the values that became an OpSampledImage */
    Vec(Words) added_variables;
    Map variable_numbers;
    InstVec obsolete;
} Separator;

static Id half_of(const Separator *s, Id id, Half half)
{
    return id ? map_get(&s->halves, pair_key(id, half)) : 0;
}

static bool is_combined(const Module *m, Id type)
{
    if (op_of(m, type) == SpvOpTypePointer
        && (storage_class(m, type) == SpvStorageClassUniformConstant
            || is_local_storage(storage_class(m, type))))
        type = pointee_type(m, type);
    return op_of(m, without_arrays(m, type)) == SpvOpTypeSampledImage;
}

static Id half_type(Module *m, Id type, Half half)
{
    const Inst *inst = def(m, type);
    if (inst->op == SpvOpTypeSampledImage)
        return half == HALF_IMAGE ? arg(m, inst, AT_TypeSampledImage_ImageType)
                                  : intern_global(m, SpvOpTypeSampler, 0, NULL, 0, 0);
    if (inst->op == SpvOpTypePointer)
        return pointer_type(m, storage_class(m, type), half_type(m, pointee_type(m, type), half));

    Id element = half_type(m, element_type(m, type, 0), half);
    return inst->op == SpvOpTypeArray ? array_type(m, element, length_of(m, type))
                                      : intern_global(m, inst->op, 0, &element, 1, 0);
}

static void adopt_half(Separator *s, const Inst *whole, Half half, Id id)
{
    Module *m = s->m;
    map_set(&m->scratch, &s->halves, pair_key(whole->id, half), id);
    set_decorations(m, id, decorations(m, whole->id));
    const char *name = name_of(m, whole->id);
    if (name)
        set_name(m, id,
                 arena_format(&m->arena, "%s_%s", name, half == HALF_IMAGE ? "image" : "sampler"));
}

static _Noreturn void refuse(Module *m, const Inst *user, Id combined)
{
    fail(m, user, "combined-sampler-not-separable",
         "%s takes the combined image sampler '%s' in a way that has no separate form; remove the "
         "copies of it first, with --legalize-hlsl",
         opcode_name(user->op), display_name(m, combined));
}

static void separate_variable(Separator *s, Inst *variable)
{
    Module *m = s->m;
    require_editable(m, variable, BLOCKS_INTERFACE);
    if (initializer_of(m, variable) && !is_undefined(m, initializer_of(m, variable)))
        refuse(m, variable, variable->id);
    Words added = {0};
    for (Half half = 0; half < HALVES; half++) {
        Id type = half_type(m, variable->type, half);
        Id id = is_global(variable)
                    ? add_global(m, SpvOpVariable, type, WORDS(variable_storage(variable)))->id
                    : add_local_variable(m, variable->block->function, pointee_type(m, type))->id;
        adopt_half(s, variable, half, id);
        vec_push(&m->scratch, added, id);
    }
    vec_push(&m->scratch, s->added_variables, added);
    map_set(&m->scratch, &s->variable_numbers, variable->id, s->added_variables.count);
    vec_push(&m->scratch, s->obsolete, variable);
}

static const Words *variables_to_list(void *user, Id variable)
{
    const Separator *s = user;
    uint32_t number = map_get(&s->variable_numbers, variable);
    return number ? &s->added_variables.items[number - 1] : NULL;
}

/* Makes `inst`, a combined value, the OpSampledImage of its halves. */
static void recombine(Separator *s, Inst *inst, InstVec *maybe_unused)
{
    Id image = half_of(s, inst->id, HALF_IMAGE), sampler = half_of(s, inst->id, HALF_SAMPLER);
    rewrite_inst(s->m, inst, SpvOpSampledImage, WORDS(image, sampler));
    map_set(&s->m->scratch, &s->recombined, inst->id, true);
    vec_push(&s->m->scratch, *maybe_unused, inst);
}

/* Returns whether there were any to separate. */
static bool separate_params(Separator *s, Function *fn, InstVec *maybe_unused)
{
    Module *m = s->m;
    bool has_combined = false;
    for (uint32_t i = 0; i < fn->params.count; i++)
        has_combined |= is_combined(m, fn->params.items[i]->type);
    if (!has_combined)
        return false;

    InstVec params = fn->params;
    fn->params = (InstVec){0};
    for (uint32_t i = 0; i < params.count; i++) {
        Inst *param = params.items[i];
        if (!is_combined(m, param->type)) {
            vec_push(&m->arena, fn->params, param);
            continue;
        }
        require_editable(m, param, BLOCKS_INTERFACE);
        if (fn->first)
            require_editable(m, terminator(fn->first), BLOCKS_INTERFACE);
        for (Half half = 0; half < HALVES; half++)
            adopt_half(s, param, half, add_param(m, fn, half_type(m, param->type, half))->id);
        if (!fn->first) {
            undefine_id(m, param->id);
            continue;
        }

        /* The id lives on in the body until its uses are rewritten. */
        Builder b = builder_at_start(m, fn->first);
        rewrite_inst(m, param, SpvOpUndef, NULL, 0);
        insert_inst(b.block, b.before, param);
        if (op_of(m, param->type) == SpvOpTypeSampledImage)
            recombine(s, param, maybe_unused);
        else
            vec_push(&m->scratch, s->obsolete, param);
    }
    update_function_type(m, fn);
    return true;
}

/* A copy of `inst` that takes one half of each operand that is combined. */
static Inst *build_half(const Separator *s, Inst *inst, Half half)
{
    Module *m = s->m;
    require_editable(m, inst, BLOCKS_INTERFACE);
    Builder b = builder_before(m, inst);
    Id type = inst->type ? half_type(m, inst->type, half) : 0;
    Inst *copy = build(&b, inst->op, type, inst->args, inst->count);
    for_each_id_arg(copy, i) {
        Id id = arg(m, copy, i);
        if (half_of(s, id, half))
            set_arg(m, copy, i, half_of(s, id, half));
        else if (is_combined(m, type_of(m, id)) && is_undefined(m, id))
            set_arg(m, copy, i, undefined_value(m, half_type(m, type_of(m, id), half)));
        else if (is_combined(m, type_of(m, id)))
            refuse(m, inst, id);
    }
    return copy;
}

/* For an instruction that gives something combined, from operands that are. */
static void separate_step(Separator *s, Inst *step, InstVec *maybe_unused)
{
    Module *m = s->m;
    for (Half half = 0; half < HALVES; half++) {
        Inst *copy = build_half(s, step, half);
        adopt_half(s, step, half, copy->id);
        vec_push(&m->scratch, *maybe_unused, copy);
    }
    if (op_of(m, step->type) == SpvOpTypeSampledImage)
        recombine(s, step, maybe_unused);
    else
        vec_push(&m->scratch, s->obsolete, step);
}

static void separate_store(const Separator *s, Inst *store)
{
    for (Half half = 0; half < HALVES; half++)
        build_half(s, store, half);
    remove_inst(s->m, store);
}

static void separate_arguments(const Separator *s, Inst *call)
{
    Module *m = s->m;
    Words args = {0};
    for (uint32_t i = 0; i < call->count; i++) {
        Id id = arg(m, call, i);
        if (i == AT_FunctionCall_Function || !is_combined(m, type_of(m, id))) {
            vec_push(&m->scratch, args, id);
            continue;
        }
        require_editable(m, call, BLOCKS_INTERFACE);
        if (!half_of(s, id, HALF_IMAGE))
            refuse(m, call, id);
        for (Half half = 0; half < HALVES; half++)
            vec_push(&m->scratch, args, half_of(s, id, half));
    }
    if (args.count > call->count)
        rewrite_inst(m, call, call->op, args.items, args.count);
}

static bool writes_through_pointer(const Inst *inst)
{
    return inst->op == SpvOpStore || inst->op == SpvOpCopyMemory;
}

/* Whether the result holds or leads to what the operands do. */
static bool passes_on(const Inst *inst)
{
    return is_access_chain(inst)
           || contains_word(WORDS(SpvOpCopyObject, SpvOpLoad, SpvOpCompositeExtract,
                                  SpvOpCompositeConstruct, SpvOpCompositeInsert),
                            inst->op);
}

/* The first operand that is replaced by halves, or 0. An OpSampledImage of the input is not. */
static Id separated_operand(const Separator *s, const Inst *inst)
{
    for_each_id_arg(inst, i) {
        Id id = arg(s->m, inst, i);
        if (half_of(s, id, HALF_IMAGE)
            && (op_of(s->m, id) != SpvOpSampledImage || map_get(&s->recombined, id)))
            return id;
    }
    return 0;
}

/* An OpSampledImage may only be consumed, and never be stored, merged or returned. */
static bool consumes(const Inst *inst)
{
    return !passes_on(inst) && !writes_through_pointer(inst)
           && !contains_word(WORDS(SpvOpPhi, SpvOpSelect, SpvOpReturnValue), inst->op);
}

static void rewrite_use(Separator *s, Inst *inst, InstVec *maybe_unused)
{
    Module *m = s->m;
    Id separated = separated_operand(s, inst);
    if (inst->op == SpvOpVariable && is_combined(m, inst->type)) {
        separate_variable(s, inst);
    } else if (inst->op == SpvOpSampledImage) {
        for (Half half = 0; half < HALVES; half++)
            map_set(&m->scratch, &s->halves, pair_key(inst->id, half), arg(m, inst, half));
    } else if (inst->op == SpvOpFunctionCall) {
        separate_arguments(s, inst);
    } else if (separated && passes_on(inst) && is_combined(m, inst->type)) {
        separate_step(s, inst, maybe_unused);
    } else if (writes_through_pointer(inst) && half_of(s, accessed_pointer(m, inst), HALF_IMAGE)) {
        separate_store(s, inst);
    } else if (separated && (op_of(m, separated) != SpvOpSampledImage || !consumes(inst))) {
        refuse(m, inst, separated);
    }
}

/* A debugger is best served by the image. */
static void redirect_global_records(const Separator *s)
{
    Module *m = s->m;
    for_each_in(m->globals, inst) {
        if (!is_debug_record(inst, DEBUG_GLOBAL_VARIABLE) || inst->count <= GLOBAL_VARIABLE)
            continue;
        Id image = half_of(s, arg(m, inst, GLOBAL_VARIABLE), HALF_IMAGE);
        if (image)
            set_arg(m, inst, GLOBAL_VARIABLE, image);
    }
}

void split_combined_image_samplers(Module *m)
{
    if (!may_have(m, SpvOpTypeSampledImage))
        return;

    Separator s = {.m = m};
    for_each_in(m->globals, inst)
        if (inst->op == SpvOpVariable && is_combined(m, inst->type))
            separate_variable(&s, inst);

    uint32_t global_count = s.obsolete.count;
    bool changed = global_count > 0;
    for_each_function(m, fn) {
        InstVec maybe_unused = {0};
        changed |= separate_params(&s, fn, &maybe_unused);
        InstVec code = code_in_order(m, fn);
        for (uint32_t i = 0; i < code.count; i++)
            rewrite_use(&s, code.items[i], &maybe_unused);
        for (; s.obsolete.count > global_count; changed = true)
            remove_inst(m, vec_pop(s.obsolete));
        remove_if_unused(m, fn, &maybe_unused);
        if (maybe_unused.count)
            place_descriptor_loads(m, fn);
    }
    if (!changed)
        return;

    list_beside(m, variables_to_list, &s);
    redirect_global_records(&s);
    for (uint32_t i = 0; i < s.obsolete.count; i++)
        remove_inst(m, s.obsolete.items[i]);
    remove_unused_types(m);
}
