#include "analysis/alias.h"

#include "ir/pointers.h"
#include "ir/types.h"

Region region_of(const Module *m, Id pointer)
{
    /* The root decides, since DXC's access chains often declare the wrong storage class. */
    const Inst *root = root_of(m, pointer);
    SpvStorageClass storage = storage_class(m, root->type);
    MemoryKind kind = memory_kind(storage);
    /* A kernel's pointer may be cast to anything, and DXC passes any pointer to a parameter that it
     * declares as a Function pointer. */
    bool is_kernel_pointer =
        !holds_opaque(m, root->type) && storage != SpvStorageClassPhysicalStorageBuffer;
    if (is_kernel_pointer || (kind == MEMORY_LOCAL && !is_variable(root)))
        return (Region){MEMORY_ANY, storage, NULL};
    /* Workgroup blocks all start at the same address. */
    bool stands_alone = kind == MEMORY_LOCAL
                        || (kind == MEMORY_WORKGROUP && root->op == SpvOpVariable
                            && !is_block_type(m, without_arrays(m, variable_type(m, root))));
    return (Region){kind, storage, stands_alone ? root : NULL};
}

bool may_overlap(Region a, Region b)
{
    if (a.kind != b.kind)
        return a.kind == MEMORY_ANY || b.kind == MEMORY_ANY;
    if (a.kind == MEMORY_INTERFACE)
        return a.storage == b.storage;
    return !a.variable || !b.variable || a.variable == b.variable;
}
