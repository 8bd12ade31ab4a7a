/* A static resource that is passed as `out` or `inout` goes through a temporary, which DXC never
 * copies back. A call by value looks the same:
 *
 *     %old = OpLoad %Texture %sky
 *            OpStore %temporary %old
 *            OpFunctionCall %void %darken %temporary
 *
 * The two differ if the callee assigns its parameter and the static is read afterwards. Other calls
 * of the function may show which it is, since DXC passes a local by reference where it can. */
#include "repair/liveness.h"
#include "repair/steps.h"
#include "support/text.h"

enum { BY_VALUE = 1, BY_REFERENCE = 2 };

typedef struct {
    Inst *call;
    const Inst *parameter;
    Id temporary, variable;
} StaticArgument;

typedef struct {
    Module *m;
    Map assigned;
    Map uses, values; /* of the locals that hold resources: how many, and the last one stored */
    Map passing;      /* from a parameter to what its calls show */
    Vec(StaticArgument) arguments;
} Survey;

/* DXC passes a struct that holds resources by reference, wherever it lives. */
static bool is_resource_type(const Module *m, Id type)
{
    type = without_arrays(m, type);
    return is_descriptor_type(m, type) || is_block_type(m, type)
           || (is_pointer_type(m, type) && holds_opaque(m, type));
}

/* DXC declares a copy of a TextureBuffer as a buffer without a binding, be it static or local. */
static bool may_be_static(const Module *m, const Inst *inst)
{
    bool is_buffer = is_variable_in(inst, SpvStorageClassStorageBuffer)
                     || is_variable_in(inst, SpvStorageClassUniform);
    return is_variable_in(inst, SpvStorageClassPrivate)
           || (is_buffer && !is_bound_variable(m, inst));
}

static bool is_temporary(const Survey *s, const Inst *argument)
{
    const char *name = name_of(s->m, argument->id);
    return argument->op == SpvOpVariable
           && (name ? starts_with(name, "param.var.") : map_get(&s->uses, argument->id) == 2);
}

/* The variable that a value was loaded from, whole or element by element. NULL for any other. */
static const Inst *origin_of(const Module *m, Id id)
{
    const Inst *value = def(m, id);
    while (value && value->count
           && (value->op == SpvOpCompositeConstruct || value->op == SpvOpCompositeExtract
               || value->op == SpvOpCopyLogical))
        value = def(m, leading_id(m, value));
    return value && value->op == SpvOpLoad ? root_of(m, accessed_pointer(m, value)) : NULL;
}

static void survey_argument(Survey *s, Inst *call, const Inst *parameter, const Inst *argument)
{
    Module *m = s->m;
    if (!is_temporary(s, argument)) {
        map_add_bits(&m->scratch, &s->passing, parameter->id, BY_REFERENCE);
        return;
    }
    const Inst *origin = origin_of(m, map_get(&s->values, argument->id));
    if (!origin || origin->op != SpvOpVariable)
        return;
    bool is_whole = target_type(m, origin->id) == target_type(m, argument->id);
    if (may_be_static(m, origin) && is_whole)
        vec_push(&m->scratch, s->arguments,
                 ((StaticArgument){call, parameter, argument->id, origin->id}));
    /* Without names, a local that is only copied and passed looks like a temporary. */
    else if (is_local_storage(variable_storage(origin)) && name_of(m, argument->id))
        map_add_bits(&m->scratch, &s->passing, parameter->id, BY_VALUE);
}

static void count_uses(Survey *s, const Inst *inst)
{
    Module *m = s->m;
    for_each_id_arg(inst, i) {
        const Inst *used = is_debug(inst) ? NULL : arg_def(m, inst, i);
        if (used && used->op == SpvOpVariable && is_resource_type(m, target_type(m, used->id)))
            map_set(&m->scratch, &s->uses, used->id, map_get(&s->uses, used->id) + 1);
    }
    if (inst->op == SpvOpStore && map_get(&s->uses, accessed_pointer(m, inst)))
        map_set(&m->scratch, &s->values, accessed_pointer(m, inst), stored_value(m, inst));
}

static void survey_function(Survey *s, const Function *fn)
{
    Module *m = s->m;
    InstVec calls = {0};
    for_each_inst_of(fn, inst) {
        count_uses(s, inst);
        if (inst->op == SpvOpFunctionCall)
            vec_push(&m->scratch, calls, inst);
    }
    for (uint32_t n = 0; n < calls.count; n++) {
        const InstVec *parameters = &called_function(m, calls.items[n])->params;
        for (uint32_t i = 0; i < parameters->count; i++) {
            const Inst *parameter = parameters->items[i];
            if (map_get(&s->assigned, parameter->id) & ASSIGNS_RESOURCE
                && is_resource_type(m, target_type(m, parameter->id)))
                survey_argument(s, calls.items[n], parameter,
                                def(m, call_argument(m, calls.items[n], i)));
        }
    }
}

static bool has_static_resources(const Module *m)
{
    for_each_in(m->globals, inst)
        if (may_be_static(m, inst) && is_resource_type(m, target_type(m, inst->id))
            && !starts_with(name_of(m, inst->id), "counter.var."))
            return true;
    return false;
}

static void copy_back(Module *m, const StaticArgument *argument)
{
    require_editable(m, argument->call, BLOCKS_LEGALIZATION);
    Builder b = builder_after(m, argument->call);
    build_store(&b, argument->variable, build_load(&b, argument->temporary));
    /* The repair of counters finds the static's counter by the name of the argument. */
    set_name(m, argument->temporary, name_of(m, argument->variable));
}

void repair_static_arguments(Module *m)
{
    if (!has_static_resources(m))
        return;
    Survey s = {.m = m, .assigned = assigned_parameters(m)};
    for_each_function(m, fn)
        survey_function(&s, fn);
    Words doubtful = {0};
    for (uint32_t n = 0; n < s.arguments.count; n++) {
        const StaticArgument *argument = &s.arguments.items[n];
        uint32_t passing = map_get(&s.passing, argument->parameter->id);
        if (passing == BY_REFERENCE) {
            copy_back(m, argument);
        } else if (passing != BY_VALUE) {
            vec_push(&m->scratch, doubtful, argument->variable);
            s.arguments.items[doubtful.count - 1] = *argument;
        }
    }

    const Liveness *liveness = find_liveness(m, doubtful);
    for (uint32_t n = 0; n < doubtful.count; n++) {
        const StaticArgument *argument = &s.arguments.items[n];
        if (is_live_after(liveness, argument->call, argument->variable))
            report_doubt(m, argument->call, DOUBT_STATIC_ARGUMENT,
                         "the static resource '%s' is passed to '%s', which assigns its parameter, "
                         "and DXC writes the same module whether that is 'out', 'inout' or by "
                         "value; return the resource instead, or assign a local copy of a by-value "
                         "parameter",
                         display_name(m, argument->variable),
                         display_name(m, called_function(m, argument->call)->header.id));
    }
}
