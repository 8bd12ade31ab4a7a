/* Decodes instructions and files each one in its part of the module. */
#include "ir/binary.h"
#include "ir/cfg_edit.h"
#include "ir/diagnostics.h"
#include "ir/location.h"
#include "ir/operands.h"
#include "ir/reader.h"

static _Noreturn void bad_inst(const Reader *r, uint32_t op, const char *problem)
{
    malformed(r->m, "%s at word %u %s", opcode_name(op), (uint32_t)r->offset, problem);
}

static Id checked_id(const Reader *r, uint32_t op, Id id)
{
    if (!id || id >= r->m->bound)
        bad_inst(r, op, "has an id outside the bound that the header gives");
    return id;
}

static void read_header(Module *m, const uint32_t *words, size_t count)
{
    if (count < HEADER_WORDS)
        fail(m, NULL, "cut-module", "the module is cut off within its header; build it again");
    if (words[0] != SpvMagicNumber)
        malformed(m, "it does not start with SPIR-V's magic number");
    if (count > LIMIT_MODULE_BYTES / 4)
        fail(m, NULL, "size-limit", "the module is larger than the limit of %d bytes",
             LIMIT_MODULE_BYTES);
    m->input_words = (uint32_t)count;
    m->version = words[1];
    m->generator = words[2];
    m->schema = words[4];
    if (m->version & 0xff0000ffu || m->version < SPIRV_VERSION(1, 0)
        || m->version > SPIRV_VERSION(1, 6))
        fail(m, NULL, "unknown-version",
             "the header gives SPIR-V version %u.%u, and only 1.0 to 1.6 are known",
             m->version >> 16, m->version >> 8 & 0xff);
    check_id_bound(m, words[3]);
    reserve_ids(m, words[3]);
}

/* Any word of an instruction that we do not understand could be an id. */
static void pin_words(Reader *r, const uint32_t *words, uint32_t count)
{
    Module *m = r->m;
    if (!m->has_unknown)
        report_warning(m, NULL, "unknown-instruction",
                       "the instruction at word %u is newer than spvmend's grammar, so what it may "
                       "refer to is left as it is; build spvmend with newer SPIRV-Headers",
                       (uint32_t)r->offset);
    m->has_unknown = true;
    if (r->fn)
        r->fn->frozen = true;
    for (uint32_t i = 0; i < count; i++)
        if (words[i] && words[i] < m->bound)
            m->ids[words[i]].flags |= ID_PINNED;
}

static bool is_understood(uint32_t op)
{
    return !is_continuation(op) && find_opcode(op);
}

static Inst *read_unknown(Reader *r, const uint32_t *words, uint32_t length)
{
    Inst *inst = allocate_inst(r->m, OP_UNKNOWN, 0, words, length);
    inst->writable_args[0] &= 0xffff;
    set_note(r->offsets, inst->serial, (uint32_t)r->offset);
    pin_words(r, words + 1, length - 1);
    return inst;
}

static void check_operands(Reader *r, Inst *inst)
{
    /* Extensions get more optional operands after the headers that we were built with. */
    enum { FIRST_EXTENSION_OPCODE = 4096 };
    OperandStatus status = classify_operands(r->m, inst);
    bool may_be_newer = inst->op >= FIRST_EXTENSION_OPCODE && r->block && !is_terminator(inst->op);
    switch (status == OPERANDS_LEFT_OVER && may_be_newer ? OPERANDS_UNKNOWN : status) {
    case OPERANDS_MISSING:
        bad_inst(r, inst->op, "lacks an operand");
    case OPERANDS_LEFT_OVER:
        bad_inst(r, inst->op, "has too many operands");
    case OPERANDS_OPEN_STRING:
        bad_inst(r, inst->op, "has a string with no end");
    case OPERANDS_UNKNOWN:
        pin_words(r, inst->args, inst->count);
        break;
    case OPERANDS_FINE:
        break;
    }
    for_each_id_arg(inst, i)
        checked_id(r, inst->op, inst->args[i]);
}

/* A view of the input words, to be copied only if the instruction is kept. */
static void decode(Reader *r, const uint32_t *words, uint32_t length, Inst *inst)
{
    uint32_t op = words[0] & 0xffff, traits = find_opcode(op)->traits;
    uint32_t first = 1 + (traits & TRAIT_RESULT ? 1 : 0) + (traits & TRAIT_TYPED ? 1 : 0);
    if (length < first)
        bad_inst(r, op, "lacks an operand");
    *inst = (Inst){.op = (uint16_t)op, .count = (uint16_t)(length - first)};
    inst->args = words + first;
    inst->type = traits & TRAIT_TYPED ? checked_id(r, op, words[1]) : 0;
    inst->id = traits & TRAIT_RESULT ? checked_id(r, op, words[first - 1]) : 0;
    if (def(r->m, inst->id))
        bad_inst(r, op, "defines an id for the second time");
    check_operands(r, inst);
    if (is_debug_set(ext_set_of(r->m, inst))) {
        inst->flags |= INST_DEBUG;
        r->m->debug_set = inst->args[AT_ExtInst_Set];
    }
}

static Inst *keep(Reader *r, const Inst *view)
{
    Inst *inst = allocate_inst(r->m, view->op, view->type, view->args, view->count);
    inst->id_mask = view->id_mask;
    inst->tail = view->tail;
    inst->flags = view->flags;
    inst->location = current_location(r);
    set_note(r->offsets, inst->serial, (uint32_t)r->offset);
    if (view->id)
        define_id(r->m, inst, view->id);
    return inst;
}

static void keep_global(InstList *list, Inst *inst)
{
    inst->flags |= INST_GLOBAL;
    inst->location.frame = 0;
    list_insert(list, NULL, inst);
}

static void read_entry_point(Module *m, const Inst *inst)
{
    EntryPoint entry = {(SpvExecutionModel)inst->args[AT_EntryPoint_ExecutionModel],
                        inst->args[AT_EntryPoint_EntryPoint],
                        arg_text(inst, AT_EntryPoint_Name),
                        {0}};
    uint32_t first = AT_EntryPoint_Name;
    while (inst->args[first++] >> 24)
        continue;
    append_words(&m->arena, &entry.interface, ARGS_FROM(inst, first));
    vec_push(&m->arena, m->entry_points, entry);
}

/* Takes what becomes a field of the module or of an id. */
static bool read_property(Reader *r, const Inst *inst)
{
    Module *m = r->m;
    switch (inst->op) {
    case SpvOpNop:
        return true;
    case SpvOpName:
        set_name(m, inst->args[AT_Name_Target], arg_text(inst, AT_Name_Name));
        return true;
    case SpvOpMemberName:
        add_member_name(m, inst->args[AT_MemberName_Type], inst->args[AT_MemberName_Member],
                        arg_text(inst, AT_MemberName_Name));
        return true;
    case SpvOpCapability:
        append_capability(m, inst->args[0]);
        return true;
    case SpvOpExtension:
        append_extension(m, arg_text(inst, 0));
        return true;
    case SpvOpMemoryModel:
        m->addressing_model = inst->args[AT_MemoryModel_AddressingModel];
        m->memory_model = inst->args[AT_MemoryModel_MemoryModel];
        r->has_memory_model = true;
        return true;
    case SpvOpEntryPoint:
        read_entry_point(m, inst);
        return true;
    case SpvOpTypeForwardPointer:
        m->ids[inst->args[0]].flags |= ID_FORWARD_POINTER;
        return true;
    default:
        return read_marker(r, inst);
    }
}

static bool is_declaration(const Inst *inst)
{
    return inst->op != OP_UNKNOWN && find_opcode(inst->op)->traits & (TRAIT_TYPE | TRAIT_CONSTANT);
}

static InstList *section_for(Reader *r, const Inst *inst)
{
    Module *m = r->m;
    switch (inst->op) {
    case SpvOpExtInstImport:
        m->ids[inst->id].flags |= (uint8_t)(ext_set_named(arg_text(inst, 0)) << ID_SET_SHIFT);
        return &m->imports;
    case SpvOpConditionalCapabilityINTEL:
    case SpvOpConditionalExtensionINTEL:
        return &m->preamble;
    case SpvOpSamplerImageAddressingModeNV:
    case SpvOpConditionalEntryPointINTEL:
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        return &m->modes;
    case SpvOpString:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
        return &m->sources;
    case SpvOpModuleProcessed:
        return &m->processes;
    case SpvOpGraphEntryPointARM:
    case SpvOpGraphARM:
        return &m->trailer;
    default:
        if (inst->op == OP_UNKNOWN && !m->globals.first && !m->first_function)
            return r->has_memory_model ? &m->modes : &m->preamble;
        bool is_late = (m->first_function || m->trailer.first) && !is_debug(inst);
        return is_late ? &m->trailer : &m->globals;
    }
}

static void read_global(Reader *r, Inst *inst)
{
    bool belongs_in_function = inst->op == SpvOpFunctionParameter || inst->op == SpvOpPhi
                               || inst->op == SpvOpFunctionCall || is_terminator(inst->op);
    if (belongs_in_function)
        bad_inst(r, inst->op, "is outside any function");
    if (is_annotation(inst->op)) {
        vec_push(&r->m->scratch, r->annotations, inst);
        return;
    }
    InstList *section = section_for(r, inst);
    if (section == &r->m->trailer && (is_declaration(inst) || is_variable(inst)))
        bad_inst(r, inst->op, "comes after the functions");
    keep_global(section, inst);
}

static void end_block(Reader *r, uint32_t next_op)
{
    const Inst *last = r->block ? r->block->code.last : NULL;
    if (r->block && !(last && (is_terminator(last->op) || last->op == OP_UNKNOWN)))
        bad_inst(r, next_op, "follows a block that has no terminator");
    if (r->block)
        end_block_locations(r);
}

static Block *merge_target(const Reader *r, const Inst *merge, uint32_t i)
{
    const Inst *label = def(r->m, merge->args[i]);
    if (!label || label->op != SpvOpLabel || label->block->function != r->fn)
        malformed(r->m, "%s at word %u does not name a block of its function",
                  opcode_name(merge->op), noted(r->offsets, merge->serial));
    return label->block;
}

static void end_function(Reader *r)
{
    end_block(r, SpvOpFunctionEnd);
    for (uint32_t i = 0; i < r->merges.count; i++) {
        const Inst *merge = r->merges.items[i];
        Block *header = merge->block;
        uint32_t control = merge->op == SpvOpLoopMerge ? AT_LoopMerge_LoopControl
                                                       : AT_SelectionMerge_SelectionControl;
        if (first_target_arg(terminator(header)) == terminator(header)->count)
            malformed(r->m, "the merge instruction at word %u has no branch",
                      noted(r->offsets, merge->serial));
        header->merge = merge_target(r, merge, AT_LoopMerge_MergeBlock);
        header->continue_target = merge->op == SpvOpLoopMerge
                                      ? merge_target(r, merge, AT_LoopMerge_ContinueTarget)
                                      : NULL;
        header->control = merge->args[control];
        header->control_args = merge->args + control + 1;
        header->control_count = merge->count - control - 1;
    }
    r->merges.count = 0;
    r->fn = NULL;
    r->block = NULL;
}

static bool is_local_record(const Inst *inst)
{
    uint32_t number = extended_number(inst);
    return number == DEBUG_DECLARE || number == DEBUG_VALUE || number == DEBUG_FUNCTION_DEFINITION;
}

/* Phis and variables go ahead of any debug records that precede them. */
static Inst *place_for(const Reader *r, const Inst *inst)
{
    if (inst->op != SpvOpPhi && !is_variable(inst))
        return NULL;
    Inst *before = NULL, *last = r->block->code.last;
    for (; last && last->op != SpvOpPhi && !is_variable(last); last = last->prev) {
        if (inst->op == SpvOpPhi && !is_debug(last))
            bad_inst(r, inst->op, "is not at the start of its block");
        before = last;
    }
    if ((inst->op == SpvOpPhi) == (r->block == r->fn->first))
        bad_inst(r, inst->op, "is in the wrong block");
    return before;
}

static void read_local(Reader *r, Inst *inst)
{
    Module *m = r->m;
    if (inst->op == SpvOpUndef || (is_debug(inst) && !is_local_record(inst))) {
        inst->location.line = 0;
        keep_global(&m->globals, inst);
    } else if (inst->op == SpvOpFunctionParameter && !r->block) {
        vec_push(&m->arena, r->fn->params, inst);
    } else if (!r->block || (r->block->code.last && is_terminator(r->block->code.last->op))) {
        if (!is_debug(inst))
            bad_inst(r, inst->op, "is outside any block");
        undefine_id(m, inst->id);
    } else if (inst->op == SpvOpLoopMerge || inst->op == SpvOpSelectionMerge) {
        inst->block = r->block;
        vec_push(&m->scratch, r->merges, inst);
    } else if (is_declaration(inst) || is_annotation(inst->op) || inst->op == SpvOpString
               || inst->op == SpvOpExtInstImport || inst->op == SpvOpFunctionParameter) {
        bad_inst(r, inst->op, "is inside a block");
    } else {
        insert_inst(r->block, place_for(r, inst), inst);
    }
}

/* Takes the instructions that start or end a function or a block. */
static bool read_structure(Reader *r, const Inst *view)
{
    bool needs_function = view->op == SpvOpLabel || view->op == SpvOpFunctionEnd;
    if (!needs_function && view->op != SpvOpFunction)
        return false;
    if (needs_function != (r->fn != NULL))
        bad_inst(r, view->op, r->fn ? "is inside another function" : "is outside any function");
    if (view->op == SpvOpFunction) {
        start_function_locations(r, view->id);
        r->fn = add_function_from(r->m, keep(r, view), view->id);
    } else if (view->op == SpvOpLabel) {
        end_block(r, SpvOpLabel);
        r->block = add_block_named(r->m, r->fn, NULL, view->id);
    } else {
        end_function(r);
    }
    return true;
}

static void read_inst(Reader *r, const uint32_t *words, uint32_t length)
{
    Inst *inst = NULL;
    if (is_understood(words[0] & 0xffff)) {
        Inst view;
        decode(r, words, length, &view);
        if (read_property(r, &view) || read_structure(r, &view))
            return;
        inst = keep(r, &view);
    } else {
        inst = read_unknown(r, words, length);
    }
    if (r->fn)
        read_local(r, inst);
    else
        read_global(r, inst);
}

/* An id that only an unknown instruction can have defined gets a stand-in. */
static void define_pinned_ids(Module *m)
{
    Inst *stand_in = allocate_inst(m, OP_UNKNOWN, 0, NULL, 0);
    stand_in->flags = INST_GLOBAL;
    for (Id id = 1; id < m->bound; id++)
        if (is_pinned(m, id) && !def(m, id)) {
            m->ids[id].def = stand_in;
            m->ops[id] = OP_UNKNOWN;
        }
}

void read_module(Module *m, const uint32_t *words, size_t count)
{
    read_header(m, words, count);
    ArenaMark mark = arena_mark(&m->scratch);
    Reader r = {.m = m, .offset = HEADER_WORDS, .offsets = open_table(m)};
    while (r.offset < count) {
        uint32_t length = words[r.offset] >> 16;
        if (!length)
            bad_inst(&r, words[r.offset] & 0xffff, "has a length of no words");
        if (length > count - r.offset)
            break;
        read_inst(&r, words + r.offset, length);
        r.offset += length;
    }
    if (r.offset < count || r.fn || !r.has_memory_model)
        fail(m, NULL, "cut-module", "the module is cut off at word %u; build or copy it again",
             (uint32_t)r.offset);

    if (m->has_unknown)
        define_pinned_ids(m);
    check_references(&r);
    m->adds_effects =
        has_held(m, SpvOpTypeCooperativeMatrixKHR) || has_held(m, SpvOpTypeCooperativeMatrixNV);
    apply_annotations(&r);
    if (intern_all_globals(m))
        reintern_globals(m);
    arena_rewind(&m->scratch, mark);
}
