#include "dispatch/dispatch.h"

#include "dispatch/quads.h"

InstVec dispatch(Module *m, Inst *consumer, Id selector, const uint32_t *values, uint32_t count)
{
    if (consumer->op == SpvOpPhi || !consumer->next)
        fail(m, consumer, "resource-copied",
             "a resource that is chosen at run time is returned from an exported function, or "
             "merged where it must keep its own type; return or choose its index instead");
    if (takes_gradients(consumer->op))
        make_gradients_explicit(m, consumer);
    if (consumer->block->continue_target)
        isolate_loop_header(m, consumer->block);
    Block *header = consumer->block, *merge = split_block(m, consumer->next), *last = header;
    bool has_value = consumer->type && op_of(m, consumer->type) != SpvOpTypeVoid;
    Inst *phi = has_value ? add_phi(m, merge, consumer->type) : NULL;

    InstVec copies = {0};
    Words cases = {0};
    append_words(&m->scratch, &cases, WORDS(selector, 0));
    for (uint32_t i = 0; i < count; i++) {
        last = add_block(m, header->function, last);
        Builder b = {m, last, NULL, consumer->location};
        vec_push(&m->scratch, copies, build_copy(&b, consumer));
        set_branch(m, last, merge);
        if (phi)
            add_phi_entry(m, phi, vec_last(copies)->id, last);
        if (i + 1 < count)
            append_words(&m->scratch, &cases, WORDS(values[i], last->label.id));
    }
    cases.items[AT_Switch_Default] = last->label.id;
    header->merge = merge;
    set_terminator(m, header, SpvOpSwitch, cases.items, cases.count);
    if (phi)
        replace_inst(m, consumer, phi->id);
    else
        remove_inst(m, consumer);
    return copies;
}

Id run_only_if(Module *m, Inst *inst, Id condition)
{
    if (inst->block->continue_target)
        isolate_loop_header(m, inst->block);
    Block *header = inst->block, *merge = split_block(m, inst->next), *body = split_block(m, inst);
    header->merge = merge;
    set_terminator(m, header, SpvOpBranchConditional,
                   WORDS(condition, body->label.id, merge->label.id));
    Inst *phi = add_phi(m, merge, inst->type);
    add_phi_entry(m, phi, inst->id, body);
    add_phi_entry(m, phi, null_constant(m, inst->type), header);
    return phi->id;
}

Id select_result(Builder *b, Id condition, Id if_true, Id if_false)
{
    Module *m = b->m;
    Id type = type_of(m, if_true);
    if (op_of(m, type) != SpvOpTypeStruct)
        return build_select(b, condition, if_true, if_false);
    Words parts = {0};
    for (uint32_t i = 0, count = parts_to_spell_out(m, b->before, type); i < count; i++) {
        Id first = build_extract(b, if_true, i), second = build_extract(b, if_false, i);
        Id part = build_select(b, condition, first, second);
        vec_push(&m->scratch, parts, part);
    }
    return build(b, SpvOpCompositeConstruct, type, parts.items, parts.count)->id;
}
