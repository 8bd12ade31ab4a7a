#include "analysis/counter.h"

#include "eval/operations.h"

Id initial_value(const Module *m, const Inst *phi)
{
    const Block *latch = latch_of(phi->block);
    Id initial = 0;
    for_each_phi_entry(phi, at) {
        if (entry_block(m, phi, at) == latch)
            continue;
        if (initial && initial != arg(m, phi, at))
            return 0;
        initial = arg(m, phi, at);
    }
    return initial;
}

bool read_offset_from(const Module *m, const Inst *base, Id id, int64_t *offset)
{
    const Inst *sum = def(m, id);
    if (!sum || (sum->op != SpvOpIAdd && sum->op != SpvOpISub))
        return false;
    bool swapped = sum->op == SpvOpIAdd && right_operand(m, sum) == base->id;
    uint64_t bits;
    if (arg(m, sum, swapped ? AT_RIGHT : AT_LEFT) != base->id
        || !constant_bits(m, arg(m, sum, swapped ? AT_LEFT : AT_RIGHT), &bits))
        return false;
    uint32_t width = scalar_width(m, base->type);
    *offset = as_signed((sum->op == SpvOpISub ? 0 - bits : bits) & low_bits(width), width);
    return true;
}

bool read_counter(const Module *m, const Block *header, Id condition, Counter *counter)
{
    const Inst *test = def(m, condition);
    if (!test || !is_integer_comparison(test->op))
        return false;
    bool swapped = !defined_in(m, header, left_operand(m, test));
    Inst *phi = arg_def(m, test, swapped ? AT_RIGHT : AT_LEFT);
    if (!phi || phi->op != SpvOpPhi || phi->block != header || op_of(m, phi->type) != SpvOpTypeInt
        || !shape_of(m, phi->type).width)
        return false;
    bool mirrors = swapped && mirrored_comparison(test->op);
    *counter = (Counter){
        .phi = phi,
        .start = initial_value(m, phi),
        .bound = arg(m, test, swapped ? AT_LEFT : AT_RIGHT),
        .width = shape_of(m, phi->type).width,
        .comparison = mirrors ? mirrored_comparison(test->op) : test->op,
    };
    return !defined_in(m, header, counter->bound)
           && read_offset_from(m, phi, phi_value(m, phi, latch_of(header)), &counter->step)
           && counter->step != 0;
}

bool has_constant_range(const Module *m, const Counter *counter)
{
    return is_constant(m, counter->start) && is_constant(m, counter->bound);
}

static uint64_t bits_of(const Module *m, Id constant)
{
    uint64_t bits = 0;
    constant_bits(m, constant, &bits);
    return bits;
}

uint64_t counter_in(const Module *m, const Counter *counter, uint64_t iteration)
{
    uint64_t value = bits_of(m, counter->start) + iteration * (uint64_t)counter->step;
    return value & low_bits(counter->width);
}

bool holds_in(const Module *m, const Counter *counter, uint64_t iteration)
{
    return comparison_holds(counter->comparison, counter->width, counter_in(m, counter, iteration),
                            bits_of(m, counter->bound));
}

static uint64_t stride_of(const Counter *counter)
{
    return counter->step < 0 ? 0 - (uint64_t)counter->step : (uint64_t)counter->step;
}

static bool is_equality(const Counter *counter)
{
    return counter->comparison == SpvOpIEqual || counter->comparison == SpvOpINotEqual;
}

uint64_t iterations_before_wrapping(const Module *m, const Counter *counter)
{
    uint64_t flip = is_signed_order(counter->comparison) ? sign_bit(counter->width) : 0;
    uint64_t position = counter_in(m, counter, 0) ^ flip;
    uint64_t room = counter->step < 0 ? position : low_bits(counter->width) - position;
    /* An equality knows no order: all that matters is that no value comes up twice. */
    uint64_t steps = (is_equality(counter) ? low_bits(counter->width) : room) / stride_of(counter);
    return steps == UINT64_MAX ? steps : steps + 1;
}

uint64_t first_change(const Module *m, const Counter *counter, uint64_t limit)
{
    if (is_equality(counter)) {
        uint64_t ahead = bits_of(m, counter->bound) - counter_in(m, counter, 0);
        uint64_t distance = (counter->step < 0 ? 0 - ahead : ahead) & low_bits(counter->width);
        uint64_t change = distance == 0 ? 1 : distance / stride_of(counter);
        return distance % stride_of(counter) == 0 && change < limit ? change : limit;
    }
    bool first = holds_in(m, counter, 0);
    uint64_t same = 0;
    while (limit > same + 1) {
        uint64_t middle = same + (limit - same) / 2;
        *(holds_in(m, counter, middle) == first ? &same : &limit) = middle;
    }
    return limit;
}
