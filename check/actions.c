/* Decodes one instruction, and picks the function that carries it out. */
#include "check/machine.h"

typedef struct {
    const Program *program;
    const uint32_t *words;
    Term *terms;
    uint32_t next, count;
    Action *action;
    uint32_t masks; /* of memory or image operands, so far */
} Reading;

static void read_operands(Reading *reading, const GrammarEntry *entry);

static uint16_t access_flags(OperandKind kind, uint32_t mask)
{
    bool is_image = kind == KIND_ImageOperands;
    uint32_t volatiles = is_image ? SpvImageOperandsVolatileTexelMask : SpvMemoryAccessVolatileMask;
    uint32_t coherents =
        is_image ? SpvImageOperandsMakeTexelAvailableMask | SpvImageOperandsMakeTexelVisibleMask
                 : SpvMemoryAccessMakePointerAvailableMask | SpvMemoryAccessMakePointerVisibleMask;
    return (mask & volatiles ? CELL_VOLATILE : 0) | (mask & coherents ? CELL_COHERENT : 0);
}

static void read_operand(Reading *reading, OperandKind kind)
{
    uint32_t at = reading->next++, word = reading->words[at];
    Category category = category_of(kind);
    if (category == CATEGORY_ID) {
        reading->terms[at] = value_term_of(reading->program, word);
        reading->action->names_non_value |= reading->terms[at].shape->sort == SORT_VOID;
    }
    if (category == CATEGORY_VALUE)
        read_operands(reading, find_enumerant(kind, word));
    for (uint32_t bit = 1; category == CATEGORY_MASK && bit && bit <= word; bit <<= 1)
        if (word & bit)
            read_operands(reading, find_enumerant(kind, bit));
    /* A copy has a mask for both pointers, or one for each. */
    if (kind == KIND_MemoryAccess || kind == KIND_ImageOperands) {
        reading->action->access[1] = access_flags(kind, word);
        if (!reading->masks++)
            reading->action->access[0] = reading->action->access[1];
    }
}

static void read_operands(Reading *reading, const GrammarEntry *entry)
{
    for (uint32_t i = 0; entry && i < entry->operand_count; i++) {
        OperandSpec spec = grammar_operands[entry->operands + i];
        while (reading->next < reading->count) {
            read_operand(reading, (OperandKind)spec.kind);
            if (spec.quantity != QUANTITY_ANY)
                break;
        }
    }
}

static Action decode_terms(Program *program, const uint32_t *inst, uint32_t op, uint32_t first)
{
    const Listing *listing = program->listing;
    const GrammarEntry *own = find_opcode(opcode_at(inst));
    uint32_t count = length_at(inst) > first ? length_at(inst) - first : 0;
    Term *terms = arena_take(program->arena, (count + SPARE_TERMS) * sizeof *terms);
    for (uint32_t i = 0; i < count + SPARE_TERMS; i++)
        terms[i] = (Term){.word = i < count ? inst[first + i] : 0, .shape = *program->shapes.items};
    Term result = value_term_of(program, own && own->traits & TRAIT_TYPED ? inst[2] : 0);
    Action action = {.shape = result.shape,
                     .terms = terms,
                     .result = result.cell,
                     .at = (uint32_t)(inst - listing->words),
                     .op = op,
                     .term_count = (uint16_t)count};
    Reading reading = {program, inst + first, terms, 0, count, &action, 0};
    if (opcode_at(inst) == SpvOpExtInst)
        while (reading.next < count)
            read_operand(&reading, KIND_IdRef);
    else
        read_operands(&reading, find_opcode(op));
    if (annotations_of(listing, result.word, WHOLE_ID)) {
        action.marks = decoration_flags(listing, result.word, WHOLE_ID);
        action.is_precise =
            is_annotated(listing, result.word, WHOLE_ID, SpvDecorationNoContraction);
    }
    for (uint32_t i = 0; i < 2; i++) {
        Sort sort = terms[i].shape->sort;
        if ((sort == SORT_POINTER || sort == SORT_DESCRIPTOR)
            && is_annotated(listing, terms[i].word, WHOLE_ID, SpvDecorationNonUniform))
            action.access[i] |= CELL_MARKED;
    }
    return action;
}

static bool has_foreign_type(const Action *action)
{
    for (uint32_t i = 0; i < action->term_count; i++)
        if (action->terms[i].shape->leaf->sort == SORT_FOREIGN)
            return true;
    return action->shape->leaf->sort == SORT_FOREIGN;
}

/* The interpreter rounds only to nearest even. */
static bool rounds_otherwise(const Program *program, const uint32_t *inst, const Action *action)
{
    return action->shape->cells
           && annotation_value(program->listing, word_at(inst, 2), WHOLE_ID,
                               SpvDecorationFPRoundingMode, SpvFPRoundingModeRTE)
                  != SpvFPRoundingModeRTE;
}

static Handler *core_handler(Action *action)
{
    Handler *run = memory_handler(action);
    if (run || (run = pointer_handler(action)) || (run = composite_handler(action)))
        return run;
    if (action->shape->cells > LONGEST_VECTOR)
        return run_unsupported;
    if ((run = integer_handler(action)) || (run = float_handler(action))
        || (run = image_handler(action)) || (run = lane_handler(action))
        || (run = effect_handler(action)))
        return run;
    return uninterpreted_handler(action);
}

static Handler *extended_handler(const Program *program, const uint32_t *inst, Action *action)
{
    const char *set = text_at(defining_words(program->listing, word_at(inst, 3)), 2);
    if (strcmp(set, "NonSemantic.DebugPrintf") == 0)
        return run_effect;
    if (action->shape->cells > LONGEST_VECTOR || !set_takes_only_ids(set))
        return run_unsupported;
    Handler *run = ext_set_named(set) == SET_GLSL ? glsl_handler(action) : NULL;
    if (run)
        return run;
    /* Keeps it apart from the opcodes, and from other sets. */
    for (; *set; set++)
        action->op = hash_word(action->op, (uint8_t)*set) | 1u << 31;
    return uninterpreted_handler(action);
}

Action decode_action(Program *program, const uint32_t *inst, uint32_t op, uint32_t first)
{
    bool is_extended = opcode_at(inst) == SpvOpExtInst;
    Action action = is_extended ? decode_terms(program, inst, word_at(inst, 4), 5)
                                : decode_terms(program, inst, op, first);
    if (!find_opcode(op) || has_foreign_type(&action) || rounds_otherwise(program, inst, &action))
        action.run = run_unsupported;
    else
        action.run = is_extended ? extended_handler(program, inst, &action) : core_handler(&action);
    program->has_barriers |= op == SpvOpControlBarrier;
    program->has_collectives |= action.is_collective;
    return action;
}

const Shape *variable_shape(const Program *program, const uint32_t *variable)
{
    const Shape *pointer = declared_shape(program, variable[1]);
    bool is_typed = pointer->sort == SORT_POINTER && pointer->element;
    return is_typed ? pointer->element : declared_shape(program, word_at(variable, 4));
}

/* The cells of DXC's local arrays of buffers, which follow those of their variable. */
static uint64_t table_cells(const Shape *shape)
{
    if (!shape->needs_setup || !shape->cells)
        return 0;
    if (shape->sort == SORT_ARRAY)
        return shape->length * table_cells(shape->element);
    uint64_t count = shape->table ? shape->table->cells : 0;
    for (uint32_t i = 0; shape->sort == SORT_STRUCT && i < shape->length; i++)
        count += table_cells(shape->fields[i].shape);
    return count;
}

/* Its result is the variable's pointer, and its only term the initializer. */
Action decode_variable_start(Program *program, const uint32_t *variable, bool is_local)
{
    const Shape *shape = variable_shape(program, variable);
    Action action = decode_terms(program, variable, SpvOpCopyObject,
                                 opcode_at(variable) == SpvOpVariable ? 4 : 5);
    action.run = action.shape->cells ? run_variable_start : run_unsupported;
    action.marks = 0;
    if (is_local && action.shape->cells) {
        Cell pointer = {.bits = take_cells(program, shape->cells), .type = shape->number};
        take_cells(program, table_cells(shape));
        program->cells.items[action.result] = in_space(pointer, SPACE_LOCAL);
    }
    return action;
}
