#include "ir/operands.h"

#include "ir/roles.h"
#include "ir/types.h"

typedef struct {
    const Module *m;
    const Inst *inst;
    uint8_t *kinds; /* may be NULL */
    uint32_t at, id_mask;
    OperandTail tail;
    OperandStatus status;
} Scan;

static void scan_list(Scan *s, const GrammarEntry *entry);

static bool has_more(const Scan *s)
{
    return s->status == OPERANDS_FINE && s->at < s->inst->count;
}

static uint32_t take(Scan *s, OperandKind kind)
{
    if (!has_more(s)) {
        s->status = s->status ? s->status : OPERANDS_MISSING;
        return 0;
    }
    bool is_id = category_of(kind) == CATEGORY_ID;
    if (s->at < 32)
        s->id_mask |= (uint32_t)is_id << s->at;
    s->tail = is_id ? TAIL_IDS : TAIL_LITERALS;
    if (s->kinds)
        s->kinds[s->at] = (uint8_t)kind;
    return s->inst->args[s->at++];
}

static void take_rest(Scan *s, OperandKind kind)
{
    while (has_more(s))
        take(s, kind);
}

static void scan_string(Scan *s)
{
    /* The terminator is padded with zeros, so the last byte of its word is one. */
    while (take(s, KIND_LiteralString) >> 24)
        if (!has_more(s))
            s->status = OPERANDS_OPEN_STRING;
}

static void scan_parameters(Scan *s, OperandKind kind, uint32_t value)
{
    const GrammarEntry *enumerant = find_enumerant(kind, value);
    if (enumerant)
        scan_list(s, enumerant);
    else if (has_more(s)
             && (kind == KIND_Decoration || kind == KIND_ExecutionMode
                 || (category_of(kind) == CATEGORY_MASK && kind != KIND_FunctionControl)))
        s->status = OPERANDS_UNKNOWN;
}

static void scan_case(Scan *s)
{
    Id selector = s->inst->args[0];
    bool wide = selector < s->m->bound && scalar_width(s->m, type_of(s->m, selector)) > 32;
    for (int i = 0; i <= wide; i++)
        take(s, KIND_LiteralInteger);
    take(s, KIND_IdRef);
    s->tail = wide ? TAIL_WIDE_CASES : TAIL_CASES;
}

static void scan_extended(Scan *s)
{
    uint32_t number = take(s, KIND_LiteralExtInstInteger);
    if (s->status || s->inst->args[0] >= s->m->bound)
        return;
    ExtSet set = ext_set_of(s->m, s->inst);
    const GrammarEntry *entry = find_extended(set, number);
    const Inst *import = def(s->m, s->inst->args[0]);
    if (entry)
        scan_list(s, entry);
    else if (has_more(s) && import && import->op == SpvOpExtInstImport
             && !set_takes_only_ids(arg_text(import, 0)))
        s->status = OPERANDS_UNKNOWN;
    /* OpExtInst's own grammar takes what is left as ids, which later debug sets rely on. */
    if (entry && set != SET_SHADER_DEBUG && has_more(s))
        s->status = OPERANDS_LEFT_OVER;
}

static void scan_spec_operation(Scan *s)
{
    uint32_t op = take(s, KIND_LiteralSpecConstantOpInteger);
    const GrammarEntry *entry = find_opcode(op);
    if (entry && entry->traits & TRAIT_TYPED && !(entry->traits & TRAIT_CONSTANT))
        scan_list(s, entry);
    else if (!s->status)
        s->status = OPERANDS_UNKNOWN;
}

static void scan_operand(Scan *s, OperandKind kind)
{
    if (kind == KIND_LiteralString) {
        scan_string(s);
    } else if (kind == KIND_LiteralContextDependentNumber) {
        take(s, kind);
        take_rest(s, kind);
    } else if (kind == KIND_LiteralExtInstInteger) {
        scan_extended(s);
    } else if (kind == KIND_LiteralSpecConstantOpInteger) {
        scan_spec_operation(s);
    } else if (kind == KIND_PairLiteralIntegerIdRef) {
        scan_case(s);
    } else if (category_of(kind) == CATEGORY_PAIR) {
        take(s, KIND_IdRef);
        take(s, kind == KIND_PairIdRefIdRef ? KIND_IdRef : KIND_LiteralInteger);
    } else if (category_of(kind) == CATEGORY_VALUE) {
        scan_parameters(s, kind, take(s, kind));
    } else if (category_of(kind) == CATEGORY_MASK) {
        for (uint32_t mask = take(s, kind); mask; mask &= mask - 1)
            scan_parameters(s, kind, mask & (~mask + 1));
    } else {
        take(s, kind);
    }
}

static void scan_list(Scan *s, const GrammarEntry *entry)
{
    for (uint32_t i = 0; i < entry->operand_count; i++) {
        OperandSpec spec = grammar_operands[entry->operands + i];
        if (spec.quantity == QUANTITY_ONE || has_more(s))
            scan_operand(s, (OperandKind)spec.kind);
        while (spec.quantity == QUANTITY_ANY && has_more(s))
            scan_operand(s, (OperandKind)spec.kind);
    }
}

static OperandStatus run_scan(Scan *s)
{
    const GrammarEntry *entry = find_opcode(s->inst->op);
    if (entry)
        scan_list(s, entry);
    else
        take_rest(s, s->inst->op == OP_UNKNOWN ? KIND_LiteralInteger : KIND_IdRef);
    OperandStatus status = has_more(s) ? OPERANDS_LEFT_OVER : s->status;
    s->status = OPERANDS_FINE;
    take_rest(s, KIND_LiteralInteger);
    return status;
}

OperandStatus scan_operands(const Module *m, const Inst *inst, uint8_t *kinds)
{
    Scan s = {.m = m, .inst = inst};
    s.kinds = kinds;
    return run_scan(&s);
}

static OperandStatus set_layout(Inst *inst, uint32_t id_mask, OperandTail tail)
{
    inst->id_mask = id_mask;
    inst->tail = (uint8_t)tail;
    return OPERANDS_FINE;
}

/* For an opcode that takes only ids: whether all that it needs are there, and no optional one. */
static bool fits_plainly(const GrammarEntry *entry, uint32_t count)
{
    const OperandSpec *specs = &grammar_operands[entry->operands];
    uint32_t listed = entry->operand_count;
    if (listed && specs[listed - 1].quantity == QUANTITY_ANY)
        return count >= listed;
    return count == listed && (!count || specs[count - 1].quantity == QUANTITY_ONE);
}

/* Whether the operands from `at` on are one string. */
static bool ends_in_string(const Inst *inst, uint32_t at)
{
    while (at < inst->count && inst->args[at] >> 24)
        at++;
    return at + 1 == inst->count;
}

/* Whether it is one of the usual annotations, with an id and then only literals. An engine's shader
 * has more of these than it has code. */
static bool is_plain_annotation(const Inst *inst)
{
    switch (inst->op) {
    case SpvOpName:
        return ends_in_string(inst, AT_Name_Name);
    case SpvOpMemberName:
        return ends_in_string(inst, AT_MemberName_Name);
    case SpvOpMemberDecorate:
        return inst->count == AT_MemberDecorate_Decoration + 2
               && inst->args[AT_MemberDecorate_Decoration] == SpvDecorationOffset;
    default:
        return inst->op == SpvOpLine && inst->count == AT_Line_Column + 1;
    }
}

static OperandStatus find_layout(const Module *m, Inst *inst)
{
    /* Shortcuts for the forms that make up most of a module. */
    uint32_t count = inst->count;
    if ((inst->op == SpvOpLoad && count == 1) || (inst->op == SpvOpStore && count == 2)
        || (inst->op == SpvOpPhi && count % 2 == 0) || inst->op == SpvOpCompositeConstruct
        || ((inst->op == SpvOpAccessChain || inst->op == SpvOpFunctionCall) && count))
        return set_layout(inst, UINT32_MAX, TAIL_IDS);
    if (inst->op == SpvOpCompositeExtract && count)
        return set_layout(inst, 1, TAIL_LITERALS);
    if (inst->op == SpvOpVectorShuffle && count >= AT_VectorShuffle_Components)
        return set_layout(inst, (1 << AT_VectorShuffle_Components) - 1, TAIL_LITERALS);
    if ((inst->op == SpvOpVariable || inst->op == SpvOpConstant) && count == 1)
        return set_layout(inst, 0, TAIL_LITERALS);
    if (inst->op == SpvOpTypePointer && count == AT_TypePointer_Type + 1)
        return set_layout(inst, 1 << AT_TypePointer_Type, TAIL_IDS);
    if (is_plain_annotation(inst))
        return set_layout(inst, 1, TAIL_LITERALS);
    const GrammarEntry *entry = find_opcode(inst->op);
    if (entry && entry->traits & TRAIT_ONLY_IDS && fits_plainly(entry, count))
        return set_layout(inst, UINT32_MAX, TAIL_IDS);

    Scan s = {.m = m, .inst = inst};
    OperandStatus status = run_scan(&s);
    set_layout(inst, s.id_mask, s.tail);
    return status;
}

OperandStatus classify_operands(const Module *m, Inst *inst)
{
    OperandStatus status = find_layout(m, inst);
    /* The reader has not yet checked the id of an OpExtInst's set. */
    bool is_sound =
        status == OPERANDS_FINE && (!is_extended(inst) || inst->args[AT_ExtInst_Set] < m->bound);
    inst->flags &= (uint8_t)~INST_ARITHMETIC;
    if (is_sound && takes_only_numbers(operation_of(m, inst)))
        inst->flags |= INST_ARITHMETIC;
    return status;
}

static uint32_t position_of(const Inst *inst, OperandKind kind)
{
    const GrammarEntry *entry = find_opcode(inst->op);
    for (uint32_t i = 0; entry && i < entry->operand_count; i++)
        if (grammar_operands[entry->operands + i].kind == kind)
            return i;
    return 0;
}

uint32_t image_operands_at(const Inst *inst)
{
    return position_of(inst, KIND_ImageOperands);
}

uint32_t memory_access_at(const Inst *inst)
{
    return position_of(inst, KIND_MemoryAccess);
}

uint32_t mask_argument_count(OperandKind kind, uint32_t bits)
{
    uint32_t count = 0;
    for (; bits; bits &= bits - 1) {
        const GrammarEntry *entry = find_enumerant(kind, bits & (~bits + 1));
        count += entry ? entry->operand_count : 0;
    }
    return count;
}

uint32_t image_operand_at(const Inst *inst, uint32_t bit)
{
    uint32_t at = image_operands_at(inst);
    return at + 1 + mask_argument_count(KIND_ImageOperands, inst->args[at] & (bit - 1));
}
