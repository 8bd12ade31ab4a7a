#include "analysis/counter.h"

#include "fold/algebra.h"

static bool read_step(const Module *m, const Loop *loop, Counter *counter)
{
    const Inst *next = def(m, phi_value(m, counter->phi, loop->latch));
    if (!next || (next->op != SpvOpIAdd && next->op != SpvOpISub))
        return false;
    bool swapped = next->op == SpvOpIAdd && arg(m, next, 1) == counter->phi->id;
    uint64_t bits;
    if (arg(m, next, swapped) != counter->phi->id
        || !constant_bits(m, arg(m, next, !swapped), &bits))
        return false;
    bits = next->op == SpvOpISub ? 0 - bits : bits;
    counter->step = as_signed(bits & low_bits(counter->width), counter->width);
    return counter->step != 0;
}

bool read_counter(const Module *m, const Loop *loop, Id condition, Counter *counter)
{
    const Inst *test = def(m, condition);
    if (!test || !is_integer_comparison(test->op))
        return false;
    bool swapped = !defined_in(m, loop, arg(m, test, 0));
    Inst *phi = arg_def(m, test, swapped);
    if (!phi || phi->op != SpvOpPhi || phi->block != loop->header
        || op_of(m, phi->type) != SpvOpTypeInt)
        return false;
    bool mirrors = swapped && mirrored_comparison(test->op);
    *counter = (Counter){
        .phi = phi,
        .start = phi_value(m, phi, loop->preheader),
        .bound = arg(m, test, !swapped),
        .width = shape_of(m, phi->type).width,
        .comparison = mirrors ? mirrored_comparison(test->op) : test->op,
    };
    return !defined_in(m, loop, counter->bound) && read_step(m, loop, counter);
}

Block *test_block(const Module *m, const Loop *loop)
{
    Block *block = loop->blocks[1];
    const Inst *branch = terminator(block);
    if (branch->op != SpvOpBranchConditional || block == loop->latch)
        return NULL;
    bool exits_if_true = arg_block(m, branch, 1) == loop->exit;
    return exits_if_true != (arg_block(m, branch, 2) == loop->exit) ? block : NULL;
}

bool read_exit_test(const Module *m, const Loop *loop, Counter *counter)
{
    const Block *block = test_block(m, loop);
    if (!block || !read_counter(m, loop, arg(m, terminator(block), 0), counter))
        return false;
    if (arg_block(m, terminator(block), 1) == loop->exit)
        counter->comparison = inverse_comparison(counter->comparison);
    return true;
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

bool count_iterations(const Module *m, const Loop *loop, uint64_t *count)
{
    Counter counter;
    if (!read_exit_test(m, loop, &counter) || !is_constant(m, counter.start)
        || !is_constant(m, counter.bound))
        return false;
    uint64_t limit = iterations_before_wrapping(m, &counter);
    *count = holds_in(m, &counter, 0) ? first_change(m, &counter, limit) : 0;
    return *count < limit;
}
