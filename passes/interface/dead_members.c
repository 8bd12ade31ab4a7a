/* Finds the struct members that can go.
 *
 * --eliminate-dead-members also shrinks uniform and push-constant blocks, whose other members keep
 * their offsets. Reflection shows the result, so it keeps whatever spirv-opt keeps: every member
 * that is named, and all members of a value that is stored, passed or merged. The optimizer touches
 * only structs that nothing outside can see, and there keeps only what is read.
 *
 *     %S = OpTypeStruct %unread %float        =>    %S = OpTypeStruct %float
 *     %x = OpCompositeExtract %float %s 1           %x = OpCompositeExtract %float %s 0 */
#include "interface/members.h"

/* With the second, the types that it points to keep their members too. */
typedef enum { WHOLE = 1, WHOLE_THROUGH_POINTERS } Wholeness;

typedef struct {
    Members members;
    Module *m;
    bool private_only;
    SideTable *whole; /* the Wholeness of the types that keep all their members */
    SideTable *read;  /* the pointers that are not just stored to */
    Words pending;
} Liveness;

static void keep_whole(Liveness *l, Id root, bool through_pointers)
{
    Module *m = l->m;
    Wholeness wholeness = through_pointers ? WHOLE_THROUGH_POINTERS : WHOLE;
    vec_push(&m->scratch, l->pending, root);
    while (l->pending.count) {
        Inst *type = def(m, vec_pop(l->pending));
        if (!type || noted(l->whole, type->id) >= wholeness)
            continue;
        bool leads_on = type->op == SpvOpTypePointer || type->op == SpvOpTypeFunction;
        if (type->op != SpvOpTypeStruct && !is_array_type(m, type->id)
            && !(leads_on && through_pointers))
            continue;
        set_note(l->whole, type->id, wholeness);
        for_each_id_arg(type, i)
            vec_push(&m->scratch, l->pending, arg(m, type, i));
    }
}

/* Operands that are types count too: they are how untyped pointers reach a struct. */
static void keep_operands_whole(Liveness *l, const Inst *inst, bool through_pointers)
{
    keep_whole(l, inst->type, through_pointers);
    for_each_id_arg(inst, i) {
        Id id = arg(l->m, inst, i);
        keep_whole(l, type_of(l->m, id) ? type_of(l->m, id) : id, through_pointers);
    }
}

static bool may_shrink(const Liveness *l, const Inst *pointer)
{
    const Module *m = l->m;
    Id object = without_arrays(m, pointee_type(m, pointer->id));
    switch (storage_class(m, pointer->id)) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
        return true;
    case SpvStorageClassWorkgroup:
        /* Blocks overlap, so what one writes or zeroes may be read through another. */
        return !is_block_type(m, object);
    case SpvStorageClassUniform:
        return !l->private_only && !has_decoration(m, object, SpvDecorationBufferBlock);
    case SpvStorageClassPushConstant:
    case SpvStorageClassShaderRecordBufferKHR:
        return !l->private_only;
    default:
        return false;
    }
}

static void scan_global(Liveness *l, const Inst *inst)
{
    Module *m = l->m;
    if (inst->id && (is_pinned(m, inst->id) || has_linkage(m, inst->id)))
        keep_whole(l, inst->type ? inst->type : inst->id, true);

    switch (inst->op) {
    case SpvOpTypePointer:
        if (!may_shrink(l, inst))
            keep_whole(l, pointee_type(m, inst->id), true);
        break;
    case SpvOpTypeStruct:
        if (holds_opaque(m, inst->id) || (l->private_only && is_block_type(m, inst->id)))
            keep_whole(l, inst->id, true);
        break;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
    case SpvOpTypeFunction:
    case SpvOpConstant:
    case SpvOpConstantComposite:
    case SpvOpConstantNull:
    case SpvOpSpecConstantComposite:
    case SpvOpUndef:
    case SpvOpVariable:
        break;
    default:
        keep_operands_whole(l, inst, true);
    }
}

/* Starts with every member dead in the structs that are not yet known to stay whole. */
static void add_candidates(Liveness *l)
{
    Module *m = l->m;
    Members *members = &l->members;
    for_each_in(m->globals, inst) {
        if (inst->op != SpvOpTypeStruct || is_noted(l->whole, inst->id) || !inst->count)
            continue;
        vec_push(&m->scratch, members->structs, inst);
        map_set(&m->scratch, &members->first_member, inst->id, members->positions.count + 1);
        for (uint32_t i = 0; i < inst->count; i++)
            vec_push(&m->scratch, members->positions, REMOVED_MEMBER);
    }
}

static void keep_path(Liveness *l, const Inst *inst)
{
    for (MemberWalk walk = start_member_walk(l->m, inst); next_member(l->m, &walk);) {
        uint32_t *positions = positions_of(&l->members, walk.type);
        if (positions)
            positions[walk.member] = 0;
    }
}

/* Notes the chains among the operands from `first` on as read, and all that they derive from. */
static void note_reads(Liveness *l, const Inst *user, uint32_t first)
{
    Module *m = l->m;
    for_each_id_arg(user, i) {
        Inst *chain = i >= first ? arg_def(m, user, i) : NULL;
        for (; chain && is_access_chain(chain) && note_once(l->read, chain->id);
             chain = chain_base_def(m, chain))
            keep_path(l, chain);
    }
}

/* No pointer type then shows that the struct lies in memory that others can see. */
static bool accesses_untyped_memory(const Module *m, const Inst *inst)
{
    if (inst->op == SpvOpCopyMemory)
        return !target_type(m, copy_target(m, inst)) || !target_type(m, copy_source(m, inst));
    return (inst->op == SpvOpLoad || inst->op == SpvOpStore)
           && !target_type(m, accessed_pointer(m, inst));
}

static void scan_instruction(Liveness *l, const Inst *inst)
{
    Module *m = l->m;
    bool is_plain_store = inst->op == SpvOpStore && access_allows(m, inst, REWRITE_REMOVE);
    if (!is_access_chain(inst))
        note_reads(l, inst, is_plain_store ? AT_Store_Object : 0);
    if (accesses_untyped_memory(m, inst))
        keep_operands_whole(l, inst, true);

    switch (inst->op) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        if (!l->private_only)
            keep_path(l, inst);
        break;
    case SpvOpCompositeExtract:
        keep_path(l, inst);
        break;
    case SpvOpLoad:
    case SpvOpCompositeInsert:
    case SpvOpCompositeConstruct:
        break;
    case SpvOpCopyMemory:
        if (!l->private_only)
            keep_whole(l, target_type(m, copy_target(m, inst)), false);
        break;
    case SpvOpStore:
    case SpvOpVariable:
    case SpvOpUndef:
    case SpvOpCopyObject:
    case SpvOpPhi:
    case SpvOpSelect:
    case SpvOpFunctionCall:
    case SpvOpReturnValue:
        if (!l->private_only)
            keep_operands_whole(l, inst, false);
        break;
    default:
        keep_operands_whole(l, inst, true);
    }
}

static void scan_function(Liveness *l, const Function *fn)
{
    Module *m = l->m;
    if (!is_editable(fn) || has_linkage(m, fn->header.id))
        keep_whole(l, function_type_def(m, fn)->id, true);
    for (uint32_t i = 0; !l->private_only && i < fn->params.count; i++)
        keep_whole(l, fn->params.items[i]->type, false);

    for_each_inst_of(fn, inst) {
        if (is_debug(inst) || is_arithmetic(inst))
            continue;
        if (fn->frozen || (inst->id && is_pinned(m, inst->id)))
            keep_operands_whole(l, inst, true);
        scan_instruction(l, inst);
    }
}

/* Leaves only the structs that lose a member among the candidates. */
static void drop_unchanged(Liveness *l)
{
    Members *members = &l->members;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < members->structs.count; i++) {
        Inst *type = members->structs.items[i];
        uint32_t *positions = positions_of(members, type->id);
        /* An empty struct is valid, but rare enough to be a risk in drivers. */
        if (l->private_only && !contains_word(positions, type->count, 0))
            positions[0] = 0;
        if (!is_noted(l->whole, type->id) && contains_word(positions, type->count, REMOVED_MEMBER)
            && allow_rewrite(l->m))
            members->structs.items[kept++] = type;
        else
            map_set(&l->m->scratch, &members->first_member, type->id, 0);
    }
    members->structs.count = kept;
}

static bool find_and_remove(Module *m, bool private_only)
{
    /* A kernel's structs are laid out by their members, and the host shares them. */
    if (!may_have(m, SpvOpTypeStruct) || !has_capability(m, SpvCapabilityShader)
        || has_capability(m, SpvCapabilityAddresses))
        return false;

    Liveness l = {.members.m = m,
                  .m = m,
                  .private_only = private_only,
                  .whole = open_table(m),
                  .read = open_table(m)};
    for_each_in(m->globals, inst)
        if (!is_debug(inst))
            scan_global(&l, inst);
    add_candidates(&l);
    if (!l.members.structs.count)
        return false;

    for_each_function(m, fn)
        scan_function(&l, fn);
    drop_unchanged(&l);
    if (!l.members.structs.count)
        return false;
    remove_members(&l.members);
    return true;
}

void remove_dead_members(Module *m)
{
    find_and_remove(m, false);
}

bool remove_private_members(Module *m)
{
    return find_and_remove(m, true);
}

bool remove_unread_members(Module *m)
{
    bool changed = find_and_remove(m, true);
    return find_and_remove(m, false) || changed;
}
