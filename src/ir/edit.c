#include "ir/edit.h"

#include "ir/decorations.h"
#include "ir/diagnostics.h"
#include "ir/operands.h"
#include "ir/types.h"

static void check_length(Module *m, uint32_t count)
{
    if (count > 0xffff)
        fail(m, NULL, "instruction-limit",
             "an instruction would pass the limit of 65535 words; use smaller aggregates");
}

static void note_opcode(Module *m, Inst *inst, uint32_t op)
{
    inst->op = (uint16_t)op;
    m->seen_ops[op / 8] |= (uint8_t)(1u << op % 8);
}

Inst *allocate_inst(Module *m, uint32_t op, Id type, const uint32_t *args, uint32_t count)
{
    check_length(m, count);
    Inst *inst = arena_take(&m->arena, sizeof *inst + count * sizeof *args);
    *inst = (Inst){.args = (uint32_t *)(inst + 1), .type = type, .serial = ++m->last_serial};
    inst->count = inst->capacity = (uint16_t)count;
    note_opcode(m, inst, op);
    for (uint32_t i = 0; i < count; i++)
        inst->writable_args[i] = args[i];
    return inst;
}

bool is_debug_set(ExtSet set)
{
    return set == SET_SHADER_DEBUG || set == SET_OPENCL_DEBUG;
}

Inst *new_inst(Module *m, uint32_t op, Id type, const uint32_t *args, uint32_t count)
{
    Inst *inst = allocate_inst(m, op, type, args, count);
    (void)classify_operands(m, inst);
    if (type || op > OP_UNKNOWN || (op != OP_UNKNOWN && find_opcode(op)->traits & TRAIT_RESULT))
        define_id(m, inst, new_id(m));
    if (is_debug_set(ext_set_of(m, inst)))
        inst->flags |= INST_DEBUG;
    return inst;
}

Inst *clone_inst(Module *m, const Inst *inst)
{
    Inst *copy = arena_take(&m->arena, sizeof *inst + inst->count * sizeof *inst->args);
    *copy = *inst;
    copy->prev = copy->next = NULL;
    copy->block = NULL;
    copy->args = (uint32_t *)(copy + 1);
    copy->capacity = inst->count;
    copy->flags &= INST_DEBUG | INST_ARITHMETIC;
    copy->serial = ++m->last_serial;
    for (uint32_t i = 0; i < inst->count; i++)
        copy->writable_args[i] = inst->args[i];
    if (inst->id) {
        define_id(m, copy, new_id(m));
        set_decorations(m, copy->id, decorations(m, inst->id));
        /* A use of a handle is named after its variable, for messages. */
        if (inst->op == OP_USE)
            m->ids[copy->id].names = m->ids[inst->id].names;
    }
    return copy;
}

static void reserve_args(Module *m, Inst *inst, uint32_t count)
{
    if (count <= inst->capacity)
        return;
    check_length(m, count);
    uint32_t doubled = inst->capacity < 0x8000 ? inst->capacity * 2u : 0xffff;
    inst->capacity = (uint16_t)(count > doubled ? count : doubled);
    uint32_t *args = arena_take(&m->arena, inst->capacity * sizeof *args);
    if (inst->count)
        memcpy(args, inst->args, inst->count * sizeof *args);
    inst->args = args;
}

static void operands_changed(const Module *m, Inst *inst)
{
    (void)classify_operands(m, inst);
    if (inst->block && !inst->next && is_terminator(inst->op))
        forget_control_flow(inst);
}

void rewrite_inst(Module *m, Inst *inst, uint32_t op, const uint32_t *args, uint32_t count)
{
    reserve_args(m, inst, count);
    if (count)
        memmove(inst->writable_args, args, count * sizeof *args);
    inst->count = (uint16_t)count;
    note_opcode(m, inst, op);
    if (def(m, inst->id) == inst)
        m->ops[inst->id] = inst->op;
    operands_changed(m, inst);
}

void append_args(Module *m, Inst *inst, const uint32_t *args, uint32_t count)
{
    reserve_args(m, inst, inst->count + count);
    for (uint32_t i = 0; i < count; i++)
        inst->writable_args[inst->count++] = args[i];
    operands_changed(m, inst);
}

void remove_args(Module *m, Inst *inst, uint32_t at, uint32_t count)
{
    inst->count = (uint16_t)(inst->count - count);
    memmove(inst->writable_args + at, inst->args + at + count,
            (inst->count - at) * sizeof *inst->args);
    operands_changed(m, inst);
}

void list_unlink(InstList *list, Inst *inst)
{
    *(inst->prev ? &inst->prev->next : &list->first) = inst->next;
    *(inst->next ? &inst->next->prev : &list->last) = inst->prev;
}

void list_remove(Module *m, InstList *list, Inst *inst)
{
    list_unlink(list, inst);
    if (m->ids[inst->id].def == inst)
        undefine_id(m, inst->id);
    inst->op = SpvOpNop;
    inst->count = 0;
    inst->flags = 0;
}

void insert_inst(Block *block, Inst *before, Inst *inst)
{
    inst->block = block;
    list_insert(&block->code, before, inst);
}

void move_inst(Block *block, Inst *before, Inst *inst)
{
    list_unlink(&inst->block->code, inst);
    insert_inst(block, before, inst);
}

void remove_inst(Module *m, Inst *inst)
{
    if (inst->op != SpvOpNop)
        list_remove(m, inst->block ? &inst->block->code : &m->globals, inst);
}

void replace_inst(Module *m, Inst *inst, Id value)
{
    if (!value || resolve(m, value) == inst->id)
        malformed(m, "%%%u is defined in terms of itself, or does not fit its type", inst->id);
    forward_id(m, inst->id, value);
    remove_inst(m, inst);
}

static bool would_lose_mark(const Module *m, const Inst *inst, Id value)
{
    return has_decoration(m, inst->id, SpvDecorationNonUniform) && inst->op != SpvOpCopyObject
           && !has_decoration(m, value, SpvDecorationNonUniform) && def(m, value)
           && !is_global(def(m, value)) && type_of(m, value) == inst->type
           && !is_aggregate_type(m, inst->type);
}

Id build_marked_copy(Builder *b, Id value)
{
    Id copy = BUILD(b, SpvOpCopyObject, type_of(b->m, value), value);
    decorate(b->m, copy, SpvDecorationNonUniform);
    return copy;
}

void replace_keeping_mark(Module *m, Inst *inst, Id value)
{
    if (!would_lose_mark(m, inst, value)) {
        replace_inst(m, inst, value);
    } else if (inst->op == SpvOpPhi) {
        Builder b = builder_after(m, inst);
        replace_inst(m, inst, build_marked_copy(&b, value));
    } else {
        rewrite_inst(m, inst, SpvOpCopyObject, &value, 1);
    }
}
