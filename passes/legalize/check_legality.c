/* The errors of legalization. The default validation environment has no Vulkan rules, so this is
 * what stands between a copied resource and the driver. */
#include "legalize/copies.h"
#include "legalize/handle_types.h"
#include "legalize/legalize.h"

static uint64_t place_of(const Module *m, const Inst *inst)
{
    uint32_t function = m->frames.items[inst->location.frame].function;
    return pair_key(hash_words(0, WORDS(function, inst->type, m->ids[inst->id].names)),
                    line_number(m, inst->location) + 1);
}

bool was_reported(const Module *m, const Map *reported, const Inst *inst)
{
    return map_get(reported, place_of(m, inst));
}

void note_reported(Module *m, Map *reported, const Inst *inst)
{
    map_set(&m->scratch, reported, place_of(m, inst), true);
}

static Id resource_type(const Module *m, const Inst *use)
{
    return without_arrays(m,
                          is_pointer_type(m, use->type) ? pointee_type(m, use->type) : use->type);
}

/* A constant buffer of one integer has a counter's shape, but cannot be written. */
static bool is_counter(const Module *m, const Inst *use, Id type)
{
    bool is_writable = is_pointer_type(m, use->type)
                       && (storage_class(m, use->type) == SpvStorageClassStorageBuffer
                           || has_decoration(m, type, SpvDecorationBufferBlock));
    return is_writable && is_block_type(m, type) && is_counter_block(m, type)
           && !find_member_decoration(m, type, 0, SpvDecorationNonWritable);
}

static const char *resource_noun(const Module *m, Id type)
{
    switch (op_of(m, type)) {
    case SpvOpTypeImage:
    case SpvOpTypeSampledImage:
        return "texture";
    case SpvOpTypeSampler:
        return "sampler";
    case SpvOpTypeAccelerationStructureKHR:
        return "acceleration structure";
    case SpvOpTypeStruct:
        return "buffer";
    case SpvOpTypeNodePayloadArrayAMDX:
        return "node record";
    default:
        return "object";
    }
}

void report_missing_resource(Module *m, const Inst *use, const Inst *lost)
{
    Id type = resource_type(m, use);
    if (has_capability(m, SpvCapabilityDescriptorHeapEXT) && is_block_type(m, type))
        report_error(
            m, use, "native-heap-index-lost",
            "this buffer has no heap index: it is never assigned, or DXC's native mode has "
            "lost it, as it does in arrays and for counters; compile without "
            "-fspv-use-descriptor-heap, and "
            "give spvmend --descriptor-heap");
    else if (is_counter(m, use, type))
        report_error(m, use, "counter-lost",
                     "this buffer's counter is unknown: the buffer is never assigned, or DXC has "
                     "lost the counter, as it does in local arrays, "
                     "temporaries, initializer lists and out and inout parameters; assign or "
                     "return the buffer, or pass its index");
    else if (lost)
        report_error(m, use, "resource-lost",
                     "this %s comes through an access that does not fit its base, so the front "
                     "end has lost which one is meant; index the global array where it is used",
                     resource_noun(m, type));
    else
        report_error(m, use, "resource-unassigned",
                     "no assignment reaches this %s; assign it before it is used",
                     resource_noun(m, type));
    if (name_of(m, use->id))
        report_note(m, NULL, "it comes from '%s'", name_of(m, use->id));
    if (lost && lost->location.line != use->location.line)
        report_note(m, lost, "it is lost here");
}

static bool check_inst(Module *m, const Inst *inst)
{
    if (is_detached_interpolation(m, inst)) {
        report_error(m, inst, "interpolant-not-input",
                     "this interpolates a value that is computed, and only an input of the shader "
                     "can be interpolated; evaluate the input first, and compute afterwards");
    } else if (variable_offset_at(m, inst)) {
        report_error(m, inst, "offset-not-constant",
                     "this texel offset is not a constant, and a switch over its values would be "
                     "too large; make some of its components constant, or add it to the "
                     "coordinate");
    } else if (!copies_resource(m, inst)) {
        return true;
    } else if (has_capability(m, SpvCapabilityLinkage) && !m->settings.targets_vulkan
               && inst->op != SpvOpLoad) {
        /* A library's own signatures may hold textures until it is linked. */
        return true;
    } else {
        report_error(
            m, inst, "resource-copied",
            "a resource or pointer is stored or merged where it must keep its own type, "
            "such as in a buffer or across a library's interface; store its index instead");
    }
    return false;
}

void check_legality(Module *m)
{
    Map reported = {0};
    for_each_function(m, fn)
        for_each_block(fn, block)
            for_each_inst(block, inst)
                if (!is_debug(inst) && !(reported.count && was_reported(m, &reported, inst))
                    && !check_inst(m, inst))
                    note_reported(m, &reported, inst);
}
