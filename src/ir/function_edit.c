/* Adding, removing and copying functions and runs of blocks. */
#include "ir/cfg_edit.h"
#include "ir/decorations.h"
#include "ir/diagnostics.h"
#include "ir/types.h"

Function *add_function_from(Module *m, const Inst *header, Id id)
{
    Function *fn = arena_new(&m->arena, Function);
    fn->header = *header;
    define_id(m, &fn->header, id);
    fn->prev = m->last_function;
    *(fn->prev ? &fn->prev->next : &m->first_function) = fn;
    m->last_function = fn;
    return fn;
}

Function *add_function(Module *m, uint32_t control, Id type)
{
    if (op_of(m, type) != SpvOpTypeFunction)
        malformed(m, "%%%u is not a function type", type);
    const Inst *header = new_inst(
        m, SpvOpFunction, arg(m, def(m, type), AT_TypeFunction_ReturnType), WORDS(control, type));
    return add_function_from(m, header, header->id);
}

Inst *add_param(Module *m, Function *fn, Id type)
{
    Inst *param = new_inst(m, SpvOpFunctionParameter, type, NULL, 0);
    vec_push(&m->arena, fn->params, param);
    return param;
}

void remove_param(Module *m, Function *fn, uint32_t position)
{
    Inst **params = fn->params.items;
    undefine_id(m, params[position]->id);
    memmove(params + position, params + position + 1,
            (--fn->params.count - position) * sizeof(Inst *));
}

void replace_param(Module *m, Function *fn, uint32_t position, Inst *param, Id value)
{
    Id old = fn->params.items[position]->id;
    forward_id(m, old, value);
    undefine_id(m, old);
    fn->params.items[position] = param;
}

void remove_function(Module *m, Function *fn)
{
    while (fn->first)
        remove_block(m, fn->first);
    for (uint32_t i = 0; i < fn->params.count; i++)
        undefine_id(m, fn->params.items[i]->id);
    undefine_id(m, fn->header.id);
    *(fn->prev ? &fn->prev->next : &m->first_function) = fn->next;
    *(fn->next ? &fn->next->prev : &m->last_function) = fn->prev;
}

void update_function_type(Module *m, Function *fn)
{
    Id *types = arena_array(&m->scratch, Id, fn->params.count);
    for (uint32_t i = 0; i < fn->params.count; i++)
        types[i] = fn->params.items[i]->type;
    fn->header.writable_args[AT_Function_FunctionType] =
        function_type(m, fn->header.type, types, fn->params.count);
}

void map_args(const Cloner *c, Inst *copy)
{
    for_each_id_arg(copy, i)
        copy->writable_args[i] = mapped(c, arg(c->m, copy, i));
}

/* Maps the operands of a fresh copy, unless one of them may yet be copied. Returns whether it did.
 */
static bool map_args_early(const Cloner *c, const Inst *original, Inst *copy)
{
    for_each_id_arg(original, i) {
        Id id = arg(c->m, original, i);
        if (!is_noted(c->copies, id) && !(def(c->m, id) && is_global(def(c->m, id)))) {
            memcpy(copy->writable_args, original->args, original->count * sizeof *copy->args);
            return false;
        }
        copy->writable_args[i] = mapped(c, id);
    }
    return true;
}

void clone_blocks(const Cloner *c, Block *const *blocks, uint32_t count, Function *fn, Block *after,
                  Block **copies)
{
    Module *m = c->m;
    ArenaMark mark = arena_mark(&m->scratch);
    InstVec unmapped = {0};
    for (uint32_t n = 0; n < count; n++) {
        after = copies[n] = add_block(m, fn, after);
        map_to(c, &blocks[n]->label, after->label.id);
        for_each_inst(blocks[n], inst) {
            if (inst->id && is_noted(c->copies, inst->id))
                continue;
            Inst *copy = clone_inst(m, inst);
            insert_inst(after, NULL, copy);
            if (!map_args_early(c, inst, copy))
                vec_push(&m->scratch, unmapped, copy);
            map_to(c, inst, copy->id);
        }
    }
    for (uint32_t n = 0; n < count; n++) {
        copies[n]->merge = copy_of(c, blocks[n]->merge);
        copies[n]->continue_target = copy_of(c, blocks[n]->continue_target);
        copies[n]->control = blocks[n]->control;
        copies[n]->control_count = blocks[n]->control_count;
        copies[n]->control_args = blocks[n]->control_args;
    }
    for (uint32_t n = 0; n < unmapped.count; n++)
        map_args(c, unmapped.items[n]);
    arena_rewind(&m->scratch, mark);
}

BlockVec blocks_of(Module *m, const Function *fn)
{
    BlockVec blocks = {0};
    for_each_block(fn, block)
        vec_push(&m->scratch, blocks, block);
    return blocks;
}

Function *clone_function(Module *m, Function *fn)
{
    Function *copy = add_function(m, function_control(fn), function_type_def(m, fn)->id);
    set_type(m, &copy->header, fn->header.type);
    copy->header.location = fn->header.location;
    set_name(m, copy->header.id, name_of(m, fn->header.id));
    set_decorations(m, copy->header.id, decorations(m, fn->header.id));
    undecorate(m, copy->header.id, SpvDecorationLinkageAttributes);

    Cloner c = start_cloning(m);
    for (uint32_t i = 0; i < fn->params.count; i++) {
        Inst *param = fn->params.items[i];
        Id id = add_param(m, copy, param->type)->id;
        set_name(m, id, name_of(m, param->id));
        set_decorations(m, id, decorations(m, param->id));
        map_to(&c, param, id);
    }
    BlockVec blocks = blocks_of(m, fn);
    clone_blocks(&c, blocks.items, blocks.count, copy, NULL,
                 arena_array(&m->scratch, Block *, blocks.count));
    return copy;
}
