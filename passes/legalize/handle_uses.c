#include "legalize/handle_uses.h"

#include "heap/views.h"
#include "legalize/handle_types.h"
#include "legalize/legalize.h"

void find_sources_of_uses(Lowering *l)
{
    Module *m = l->m;
    Flows flows = find_flows(m, l->captures);
    for (uint32_t n = 0; n < l->uses.count; n++) {
        Use *use = &l->uses.items[n];
        const Flow *flow = flow_of(&flows, used_handle(m, use->inst));
        bool has_index = false;
        use->lost = flow->lost;
        use->is_non_uniform = flow->is_non_uniform;
        for (uint32_t i = 0; i < flow->sources.count; i++) {
            const Source *source = &l->sources.all.items[flow->sources.items[i]];
            if (may_supply(m, source, use->inst->type)) {
                vec_push(&m->scratch, use->sources, flow->sources.items[i]);
                has_index |= source->index_count > 0;
            }
        }
        l->is_wide |= has_index && use->sources.count > 1;
    }
}

static bool is_in_scope(Module *m, const Source *source, const Block *block)
{
    const Function *fn = block->function;
    const Inst *root = derivation_of(m, resolve(m, source->resource)).root;
    for (uint32_t i = 0; i < fn->params.count; i++)
        if (fn->params.items[i] == root)
            return true;
    /* In a loop, the records may be those of an earlier round. */
    if (root->op == SpvOpAllocateNodePayloadsAMDX)
        return root->block->function == fn && dominates(root->block, block)
               && !root->block->cfg.loop;
    return is_global(root);
}

/* The first of the use's sources that cannot be rebuilt there, or NULL. */
static const Source *unreachable_source(const Lowering *l, const Use *use)
{
    for (uint32_t i = 0; i < use->sources.count; i++) {
        const Source *source = &l->sources.all.items[use->sources.items[i]];
        if (!source->is_portable || !is_in_scope(l->m, source, use->inst->block))
            return source;
    }
    return NULL;
}

static bool is_rebuildable(const Lowering *l, const Use *use)
{
    return !use->lost && use->sources.count && !unreachable_source(l, use);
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
           && !has_only_read_only_members(m, type);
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

static void report_missing_resource(Module *m, const Inst *use, const Inst *lost)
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

static void report_use(const Lowering *l, const Use *use)
{
    if (use->lost || !use->sources.count) {
        report_missing_resource(l->m, use->inst, use->lost);
        return;
    }
    if (is_record_type(l->m, target_type(l->m, use->inst->id)))
        report_error(l->m, use->inst, "resource-not-rebuildable",
                     "these node records are chosen at run time among some that a branch or a "
                     "loop allocates; fill and complete each where GetThreadNodeOutputRecords or "
                     "GetGroupNodeOutputRecords gives it");
    else
        report_error(l->m, use->inst, "resource-not-rebuildable",
                     "this resource is chosen at run time or passed to a function that is not "
                     "inlined, but is computed and not just indexed; choose between its "
                     "ingredients, and make it where it is used");
    report_note(l->m, unreachable_source(l, use)->from, "the resource comes from here");
}

void check_uses(const Lowering *l)
{
    Map reported = {0};
    for (uint32_t n = 0; n < l->uses.count; n++) {
        const Use *use = &l->uses.items[n];
        if (!is_rebuildable(l, use) && is_first_report(l->m, &reported, use->inst))
            report_use(l, use);
    }
}

bool can_lower_handles(Module *m)
{
    Lowering l = {.m = m, .sources.m = m};
    for_each_module_inst(m, inst) {
        if (inst->op == OP_USE)
            vec_push(&m->scratch, l.uses, (Use){.inst = inst});
        if (inst->op != OP_CAPTURE)
            continue;
        if (!is_handle(m, inst->type))
            return false;
        vec_push(&m->scratch, l.captures, (Capture){inst, source_of(&l.sources, inst)});
    }
    find_sources_of_uses(&l);
    for (uint32_t n = 0; n < l.uses.count; n++)
        if (!is_rebuildable(&l, &l.uses.items[n]))
            return false;
    return true;
}
