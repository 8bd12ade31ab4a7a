/* --specialize: bakes in the constants that are given, and leaves the others open.
 *
 *     OpDecorate %n SpecId 1
 *     %n = OpSpecConstant %uint 4                ->    %n = OpConstant %uint 8      with 1:8
 *     %m = OpSpecConstantOp %uint IMul %n %n           %m = OpConstant %uint 64 */
#include "eval/value.h"
#include "module/module.h"
#include "module/spec_values.h"

static bool names_constant(const Module *m, const SpecValue *value, Id constant)
{
    const char *name = name_of(m, constant);
    return value->name ? name && strcmp(name, value->name) == 0
                       : decoration_value(m, constant, SpvDecorationSpecId, 0) == value->id;
}

bool has_spec_constant(const Module *m, const SpecValue *value)
{
    for_each_in(m->globals, inst)
        if (has_decoration(m, inst->id, SpvDecorationSpecId) && names_constant(m, value, inst->id))
            return true;
    return false;
}

/* A name stands for its constant's SpecId, which other constants may share. */
static bool find_spec_id(Module *m, InstVec constants, const SpecValue *value, uint32_t *spec_id)
{
    const Inst *found = NULL;
    for (uint32_t i = 0; i < constants.count; i++) {
        const Inst *constant = constants.items[i];
        uint32_t id = decoration_value(m, constant->id, SpvDecorationSpecId, 0);
        if (!names_constant(m, value, constant->id))
            continue;
        if (found && id != *spec_id) {
            report_error(m, NULL, "constant-ambiguous",
                         "specialization constants %u and %u are both named '%s'; give the id",
                         *spec_id, id, value->name);
            return false;
        }
        found = constant;
        *spec_id = id;
    }
    if (!found)
        report_error(m, NULL, "no-such-constant",
                     "--specialize names constant '%s', which the module does not have; its "
                     "constants are: %s",
                     value->name ? value->name : arena_format(&m->scratch, "%u", value->id),
                     list_spec_constants(m));
    return found != NULL;
}

/* The WorkgroupSize built-in overrides LocalSize, but reflection reads the mode. */
static void update_local_size(Module *m)
{
    Value size = {0};
    bool is_known = false;
    for_each_in(m->globals, inst)
        if (decoration_value(m, inst->id, SpvDecorationBuiltIn, 0) == SpvBuiltInWorkgroupSize)
            is_known = read_value(m, inst->id, &size);
    for_each_in(m->modes, mode)
        if (is_known && mode->op == SpvOpExecutionMode && mode->count == AT_ExecutionMode_Mode + 4
            && mode->args[AT_ExecutionMode_Mode] == SpvExecutionModeLocalSize)
            for (uint32_t i = 0; i < 3; i++)
                set_arg(m, mode, AT_ExecutionMode_Mode + 1 + i, (uint32_t)size.lanes[i]);
}

void specialize_constants(Module *m)
{
    const VariantSettings *variant = &m->settings.variant;
    InstVec constants = {0};
    for_each_in(m->globals, inst)
        if (has_decoration(m, inst->id, SpvDecorationSpecId))
            vec_push(&m->scratch, constants, inst);

    Map given = {0}; /* by SpecId, the value's position from 1 */
    for (uint32_t i = 0; i < variant->value_count; i++) {
        uint32_t id = 0;
        if (!find_spec_id(m, constants, &variant->values[i], &id))
            continue;
        uint32_t earlier = map_get(&given, pair_key(1, id));
        if (earlier && strcmp(variant->values[earlier - 1].text, variant->values[i].text) != 0)
            report_error(m, NULL, "conflicting-arguments",
                         "--specialize gives constant %u two values; keep one", id);
        map_set(&m->scratch, &given, pair_key(1, id), i + 1);
    }
    for (uint32_t i = 0; i < constants.count; i++) {
        uint32_t id = decoration_value(m, constants.items[i]->id, SpvDecorationSpecId, 0);
        uint32_t position = map_get(&given, pair_key(1, id));
        if (position) {
            set_spec_value(m, constants.items[i], variant->values[position - 1].text);
            freeze_spec_constant(m, constants.items[i]);
        }
    }
    stop_if_errors(m);
    reintern_globals(m);
    fold_spec_constants(m);
    update_local_size(m);
}
