/* After its barrier, a hull shader reads all the outputs back into a local OutputPatch. DXC skips
 * base classes there and counts bitfields as members, so the values land in the wrong places, or
 * nowhere. The stores ahead of the barrier show where each output belongs:
 *
 *     %value = OpCompositeExtract %float %point 0 1
 *              OpStore (OpAccessChain %output %id) %value
 *              OpControlBarrier ...
 *              OpStore (OpAccessChain %patch %i 0 1) (OpLoad (OpAccessChain %output %i))
 */
#include "legalize/layouts.h"
#include "repair/steps.h"

/* An output, and the members that lead to its value within a control point. */
typedef struct {
    Id output;
    Words path;
} Member;

typedef struct {
    Inst *barrier, *end; /* DXC's copy lies between these */
    Id patch;
    Vec(Member) members;
    uint32_t copy_count;
} Copy;

/* Follows a stored value back to the entry function's result. A bool has gone through a select. */
static bool find_path(Module *m, const Inst *value, const Inst *call, Words *path)
{
    Words reversed = {0};
    value = value->op == SpvOpSelect ? select_condition_def(m, value) : value;
    for (; value->op == SpvOpCompositeExtract && index_path(value).count == 1
           && reversed.count < LIMIT_TYPE_NESTING;
         value = extracted_from_def(m, value))
        vec_push(&m->scratch, reversed, only_index(value));
    while (reversed.count)
        vec_push(&m->scratch, *path, uint_constant(m, vec_pop(reversed)));
    return value == call;
}

static bool add_member(Module *m, Copy *copy, const Inst *store, const Inst *call)
{
    const Inst *chain = accessed_pointer_def(m, store);
    if (!is_access_chain(chain) || chain->count != AT_AccessChain_Indexes + 1
        || !is_variable_in(chain_base_def(m, chain), SpvStorageClassOutput))
        return false;
    Member member = {.output = chain_base(m, chain)};
    bool is_found = find_path(m, stored_value_def(m, store), call, &member.path);
    vec_push(&m->scratch, copy->members, member);
    return is_found;
}

/* False unless the wrapper has such a copy, and all of it is understood. */
static bool find_copy(Module *m, const Inst *call, Copy *copy)
{
    Inst *inst = call->next;
    for (; inst && inst->op != SpvOpControlBarrier; inst = inst->next)
        if (inst->op == SpvOpStore && !add_member(m, copy, inst, call))
            return false;
    const Inst *first = inst ? next_code(inst) : NULL;
    if (!first || !is_access_chain(first)
        || !is_variable_in(chain_base_def(m, first), SpvStorageClassFunction))
        return false;
    copy->barrier = inst;
    copy->patch = chain_base(m, first);
    /* The copy ends at the test for invocation 0, which calls the patch constant function. */
    for (; inst && inst->op != SpvOpIEqual; inst = inst->next)
        copy->copy_count += inst->op == SpvOpStore;
    copy->end = inst;
    return inst && op_of(m, target_type(m, copy->patch)) == SpvOpTypeArray;
}

static void copy_again(Module *m, const Copy *copy)
{
    require_editable(m, copy->barrier, BLOCKS_LEGALIZATION);
    for (Inst *inst = copy->barrier->next; inst != copy->end; inst = inst->next)
        if (!is_debug(inst))
            remove_inst(m, inst);
    Builder b = builder_before(m, copy->end);
    for (uint32_t n = 0; n < copy->members.count; n++) {
        const Member *member = &copy->members.items[n];
        for (uint32_t i = 0, count = parts_to_spell_out(m, copy->end, target_type(m, copy->patch));
             i < count; i++) {
            Id point = uint_constant(m, i);
            Id target = build_chain(&b, build_chain(&b, copy->patch, &point, 1), member->path.items,
                                    member->path.count);
            Id value = build_load(&b, build_chain(&b, member->output, &point, 1));
            build_store(&b, target, change_layout(&b, value, target_type(m, target)));
        }
    }
}

bool mend_output_patch(Module *m, Inst *inst)
{
    InstVec calls = source_calls(m, SpvExecutionModelTessellationControl);
    for (uint32_t i = 0; is_access_chain(inst) && i < calls.count; i++) {
        Copy copy = {0};
        if (calls.items[i]->block != inst->block || !find_copy(m, calls.items[i], &copy))
            continue;
        for (const Inst *part = copy.barrier; part != copy.end; part = part->next)
            if (part == inst) {
                copy_again(m, &copy);
                return true;
            }
    }
    return false;
}

/* A struct that has only base classes is skipped whole, with no fault in the types. */
void complete_output_patches(Module *m)
{
    InstVec calls = source_calls(m, SpvExecutionModelTessellationControl);
    for (uint32_t i = 0; i < calls.count; i++) {
        Copy copy = {0};
        if (find_copy(m, calls.items[i], &copy)
            && copy.copy_count
                   < (uint64_t)copy.members.count * element_count(m, target_type(m, copy.patch)))
            copy_again(m, &copy);
    }
}
