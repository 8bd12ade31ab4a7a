/* Instructions that only move cells or bits. */
#include "check/machine.h"

void fill_unset(const Machine *machine, Cell *cells, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        cells[i] = plain_cell(machine->undefined_bits, CELL_NOTHING);
}

void copy_value(const Machine *machine, Cell *to, uint32_t count, const Cell *cells, Term from)
{
    uint32_t known = count < from.shape->cells ? count : from.shape->cells;
    for (uint32_t i = 0; i < known; i++)
        to[i] = cells[from.cell + i];
    fill_unset(machine, to + known, count - known);
}

static void run_copy(Machine *machine, const Action *action, Cell *cells)
{
    copy_value(machine, cells + action->result, action->shape->cells, cells, action->terms[0]);
}

static void run_undef(Machine *machine, const Action *action, Cell *cells)
{
    fill_unset(machine, cells + action->result, action->shape->cells);
}

static void run_construct(Machine *machine, const Action *action, Cell *cells)
{
    uint32_t count = action->shape->cells, at = 0;
    for (uint32_t i = 0; i < action->term_count; i++)
        for (uint32_t n = 0; n < action->terms[i].shape->cells && at < count; n++)
            cells[action->result + at++] = operand(action, cells, i)[n];
    fill_unset(machine, cells + action->result + at, count - at);
}

static void run_replicate(Machine *machine, const Action *action, Cell *cells)
{
    (void)machine;
    uint32_t size = action->terms[0].shape->cells;
    for (uint32_t i = 0; size && i < action->shape->cells; i++)
        cells[action->result + i] = operand(action, cells, 0)[i % size];
}

/* The part of term `whole` that the literals after it name. Its shape is NULL if there is none. */
static Term named_part(const Action *action, uint32_t whole)
{
    Term part = action->terms[whole];
    for (uint32_t i = whole + 1; i < action->term_count; i++) {
        uint32_t index = action->terms[i].word;
        if (index >= part.shape->length)
            return (Term){0};
        const Field *fields = part.shape->fields;
        part.shape = fields ? fields[index].shape : part.shape->element;
        part.cell += fields ? fields[index].cell : index * part.shape->cells;
    }
    return part;
}

static void run_extract(Machine *machine, const Action *action, Cell *cells)
{
    Term part = named_part(action, 0);
    if (part.shape)
        copy_value(machine, cells + action->result, action->shape->cells, cells, part);
    else
        run_undef(machine, action, cells);
}

static void run_insert(Machine *machine, const Action *action, Cell *cells)
{
    Term whole = action->terms[1], part = named_part(action, 1);
    copy_value(machine, cells + action->result, action->shape->cells, cells, whole);
    if (part.shape && whole.shape->cells == action->shape->cells)
        copy_value(machine, cells + action->result + (part.cell - whole.cell), part.shape->cells,
                   cells, action->terms[0]);
    else
        run_undef(machine, action, cells);
}

static void run_shuffle(Machine *machine, const Action *action, Cell *cells)
{
    uint32_t first = action->terms[0].shape->cells, second = action->terms[1].shape->cells;
    for (uint32_t i = 0; i < action->shape->cells; i++) {
        uint32_t index = i + 2 < action->term_count ? action->terms[i + 2].word : UINT32_MAX;
        Cell *to = cells + action->result + i;
        if (index < first)
            *to = operand(action, cells, 0)[index];
        else if (index - first < second)
            *to = operand(action, cells, 1)[index - first];
        else
            fill_unset(machine, to, 1);
    }
}

static void run_dynamic_component(Machine *machine, const Action *action, Cell *cells)
{
    bool inserts = action->op == SpvOpVectorInsertDynamic;
    Cell index = *operand(action, cells, 1 + inserts), *result = cells + action->result;
    bool fits = index.bits < (inserts ? action->shape : action->terms[0].shape)->cells;
    run_copy(machine, action, cells);
    if (!fits)
        note_out_of_bounds(machine, action);
    else if (inserts)
        result[index.bits] = *operand(action, cells, 1);
    else
        *result = operand(action, cells, 0)[index.bits];
    for (uint32_t i = 0; i < action->shape->cells; i++)
        result[i].flags |= (index.flags & CELL_SPREADING) | (fits ? 0 : CELL_UNDEFINED);
}

static void run_transpose(Machine *machine, const Action *action, Cell *cells)
{
    (void)machine;
    uint32_t columns = action->shape->length, rows = columns ? action->shape->cells / columns : 0;
    for (uint32_t i = 0; i < rows * columns; i++)
        cells[action->result + i] = operand(action, cells, 0)[i % rows * columns + i / rows];
}

static void run_select(Machine *machine, const Action *action, Cell *cells)
{
    uint32_t count = action->shape->cells;
    if (action->terms[1].shape->cells != count || action->terms[2].shape->cells != count) {
        run_unsupported(machine, action, cells);
        return;
    }
    size_t stride = action->terms[0].shape->cells == count;
    for (uint32_t i = 0; i < count; i++) {
        Cell condition = operand(action, cells, 0)[i * stride];
        Cell result = operand(action, cells, condition.bits & 1 ? 1 : 2)[i];
        result.flags |= condition.flags & (CELL_NOTHING | CELL_FROM_WORLD);
        cells[action->result + i] = result;
    }
}

/* Also the casts between addresses and integers. */
static void run_bitcast(Machine *machine, const Action *action, Cell *cells)
{
    const Shape *from = action->terms[0].shape, *to = action->shape;
    const Cell *source = operand(action, cells, 0);
    if (from->width < 8 || to->width < 8 || to->cells > LONGEST_VECTOR
        || (from->sort == SORT_POINTER && from->storage != SpvStorageClassPhysicalStorageBuffer)) {
        run_unsupported(machine, action, cells);
        return;
    }
    for (uint32_t i = 0; i < to->cells; i++) {
        uint64_t bits = 0;
        uint32_t flags = 0, step = from->width < to->width ? from->width : to->width;
        for (uint32_t done = 0; done < to->width; done += step) {
            uint32_t bit = i * to->width + done;
            if (bit / from->width >= from->cells)
                break;
            Cell part = source[bit / from->width];
            bits |= (part.bits >> bit % from->width & width_mask(step)) << done;
            flags |= part.flags;
        }
        cells[action->result + i] = plain_cell(bits, flags);
    }
    if (to->sort == SORT_POINTER)
        cells[action->result] = device_pointer(to, cells[action->result]);
}

Handler *composite_handler(const Action *action)
{
    switch (action->op) {
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
    case SpvOpExpectKHR:
    case SpvOpArithmeticFenceEXT:
        return run_copy;
    case SpvOpUndef:
        return run_undef;
    case SpvOpCompositeConstruct:
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        return action->shape->op == SpvOpTypeCooperativeMatrixKHR ? run_replicate : run_construct;
    case SpvOpCompositeConstructReplicateEXT:
    case SpvOpConstantCompositeReplicateEXT:
    case SpvOpSpecConstantCompositeReplicateEXT:
        return run_replicate;
    case SpvOpCompositeExtract:
        return run_extract;
    case SpvOpCompositeInsert:
        return run_insert;
    case SpvOpVectorShuffle:
        return run_shuffle;
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic:
        return run_dynamic_component;
    case SpvOpTranspose:
        return action->shape->cells <= LONGEST_VECTOR ? run_transpose : run_unsupported;
    case SpvOpSelect:
        return run_select;
    case SpvOpBitcast:
    case SpvOpConvertPtrToU:
    case SpvOpConvertUToPtr:
        return run_bitcast;
    default:
        return NULL;
    }
}
