/* Encodes a module. Globals and functions are encoded first, since they tell which ids exist and
 * so which names and decorations go ahead of them. */
#include "ir/binary.h"
#include "ir/cfg_edit.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/diagnostics.h"
#include "ir/layout.h"
#include "ir/location.h"
#include "ir/types.h"
#include "ir/writer.h"

uint32_t *start_inst(Writer *w, uint32_t op, uint32_t count)
{
    if (count >= 0xffff)
        fail(w->m, NULL, "instruction-limit", "%s would pass the limit of 65535 words",
             opcode_name(op));
    vec_reserve(&w->m->scratch, w->out, w->out.count + count + 1);
    uint32_t *words = w->out.items + w->out.count;
    w->out.count += count + 1;
    words[0] = (count + 1) << 16 | op;
    return words + 1;
}

static void write_words(Writer *w, uint32_t op, const uint32_t *words, uint32_t count)
{
    memcpy(start_inst(w, op, count), words, count * sizeof *words);
}

/* `lead` words, then the text, then room for `more`, which is returned. */
static uint32_t *write_text(Writer *w, uint32_t op, const uint32_t *lead, uint32_t lead_count,
                            const char *text, uint32_t more)
{
    uint32_t end = lead_count + text_words(text), *words = start_inst(w, op, end + more);
    for (uint32_t i = 0; i < lead_count; i++)
        words[i] = lead[i];
    words[end - 1] = 0;
    memcpy(words + lead_count, text, strlen(text) + 1);
    return words + end;
}

static Id used_number(Writer *w, const Inst *user, Id id)
{
    if (!def(w->m, id))
        runtime_fail(w->m->runtime, FAILURE_INTERNAL, "internal-error",
                     "%s uses %%%u, which a pass removed; this is a fault in spvmend",
                     opcode_name(user->op), id);
    return number_of(w, id);
}

static void write_inst(Writer *w, const Inst *inst)
{
    Module *m = w->m;
    if (inst->op == OP_UNKNOWN) {
        write_words(w, inst->args[0], inst->args + 1, inst->count - 1u);
        return;
    }
    uint32_t *words = start_inst(w, inst->op, inst->count + (inst->type != 0) + (inst->id != 0));
    if (inst->type)
        *words++ = used_number(w, inst, resolve(m, inst->type));
    if (inst->id) {
        *words++ = number_of(w, inst->id);
        if (m->ids[inst->id].names || m->ids[inst->id].decorations)
            vec_push(&m->scratch, w->annotated, inst->id);
    }
    for (uint32_t i = 0; i < inst->count; i++)
        words[i] = is_id_arg(inst, i) ? used_number(w, inst, arg(m, inst, i)) : inst->args[i];
}

static void write_list(Writer *w, InstList list)
{
    for_each_in(list, inst)
        write_inst(w, inst);
}

static void declare_forward_pointers(Writer *w, const Inst *user, SideTable *declared)
{
    for_each_id_arg(user, i) {
        Inst *used = arg_def(w->m, user, i);
        bool is_pointer =
            used && (used->op == SpvOpTypePointer || used->op == SpvOpTypeUntypedPointerKHR);
        if (is_pointer && note_once(declared, used->id))
            write_words(w, SpvOpTypeForwardPointer,
                        WORDS(number_of(w, used->id), storage_class(w->m, used->id)));
    }
}

static void write_globals(Writer *w)
{
    SideTable *declared = open_table(w->m);
    for_each_in(w->m->globals, inst) {
        if (!inst->type)
            declare_forward_pointers(w, inst, declared);
        if (w->m->lines.count > 1)
            write_markers(w, inst);
        write_inst(w, inst);
        note_once(declared, inst->id);
    }
}

static void write_merge(Writer *w, const Block *header)
{
    bool is_loop = header->continue_target;
    uint32_t *words = start_inst(w, is_loop ? SpvOpLoopMerge : SpvOpSelectionMerge,
                                 2 + is_loop + header->control_count);
    *words++ = number_of(w, header->merge->label.id);
    if (is_loop)
        *words++ = number_of(w, header->continue_target->label.id);
    *words++ = header->control;
    for (uint32_t i = 0; i < header->control_count; i++)
        words[i] = header->control_args[i];
}

static void write_block(Writer *w, const Block *block)
{
    bool has_markers = w->m->lines.count > 1 || w->m->debug_set;
    write_inst(w, &block->label);
    for_each_inst(block, inst) {
        if (has_markers)
            write_markers(w, inst);
        if (!inst->next && block->merge)
            write_merge(w, block);
        write_inst(w, inst);
    }
    forget_markers(w);
}

static void write_function(Writer *w, Function *fn)
{
    write_markers(w, &fn->header);
    write_inst(w, &fn->header);
    for (uint32_t i = 0; i < fn->params.count; i++)
        write_inst(w, fn->params.items[i]);
    check_control_nesting(w->m, fn);
    for (uint32_t n = 0; !fn->frozen && fn->first && n < fn->order.count; n++)
        write_block(w, fn->order.items[n]);
    for_each_block(fn, block)
        if (fn->frozen || block->cfg.order == NOT_ORDERED)
            write_block(w, block);
    start_inst(w, SpvOpFunctionEnd, 0);
}

static void write_names(Writer *w, Id id)
{
    const Names *names = names_of(w->m, id);
    if (names->text)
        write_text(w, SpvOpName, WORDS(number_of(w, id)), names->text, 0);
    for (const MemberName *name = names->members; name; name = name->next)
        write_text(w, SpvOpMemberName, WORDS(number_of(w, id), name->member), name->text, 0);
}

static void write_decoration(Writer *w, Id id, const Decoration *decoration)
{
    static const uint16_t opcodes[][2] = {
        [FORM_LITERALS] = {SpvOpDecorate, SpvOpMemberDecorate},
        [FORM_IDS] = {SpvOpDecorateId, SpvOpMemberDecorateIdEXT},
        [FORM_STRINGS] = {SpvOpDecorateString, SpvOpMemberDecorateString},
    };
    /* A decoration that points at a removed variable, such as CounterBuffer, goes with it. */
    bool has_ids = decoration->form == FORM_IDS, on_member = decoration->member != NO_MEMBER;
    for (uint32_t i = 0; has_ids && i < decoration->count; i++)
        if (!def(w->m, resolve(w->m, decoration->args[i])))
            return;
    uint32_t *words =
        start_inst(w, opcodes[decoration->form][on_member], 2u + on_member + decoration->count);
    *words++ = number_of(w, id);
    if (on_member)
        *words++ = decoration->member;
    *words++ = decoration->kind;
    for (uint32_t i = 0; i < decoration->count; i++)
        words[i] = has_ids ? number_of(w, resolve(w->m, decoration->args[i])) : decoration->args[i];
}

static void write_entry_point(Writer *w, const EntryPoint *entry)
{
    Id function = number_of(w, resolve(w->m, entry->function));
    uint32_t *words = write_text(w, SpvOpEntryPoint, WORDS(entry->model, function), entry->name,
                                 entry->interface.count);
    for (uint32_t i = 0; i < entry->interface.count; i++)
        words[i] = number_of(w, entry->interface.items[i]);
}

static void write_front(Writer *w)
{
    Module *m = w->m;
    for (uint32_t i = 0; i < m->capabilities.count; i++)
        write_words(w, SpvOpCapability, &m->capabilities.items[i], 1);
    write_list(w, m->preamble);
    for (uint32_t i = 0; i < m->extensions.count; i++)
        write_text(w, SpvOpExtension, NULL, 0, m->extensions.items[i], 0);
    write_list(w, m->imports);
    write_words(w, SpvOpMemoryModel, WORDS(m->addressing_model, m->memory_model));
    for_each_in(m->modes, inst)
        if (inst->op == SpvOpSamplerImageAddressingModeNV)
            write_inst(w, inst);
    for (uint32_t i = 0; i < m->entry_points.count; i++)
        write_entry_point(w, &m->entry_points.items[i]);
    for_each_in(m->modes, inst)
        if (inst->op != SpvOpSamplerImageAddressingModeNV)
            write_inst(w, inst);
    write_list(w, m->sources);
    for (uint32_t i = 0; !m->omit_names && i < w->annotated.count; i++)
        write_names(w, w->annotated.items[i]);
    write_list(w, m->processes);
    for (uint32_t i = 0; i < w->annotated.count; i++) {
        const DecorationSet *set = decoration_set(m, w->annotated.items[i]);
        for (uint32_t n = 0; n < set->count; n++)
            write_decoration(w, w->annotated.items[i], &set->items[n]);
    }
}

/* The least that keeps a record well formed once its operand is gone. */
static void patch_record(Module *m, Inst *record)
{
    for_each_id_arg(record, i) {
        if (arg_def(m, record, i))
            continue;
        if (record->block && !is_debug_record(record, DEBUG_VALUE)) {
            remove_inst(m, record);
            return;
        }
        record->writable_args[i] =
            record->block ? undefined_value(m, uint_type(m)) : debug_info_none(m);
    }
}

static void patch_records(Module *m)
{
    for_each_in(m->globals, inst)
        if (is_debug(inst))
            patch_record(m, inst);
    for_each_module_inst(m, inst)
        if (is_debug(inst))
            patch_record(m, inst);
}

static void choose_numbers(Writer *w)
{
    Module *m = w->m;
    w->next_number = m->bound;
    if (m->has_unknown) {
        for (Id id = 1; id < m->bound; id++)
            if (op_of(m, id) == OP_UNKNOWN)
                vec_push(&m->scratch, w->annotated, id);
        return;
    }
    if (!m->compact_ids && !m->output_ids && m->bound < LIMIT_ID_BOUND / 2)
        return;
    w->numbers = arena_array(&m->scratch, Id, m->bound);
    w->next_number = 1;
    for (Id id = 1; m->output_ids && id < m->output_id_count; id++) {
        w->numbers[id] = m->output_ids[id];
        w->next_number = w->numbers[id] < w->next_number ? w->next_number : w->numbers[id] + 1;
    }
    for_each_in(m->imports, import)
        number_of(w, import->id);
}

Words write_module(Module *m, Arena *arena)
{
    ArenaMark mark = arena_mark(&m->scratch);
    Writer w = {.m = m};
    if (m->debug_set)
        patch_records(m);
    prepare_markers(&w);
    complete_interfaces(m);
    order_globals(m);
    choose_numbers(&w);

    write_globals(&w);
    for_each_function(m, fn)
        if (!fn->first)
            write_function(&w, fn);
    for_each_function(m, fn)
        if (fn->first)
            write_function(&w, fn);
    write_list(&w, m->trailer);
    Words body = w.out;
    w.out = (Words){0};
    write_front(&w);
    check_id_bound(m, w.next_number);

    Words result = {0};
    vec_reserve(arena, result, HEADER_WORDS + w.out.count + body.count);
    append_words(arena, &result,
                 WORDS(SpvMagicNumber, m->version, m->generator, w.next_number, m->schema));
    append_words(arena, &result, w.out.items, w.out.count);
    append_words(arena, &result, body.items, body.count);
    arena_rewind(&m->scratch, mark);
    return result;
}
