/* Turns the handles that the engine left into integers.
 *
 *     %handle = OP_CAPTURE (OpAccessChain %images %i)   =>   %handle is %i
 *     %image  = OP_USE %handle                               %image = OpLoad (%images at %handle)
 *
 * A handle is its resource's index, or the number of its source if that has no index. One word
 * is enough unless some use has several sources and one of them is an array; then every handle
 * in the module is a pair of source and index. */
#include "debug/debug.h"
#include "fold/fold.h"
#include "legalize/handle_uses.h"

static Id capture_parts(Builder *b, const Inst *capture, InstVec *pending)
{
    Module *m = b->m;
    uint32_t count = element_count(m, capture->type);
    if (!count || count > LIMIT_OPERAND_WORDS)
        fail(m, capture, "resource-array-copy",
             "a whole array of resources is copied, and its length is too large or not fixed; "
             "copy the elements that are needed, or pass an index");
    Id *parts = arena_array(&m->scratch, Id, parts_to_spell_out(m, capture, capture->type));
    for (uint32_t i = 0; i < count; i++) {
        Id type = element_type(m, capture->type, i);
        parts[i] = capture_part(b, capture, type, WORDS(uint_constant(m, i)));
        if (holds_handle(m, type))
            vec_push(&m->scratch, *pending, def(m, parts[i]));
        else
            (void)fold_handles(b, def(m, parts[i]));
    }
    return build(b, SpvOpCompositeConstruct, capture->type, parts, count)->id;
}

/* A ray query that is chosen at run time may be used in another function than its own. */
static void make_private(Module *m, Inst *variable)
{
    Id type = pointer_type(m, SpvStorageClassPrivate, pointee_type(m, variable->type));
    Id global = add_global(m, SpvOpVariable, type, WORDS(SpvStorageClassPrivate))->id;
    set_name(m, global, name_of(m, variable->id));
    replace_inst(m, variable, global);
}

static void add_captures(Lowering *l, InstVec pending)
{
    Module *m = l->m;
    for (uint32_t n = 0; n < pending.count; n++) {
        Inst *capture = pending.items[n], *root = root_of(m, captured_resource(m, capture));
        Builder b = builder_before(m, capture);
        if (root->op == SpvOpVariable && root->block)
            make_private(m, root);
        if (!is_handle(m, capture->type)) {
            replace_inst(m, capture, capture_parts(&b, capture, &pending));
            continue;
        }
        vec_push(&m->scratch, l->captures, (Capture){capture, source_of(&l->sources, capture)});
    }
}

/* A debugger must never show a texture as its index. */
static void hide_handle(Module *m, Inst *record)
{
    bool names_value =
        is_debug_record(record, DEBUG_VALUE) || is_debug_record(record, DEBUG_DECLARE);
    Id type = names_value ? type_of(m, arg(m, record, RECORD_VALUE)) : 0;
    if (holds_handle(m, type)) {
        set_arg(m, record, AT_ExtInst_Instruction, DEBUG_VALUE);
        set_arg(m, record, RECORD_VALUE, unavailable_value(m, uint_type(m)));
    }
}

/* Returns whether any instruction has to do with handles. */
static bool collect(Lowering *l, InstVec *losses)
{
    Module *m = l->m;
    InstVec captures = {0};
    bool any = false;
    for_each_function(m, fn) {
        any |= holds_handle(m, function_type_def(m, fn)->id);
        for_each_inst_of(fn, inst) {
            any |= holds_handle(m, inst->type) || inst->op == OP_USE;
            if (inst->op == OP_CAPTURE)
                vec_push(&m->scratch, captures, inst);
            else if (inst->op == OP_LOST)
                vec_push(&m->scratch, *losses, inst);
            else if (inst->op == OP_USE)
                vec_push(&m->scratch, l->uses, (Use){.inst = inst});
            else if (is_debug(inst))
                hide_handle(m, inst);
        }
    }
    add_captures(l, captures);
    return any;
}

static void lower_captures(Lowering *l, Id type)
{
    Module *m = l->m;
    for (uint32_t n = 0; n < l->captures.count; n++) {
        Inst *capture = l->captures.items[n].inst;
        Builder b = builder_before(m, capture);
        Id number = uint_constant(m, l->captures.items[n].source);
        Id index = build_index(&b, captured_resource(m, capture));
        index = index ? index : number;
        replace_inst(m, capture,
                     l->is_wide ? BUILD(&b, SpvOpCompositeConstruct, type, number, index) : index);
    }
}

bool lower_handles(Module *m)
{
    if (!may_have(m, OP_TYPE_HANDLE))
        return false;
    Lowering l = {.m = m, .sources.m = m, .undecided = open_table(m)};
    InstVec losses = {0};
    bool any = collect(&l, &losses);
    if (any)
        find_sources_of_uses(&l);
    check_uses(&l);
    if (m->runtime->error_count)
        return false;
    Id type = vector_type(m, uint_type(m), l.is_wide ? 2 : 1);
    lower_captures(&l, type);
    for (uint32_t n = 0; n < losses.count; n++)
        replace_inst(m, losses.items[n], undefined_value(m, losses.items[n]->type));
    rebuild_uses(&l);
    for_each_in(m->globals, inst)
        if (inst->op == OP_TYPE_HANDLE)
            replace_inst(m, inst, type);
    reintern_globals(m);
    return any;
}
