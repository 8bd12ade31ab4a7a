/* What 8- and 16-bit types ask for. Memory that holds them needs a storage capability. Int8, Int16
 * and Float16 are needed only beyond what SPV_KHR_16bit_storage and SPV_KHR_8bit_storage allow:
 * to load, copy, store and change the width of a scalar or vector.
 *
 *     %half = OpLoad %f16 %pointer       no Float16
 *     %wide = OpFConvert %f32 %half      no Float16
 *     %sum  = OpFAdd %f16 %half %half    Float16 */
#include "module/requirements.h"
#include "module/walk.h"

/* A set of small types. */
typedef uint32_t Smalls;
enum {
    SMALL_INT8 = 1,
    SMALL_INT16 = 2,
    SMALL_FLOAT16 = 4,
    /* Floats with an encoding have capabilities of their own, which the grammar knows. */
    SMALL_ENCODED8 = 8,
    SMALL_ENCODED16 = 16,
};

/* The capabilities that let each kind of memory hold one width. 0 where there is none. */
typedef struct {
    Smalls types;
    uint32_t buffer, uniform, push_constant, stage, workgroup;
} Storage;

static const Storage storages[] = {
    {SMALL_INT8 | SMALL_ENCODED8, SpvCapabilityStorageBuffer8BitAccess,
     SpvCapabilityUniformAndStorageBuffer8BitAccess, SpvCapabilityStoragePushConstant8, 0,
     SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR},
    {SMALL_INT16 | SMALL_FLOAT16 | SMALL_ENCODED16, SpvCapabilityStorageBuffer16BitAccess,
     SpvCapabilityUniformAndStorageBuffer16BitAccess, SpvCapabilityStoragePushConstant16,
     SpvCapabilityStorageInputOutput16, SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR},
};

typedef struct {
    Module *m;
    Requirements *needs;
    SideTable *smalls; /* those in each type that was looked at */
    Smalls declared;
    Smalls stored;    /* in memory that a declared storage capability covers */
    Smalls computed;  /* used in a way that no storage capability allows */
    Smalls addressed; /* behind a device address */
} Usage;

static Smalls small_scalar(const Inst *type)
{
    uint32_t width =
        type->op == SpvOpTypeInt || type->op == SpvOpTypeFloat ? type->args[AT_TypeInt_Width] : 0;
    if (type->op == SpvOpTypeInt || !width || width > 16)
        return width == 8 ? SMALL_INT8 : width == 16 ? SMALL_INT16 : 0;
    bool is_encoded = type->count > AT_TypeFloat_FloatingPointEncoding;
    return width == 8 ? SMALL_ENCODED8 : is_encoded ? SMALL_ENCODED16 : SMALL_FLOAT16;
}

/* It does not look through pointers. */
static Smalls smalls_in(Usage *u, Id id)
{
    Inst *type = def(u->m, id);
    if (!type || !declares_type(type) || is_pointer_type(u->m, id))
        return 0;
    if (!is_noted(u->smalls, id)) {
        set_note(u->smalls, id, small_scalar(type));
        uint32_t parts = type->op == SpvOpTypeStruct ? type->count : type->count > 0;
        for (uint32_t i = 0; i < parts; i++)
            if (is_id_arg(type, i))
                set_note(u->smalls, id, smalls_in(u, arg(u->m, type, i)) | noted(u->smalls, id));
    }
    return noted(u->smalls, id);
}

static uint32_t storage_capability(const Module *m, const Storage *storage, Id pointer)
{
    Id object = without_arrays(m, pointee_type(m, pointer));
    switch (storage_class(m, pointer)) {
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
        return storage->stage;
    case SpvStorageClassPushConstant:
        return storage->push_constant;
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
    case SpvStorageClassShaderRecordBufferKHR:
        return storage->buffer;
    case SpvStorageClassUniformConstant: /* plain data in a descriptor heap */
    case SpvStorageClassUniform:
        return has_decoration(m, object, SpvDecorationBufferBlock)
                       || !has_capability(m, storage->uniform)
                   ? storage->buffer
                   : storage->uniform;
    case SpvStorageClassWorkgroup:
        return storage->workgroup;
    default:
        return 0;
    }
}

/* The validator knows fewer kinds of memory for a storage capability alone than Vulkan does. */
static bool is_covered(const Module *m, const Storage *storage, Id pointer, uint32_t capability)
{
    Id object = without_arrays(m, pointee_type(m, pointer));
    switch (storage_class(m, pointer)) {
    case SpvStorageClassShaderRecordBufferKHR:
    case SpvStorageClassUniformConstant:
    case SpvStorageClassWorkgroup:
        return false;
    case SpvStorageClassUniform:
        if (capability != storage->uniform
            && (!object || has_decoration(m, object, SpvDecorationBlock)))
            return false;
        break;
    default:
        break;
    }
    return capability && has_capability(m, capability);
}

static void note_memory(Usage *u, Id pointer, Smalls held)
{
    for (const Storage *storage = storages; storage < storages + COUNT_OF(storages); storage++) {
        if (!(held & storage->types))
            continue;
        uint32_t capability = storage_capability(u->m, storage, pointer);
        if (capability)
            require_capability(u->m, u->needs, capability);
        *(is_covered(u->m, storage, pointer, capability) ? &u->stored : &u->computed) |=
            held & storage->types;
    }
}

static void note_type(Usage *u, const Inst *type)
{
    Module *m = u->m;
    if (type->op == SpvOpTypePointer) {
        Smalls held = smalls_in(u, pointee_type(m, type->id));
        note_memory(u, type->id, held);
        if (storage_class(m, type->id) == SpvStorageClassPhysicalStorageBuffer)
            u->addressed |= held;
    } else if (!contains_word(WORDS(SpvOpTypeVector, SpvOpTypeMatrix, SpvOpTypeArray,
                                    SpvOpTypeRuntimeArray, SpvOpTypeStruct),
                              type->op)) {
        for_each_id_arg(type, i)
            u->computed |= smalls_in(u, arg(m, type, i));
    }
}

static bool changes_width_or_copies(uint32_t op)
{
    return changes_width(op) || op == SpvOpCopyObject;
}

static bool only_handles_pointers(const Inst *inst)
{
    return first_index_at(inst) || is_variable(inst)
           || contains_word(WORDS(SpvOpLoad, SpvOpStore, SpvOpCopyObject, SpvOpArrayLength,
                                  SpvOpUntypedArrayLengthKHR, SpvOpBufferPointerEXT,
                                  SpvOpConvertUToPtr, SpvOpFunctionParameter, SpvOpFunctionCall),
                            inst->op);
}

static void note_result(Usage *u, const Inst *inst)
{
    Module *m = u->m;
    if (is_pointer_type(m, inst->type)) {
        if (!only_handles_pointers(inst))
            u->computed |= smalls_in(u, pointee_type(m, inst->type)) | u->addressed;
        return;
    }
    /* The validator also counts what the addresses in an aggregate lead to. */
    if (is_aggregate_type(m, inst->type))
        u->computed |= u->addressed;

    Smalls smalls = smalls_in(u, inst->type);
    bool is_allowed =
        (inst->op == SpvOpLoad || changes_width_or_copies(inst->op)) && scalar_width(m, inst->type);
    /* It takes even a name for a use. */
    if (smalls && (!is_allowed || (name_of(m, inst->id) && !m->omit_names)))
        u->computed |= smalls;
}

static void note_operand(Usage *u, const Inst *user, Id operand)
{
    Module *m = u->m;
    Id type = type_of(m, operand);
    if (!type) {
        /* An untyped variable or chain names the type that its memory holds. */
        if (op_of(m, user->type) == SpvOpTypeUntypedPointerKHR)
            note_memory(u, user->type, smalls_in(u, operand));
    } else if (!is_pointer_type(m, type)) {
        if (user->op != SpvOpStore && !changes_width_or_copies(user->op))
            u->computed |= smalls_in(u, type);
    } else if (!only_handles_pointers(user) && !is_debug(user)) {
        Id pointee = pointee_type(m, type);
        u->computed |= pointee ? smalls_in(u, pointee) : u->declared;
        note_memory(u, type, pointee ? 0 : u->declared);
    }
}

static void note_instruction(Module *m, InstList *list, Inst *inst, void *context)
{
    (void)list;
    Usage *u = context;
    if (declares_type(inst))
        return;
    note_result(u, inst);
    for_each_id_arg(inst, i)
        note_operand(u, inst, arg(m, inst, i));
    if (inst->op == SpvOpLoad || inst->op == SpvOpStore) {
        Id accessed = inst->op == SpvOpLoad ? inst->type : type_of(m, stored_value(m, inst));
        if (op_of(m, type_of(m, accessed_pointer(m, inst))) == SpvOpTypeUntypedPointerKHR)
            note_memory(u, type_of(m, accessed_pointer(m, inst)), smalls_in(u, accessed));
    }
}

static void require_all_storage(Usage *u, const Storage *storage)
{
    const uint32_t all[] = {storage->buffer, storage->uniform, storage->push_constant,
                            storage->stage, storage->workgroup};
    for (uint32_t i = 0; i < COUNT_OF(all); i++)
        if (all[i])
            require_capability(u->m, u->needs, all[i]);
}

/* Even an unused type needs a capability that lets the module declare it. */
static void require_arithmetic(Usage *u, Smalls small, SpvCapability arithmetic)
{
    const Storage *storage = &storages[small != SMALL_INT8];
    bool is_declarable = u->stored & storage->types;
    if (!(u->declared & small) || (is_declarable && !(u->computed & small)))
        return;
    require_capability(u->m, u->needs, arithmetic);
    if (!is_declarable && !has_capability(u->m, arithmetic))
        require_all_storage(u, storage);
}

void require_for_small_types(Module *m, Requirements *needs)
{
    Usage u = {.m = m, .needs = needs, .smalls = open_table(m)};
    for_each_in(m->globals, inst)
        u.declared |= small_scalar(inst);

    /* A sized copy moves bytes, of whatever types the module has. */
    if (may_have(m, SpvOpCopyMemorySized))
        for_each_module_inst(m, inst)
            if (inst->op == SpvOpCopyMemorySized)
                u.declared = u.computed = UINT32_MAX;
    if (!u.declared)
        return;

    for_each_in(m->globals, inst)
        if (declares_type(inst))
            note_type(&u, inst);
    visit_instructions(m, note_instruction, &u);
    require_arithmetic(&u, SMALL_INT8, SpvCapabilityInt8);
    require_arithmetic(&u, SMALL_INT16, SpvCapabilityInt16);
    require_arithmetic(&u, SMALL_FLOAT16, SpvCapabilityFloat16);
}
