/* Inserting new instructions at a cursor. */
#include "ir/cfg.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/diagnostics.h"
#include "ir/edit.h"
#include "ir/type_walks.h"
#include "ir/types.h"

static Inst *past_leaders(Inst *inst)
{
    while (inst && (inst->op == SpvOpPhi || is_variable(inst)))
        inst = inst->next;
    return inst;
}

Builder builder_after(Module *m, Inst *inst)
{
    return (Builder){m, inst->block, past_leaders(inst->next), inst->location};
}

Builder builder_at_start(Module *m, Block *block)
{
    Inst *first = past_leaders(block->code.first);
    return first ? builder_before(m, first) : (Builder){.m = m, .block = block};
}

Builder builder_at_end(Module *m, Block *block)
{
    Inst *last = block->code.last;
    if (last && is_terminator(last->op))
        return builder_before(m, last);
    return (Builder){m, block, NULL, last ? last->location : (Location){0}};
}

Inst *build(Builder *b, uint32_t op, Id type, const uint32_t *args, uint32_t count)
{
    Inst *inst = new_inst(b->m, op, type, args, count);
    inst->location = b->location;
    insert_inst(b->block, b->before, inst);
    return inst;
}

Inst *build_copy(Builder *b, const Inst *inst)
{
    Inst *copy = clone_inst(b->m, inst);
    copy->location = b->location;
    insert_inst(b->block, b->before, copy);
    return copy;
}

Id build_select(Builder *b, Id condition, Id if_true, Id if_false)
{
    Module *m = b->m;
    Id type = type_of(m, if_true);
    if (m->version < SPIRV_VERSION(1, 4) && op_of(m, type) == SpvOpTypeVector
        && op_of(m, type_of(m, condition)) != SpvOpTypeVector) {
        Id flags = with_component_type(m, type, bool_type(m));
        Inst *splat = build(b, SpvOpCompositeConstruct, flags, NULL, 0);
        for (uint32_t i = 0; i < component_count(m, type); i++)
            append_args(m, splat, &condition, 1);
        condition = splat->id;
    }
    return BUILD(b, SpvOpSelect, type, condition, if_true, if_false);
}

Id build_load(Builder *b, Id pointer)
{
    Id type = pointee_type(b->m, type_of(b->m, pointer));
    if (!type)
        malformed(b->m, "the untyped pointer %%%u is used as a typed one", pointer);
    return BUILD(b, SpvOpLoad, type, pointer);
}

void build_store(Builder *b, Id pointer, Id value)
{
    build(b, SpvOpStore, 0, WORDS(pointer, value));
}

Id build_chain(Builder *b, Id base, const Id *indices, uint32_t count)
{
    if (!count)
        return base;
    Module *m = b->m;
    Id pointee = indexed_type(m, pointee_type(m, type_of(m, base)), indices, count);
    Id type = pointer_type(m, storage_class(m, type_of(m, base)), pointee);
    Inst *chain = build(b, SpvOpAccessChain, type, &base, 1);
    append_args(m, chain, indices, count);
    return chain->id;
}

Id build_word_index(Builder *b, Id index)
{
    if (scalar_width(b->m, type_of(b->m, index)) == 32)
        return index;
    return BUILD(b, SpvOpSConvert, uint_type(b->m), index);
}

Id build_index_sum(Builder *b, Id index, Id addend)
{
    Module *m = b->m;
    uint32_t x, y;
    bool is_known = constant_index(m, addend, &y);
    if (is_known && y == 0)
        return index;
    if (is_known && constant_index(m, index, &x))
        return uint_constant(m, x + y);
    return BUILD(b, SpvOpIAdd, uint_type(m), build_word_index(b, index),
                 build_word_index(b, addend));
}

Id build_flat_index(Builder *b, Id outer, Id length, Id inner)
{
    Module *m = b->m;
    uint32_t x, y;
    Id row = constant_index(m, outer, &x) && constant_index(m, length, &y)
                 ? uint_constant(m, x * y)
                 : BUILD(b, SpvOpIMul, uint_type(m), build_word_index(b, outer),
                         build_word_index(b, length));
    return build_index_sum(b, inner, row);
}

Id build_glsl(Builder *b, Id type, const uint32_t *words, uint32_t count)
{
    Inst *inst = build(b, SpvOpExtInst, type, WORDS(import_set(b->m, "GLSL.std.450"), words[0]));
    append_args(b->m, inst, words + 1, count - 1);
    return inst->id;
}

Id build_extract(Builder *b, Id composite, uint32_t index)
{
    Module *m = b->m;
    composite = resolve(m, composite);
    const Inst *whole = def(m, composite);
    Id type = element_type(m, type_of(m, composite), index);
    if (!type || !whole)
        malformed(m, "%%%u has no part %u", composite, index);
    if (whole->op == SpvOpCompositeConstruct && index < whole->count
        && whole->count == element_count(m, whole->type))
        return arg(m, whole, index);
    Id constant = constant_element(m, composite, index);
    return constant ? constant : BUILD(b, SpvOpCompositeExtract, type, composite, index);
}

Id build_logical_copy(Builder *b, Id type, Id value)
{
    Module *m = b->m;
    if (type_of(m, value) == type)
        return value;
    if (m->version >= SPIRV_VERSION(1, 4))
        return BUILD(b, SpvOpCopyLogical, type, value);
    uint32_t count = element_count(m, type);
    if (count > LIMIT_OPERAND_WORDS || (!count && op_of(m, type) != SpvOpTypeStruct))
        fail(m, b->before, "copy-needs-spirv-1-4",
             "an array is copied between layouts, which its length rules out before SPIR-V 1.4; "
             "target Vulkan 1.2 or later");
    Id *parts = arena_array(&m->scratch, Id, parts_to_spell_out(m, b->before, type));
    for (uint32_t i = 0; i < count; i++)
        parts[i] = build_logical_copy(b, element_type(m, type, i), build_extract(b, value, i));
    return build(b, SpvOpCompositeConstruct, type, parts, count)->id;
}

Inst *add_local_variable(Module *m, Function *fn, Id pointee)
{
    Id type = pointer_type(m, SpvStorageClassFunction, pointee);
    Inst *variable = new_inst(m, SpvOpVariable, type, WORDS(SpvStorageClassFunction));
    insert_inst(fn->first, fn->first->code.first, variable);
    Id held = without_arrays(m, pointee);
    if (is_pointer_type(m, held) && storage_class(m, held) == SpvStorageClassPhysicalStorageBuffer)
        decorate(m, variable->id, SpvDecorationAliasedPointer);
    return variable;
}

Inst *add_phi(Module *m, Block *block, Id type)
{
    Inst *phi = new_inst(m, SpvOpPhi, type, NULL, 0);
    insert_inst(block, block->code.first, phi);
    return phi;
}
