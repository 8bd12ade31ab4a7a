#include "legalize/coerce.h"

#include "legalize/layouts.h"

static Id lost(Builder *b, Id type)
{
    return build(b, OP_LOST, type, NULL, 0)->id;
}

Id build_lost(Builder *b, Id pointer_type)
{
    return use_handle(b, lost(b, handle_type(b->m, pointer_type)));
}

static bool points_at_handles(const Module *m, Id value)
{
    return is_pointer_type(m, type_of(m, value)) && holds_handle(m, type_of(m, value));
}

static bool stands_for_array(const Module *m, Id type)
{
    return is_array_type(m, pointee_type(m, handle_target(m, type)));
}

Id spill(Builder *b, Id value)
{
    Id variable = add_local_variable(b->m, b->block->function, type_of(b->m, value))->id;
    build_store(b, variable, value);
    return variable;
}

static Id build_use(Builder *b, Id type, Id handle)
{
    Module *m = b->m;
    Id use = BUILD(b, OP_USE, type, handle);
    const Inst *load = def(m, handle);
    if (load->op == SpvOpLoad)
        m->ids[use].names = m->ids[root_of(m, accessed_pointer(m, load))->id].names;
    return use;
}

Id use_handle(Builder *b, Id handle)
{
    return build_use(b, handle_target(b->m, type_of(b->m, handle)), handle);
}

/* DXC stores one counter into a variable that is declared as an array of them, and the reverse. */
static Id capture_pointer(Builder *b, Id pointer, Id type)
{
    Module *m = b->m;
    Id pointee = pointee_type(m, type_of(m, pointer));
    bool wants_array = is_handle(m, type) ? stands_for_array(m, type) : is_array_type(m, type);
    if (pointee && is_array_type(m, pointee) != wants_array)
        return lost(b, type);
    return BUILD(b, OP_CAPTURE, type, pointer);
}

Id constant_with_handles(Module *m, Id constant, Id type)
{
    uint32_t count = element_count(m, type);
    if (!holds_handle(m, type))
        return constant;
    if (!count || count > LIMIT_OPERAND_WORDS || !constant_element(m, constant, count - 1)
        || is_undefined(m, constant) || is_handle(m, without_arrays(m, type)))
        return undefined_value(m, type);
    Id *parts = arena_array(&m->scratch, Id, parts_to_spell_out(m, NULL, type));
    for (uint32_t i = 0; i < count; i++)
        parts[i] =
            constant_with_handles(m, constant_element(m, constant, i), element_type(m, type, i));
    return composite_constant(m, type, parts, count);
}

static Id capture_parts(Builder *b, Id value, Id type)
{
    Id converted = convert_parts(b, value, type, to_handles);
    return converted ? converted : lost(b, type);
}

static Id capture(Builder *b, const Inst *value, Id type)
{
    Module *m = b->m;
    if (is_global(value) && !is_variable(value))
        return constant_with_handles(m, value->id, type);
    if (is_pointer_type(m, value->type))
        return capture_pointer(b, value->id, type);
    if (value->op == SpvOpLoad)
        return capture_pointer(b, accessed_pointer(m, value), type);
    if (is_handle(m, type))
        return BUILD(b, OP_CAPTURE, type, value->id);
    return capture_parts(b, value->id, type);
}

Id to_handles(Builder *b, Id value, Id type)
{
    Module *m = b->m;
    Id given = type_of(m, value);
    if (given == type || !holds_handle(m, type))
        return value;
    if (is_pointer_type(m, type))
        return points_at_handles(m, value) ? value
                                           : spill(b, to_handles(b, value, pointee_type(m, type)));
    if (points_at_handles(m, value))
        return to_handles(b, build_load(b, value), type);
    if (!holds_handle(m, given))
        return capture(b, def(m, value), type);
    if (is_handle(m, given) && is_handle(m, type))
        return stands_for_array(m, given) == stands_for_array(m, type) ? value : lost(b, type);
    if (is_handle(m, given))
        return capture_pointer(b, use_handle(b, value), type);
    if (types_match_logically(m, given, type))
        return BUILD(b, SpvOpCopyLogical, type, value);
    /* An initializer list is built in a type that has each buffer's block for its pointer. */
    return capture_parts(b, value, type);
}

Id from_handles(Builder *b, Id value, Id type)
{
    Module *m = b->m;
    if (!holds_handle(m, type_of(m, value)))
        return value;
    if (points_at_handles(m, value))
        value = build_load(b, value);
    if (is_handle(m, type_of(m, value))) {
        if (is_descriptor_type(m, type))
            return build_use(b, type, value);
        return is_pointer_type(m, type) ? use_handle(b, value)
                                        : build_load(b, use_handle(b, value));
    }
    Id whole = is_pointer_type(m, type) ? pointee_type(m, type) : type;
    Id converted = convert_parts(b, value, whole, from_handles);
    if (!converted)
        fail(m, b->before, "resource-array-escapes",
             "an array of resources whose length is not fixed is used as a whole; pass one "
             "element instead");
    return whole == type ? converted : spill(b, converted);
}
