/* The errors of legalization. The default validation environment has no Vulkan rules, so this is
 * what stands between a copied resource and the driver. */
#include "legalize/copies.h"
#include "legalize/legalize.h"

bool is_first_report(Module *m, Map *reported, const Inst *inst)
{
    uint32_t function = m->frames.items[inst->location.frame].function;
    uint64_t place = pair_key(hash_words(0, WORDS(function, inst->type, m->ids[inst->id].names)),
                              line_number(m, inst->location) + 1);
    bool is_first = !map_get(reported, place);
    map_set(&m->scratch, reported, place, true);
    return is_first;
}

static bool is_illegal_copy(Module *m, const Inst *inst)
{
    /* A library's own signatures may hold textures until it is linked. */
    return copies_resource(m, inst)
           && (inst->op == SpvOpLoad || m->settings.targets_vulkan
               || !has_capability(m, SpvCapabilityLinkage));
}

/* The validator would report such an operand, but cannot read a module with an unknown opcode. */
static bool stays_unnoticed(Module *m, const Inst *inst)
{
    return m->has_unknown && has_capability(m, SpvCapabilityShader) && !copies_resource(m, inst)
           && is_unfinished(m, inst);
}

static void check_inst(Module *m, const Inst *inst, Map *reported)
{
    if (is_detached_interpolation(m, inst) && is_first_report(m, reported, inst))
        report_error(m, inst, "interpolant-not-input",
                     "this interpolates a value that is computed, and only an input of the shader "
                     "can be interpolated; evaluate the input first, and compute afterwards");
    else if (variable_offset_at(m, inst) && is_first_report(m, reported, inst))
        report_error(m, inst, "offset-not-constant",
                     "this texel offset is not a constant, and a switch over its values would be "
                     "too large; make some of its components constant, or add it to the "
                     "coordinate");
    else if (is_illegal_copy(m, inst) && is_first_report(m, reported, inst))
        report_error(
            m, inst, "resource-copied",
            "a resource or pointer is stored or merged where it must keep its own type, "
            "such as in a buffer or across a library's interface; store its index instead");
    else if (stays_unnoticed(m, inst) && is_first_report(m, reported, inst))
        report_error(m, inst, BLOCKS_LEGALIZATION,
                     "an operand of this must become a constant, but an instruction that spvmend "
                     "does not know is in the way; build spvmend with newer SPIRV-Headers");
}

void check_legality(Module *m)
{
    Map reported = {0};
    for_each_module_inst(m, inst)
        if (!is_debug(inst) && !is_arithmetic(inst))
            check_inst(m, inst, &reported);
}
