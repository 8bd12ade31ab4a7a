/* Replaces each variable and parameter that is a combined image sampler, or an array of them, with
 * one for the image and one for the sampler. */
#include "interface/common.h"
#include "optimize/engine.h"

typedef enum { HALF_IMAGE, HALF_SAMPLER, HALVES } Half;

typedef struct {
    Module *m;
    Map halves; /* from pair_key(id, half) */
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
        && storage_class(m, type) == SpvStorageClassUniformConstant)
        type = pointee_type(m, type);
    return op_of(m, without_arrays(m, type)) == SpvOpTypeSampledImage;
}

static Id half_type(Module *m, Id type, Half half)
{
    const Inst *inst = def(m, type);
    if (inst->op == SpvOpTypeSampledImage)
        return half == HALF_IMAGE ? arg(m, inst, 0)
                                  : intern_global(m, SpvOpTypeSampler, 0, NULL, 0, 0);
    if (inst->op == SpvOpTypePointer)
        return pointer_type(m, inst->args[0], half_type(m, arg(m, inst, 1), half));

    Id element = half_type(m, arg(m, inst, 0), half);
    return inst->op == SpvOpTypeArray ? array_type(m, element, arg(m, inst, 1))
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

static void separate_variable(Separator *s, Inst *variable)
{
    Module *m = s->m;
    require_editable(m, variable);
    Words added = {0};
    for (Half half = 0; half < HALVES; half++) {
        Id type = half_type(m, variable->type, half);
        Id id = add_global(m, SpvOpVariable, type, variable->args, 1)->id;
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
        require_editable(m, param);
        if (fn->first)
            require_editable(m, terminator(fn->first));
        for (Half half = 0; half < HALVES; half++)
            adopt_half(s, param, half, add_param(m, fn, half_type(m, param->type, half))->id);
        if (!fn->first) {
            m->ids[param->id].def = NULL;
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

/* For a chain, copy, load or extract of something combined. */
static void separate_step(Separator *s, Inst *step, InstVec *maybe_unused)
{
    Module *m = s->m;
    if (!is_combined(m, step->type))
        malformed(m, "%s of a combined image sampler has another type", opcode_name(step->op));

    Builder b = builder_before(m, step);
    for (Half half = 0; half < HALVES; half++) {
        Inst *copy = build(&b, step->op, half_type(m, step->type, half), step->args, step->count);
        copy->args[0] = half_of(s, arg(m, step, 0), half);
        adopt_half(s, step, half, copy->id);
        vec_push(&m->scratch, *maybe_unused, copy);
    }
    if (op_of(m, step->type) == SpvOpTypeSampledImage)
        recombine(s, step, maybe_unused);
    else
        vec_push(&m->scratch, s->obsolete, step);
}

static _Noreturn void refuse(Module *m, const Inst *user, Id combined)
{
    fail(m, user, "combined-sampler-not-separable",
         "%s takes the combined image sampler '%s' in a way that has no separate form; inline "
         "functions and remove copies first, with -O",
         opcode_name(user->op), display_name(m, combined));
}

static void separate_arguments(const Separator *s, Inst *call)
{
    Module *m = s->m;
    Words args = {0};
    for (uint32_t i = 0; i < call->count; i++) {
        Id id = arg(m, call, i);
        if (i == 0 || !is_combined(m, type_of(m, id))) {
            vec_push(&m->scratch, args, id);
            continue;
        }
        require_editable(m, call);
        if (!half_of(s, id, HALF_IMAGE))
            refuse(m, call, id);
        for (Half half = 0; half < HALVES; half++)
            vec_push(&m->scratch, args, half_of(s, id, half));
    }
    if (args.count > call->count)
        rewrite_inst(m, call, call->op, args.items, args.count);
}

static void rewrite_use(Separator *s, Inst *inst, InstVec *maybe_unused)
{
    Module *m = s->m;
    bool is_step = is_access_chain(inst) || inst->op == SpvOpCopyObject || inst->op == SpvOpLoad
                   || inst->op == SpvOpCompositeExtract;
    if (is_step && half_of(s, arg(m, inst, 0), HALF_IMAGE)) {
        require_editable(m, inst);
        separate_step(s, inst, maybe_unused);
    } else if (inst->op == SpvOpSampledImage) {
        for (Half half = 0; half < HALVES; half++)
            map_set(&m->scratch, &s->halves, pair_key(inst->id, half), arg(m, inst, half));
    } else if (inst->op == SpvOpFunctionCall) {
        separate_arguments(s, inst);
    } else {
        for_each_id_arg(inst, i) {
            Id id = arg(m, inst, i);
            if (half_of(s, id, HALF_IMAGE) && op_of(m, id) != SpvOpSampledImage)
                refuse(m, inst, id);
        }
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
            inst->args[GLOBAL_VARIABLE] = image;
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

    bool changed = s.obsolete.count > 0;
    for_each_function(m, fn) {
        InstVec maybe_unused = {0};
        changed |= separate_params(&s, fn, &maybe_unused);
        InstVec code = code_in_order(m, fn);
        for (uint32_t i = 0; i < code.count; i++)
            rewrite_use(&s, code.items[i], &maybe_unused);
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
