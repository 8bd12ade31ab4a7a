/* Which types are resources in this module, and what they become as handles. */
#ifndef SPVMEND_HANDLE_TYPES_H
#define SPVMEND_HANDLE_TYPES_H

#include "legalize/handles.h"

typedef struct {
    Module *m;
    Map lowered;
    /* The storage class + 1 of each read-only block that is copied whole, as DXC copies a
     * ConstantBuffer or TextureBuffer. */
    Map copied_blocks;
    /* The blocks whose local copies DXC declares as storage buffers with no binding. */
    Map unbound_blocks;
    /* From a struct to the block that it stands for: DXC may drop Block from a member's type. */
    Map twins;
    bool has_buffer_tables; /* some local array of buffers is assigned element by element */
    bool copies_objects;    /* ray queries or hit objects are copied or nested */
    bool has_variable_pointers;
} HandleTypes;

HandleTypes survey_types(Module *m);

/* The type itself if it holds no resource. */
Id lowered_type(HandleTypes *types, Id type);

/* Whether the global is really a local copy of a TextureBuffer. */
bool is_unbound_copy(const HandleTypes *types, const Inst *variable);

/* A ray query or hit object: something that a variable owns, and that cannot be copied. */
static inline bool is_object_type(const Module *m, Id type)
{
    return is_object_type_op(op_of(m, type));
}

/* The input or output records of a work graph's node, which exist only where they were given or
 * allocated. */
static inline bool is_record_type(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypeNodePayloadArrayAMDX;
}

#endif
