/* How the comparisons relate to each other. */
#include "eval/operations.h"

typedef uint16_t Pair[2];

static uint32_t partner(const Pair *pairs, uint32_t count, uint32_t op)
{
    for (uint32_t i = 0; i < count; i++)
        if (pairs[i][0] == op || pairs[i][1] == op)
            return pairs[i][pairs[i][0] == op];
    return 0;
}

uint32_t mirrored_comparison(uint32_t op)
{
    static const Pair pairs[] = {
        {SpvOpULessThan, SpvOpUGreaterThan},
        {SpvOpSLessThan, SpvOpSGreaterThan},
        {SpvOpULessThanEqual, SpvOpUGreaterThanEqual},
        {SpvOpSLessThanEqual, SpvOpSGreaterThanEqual},
        {SpvOpFOrdLessThan, SpvOpFOrdGreaterThan},
        {SpvOpFUnordLessThan, SpvOpFUnordGreaterThan},
        {SpvOpFOrdLessThanEqual, SpvOpFOrdGreaterThanEqual},
        {SpvOpFUnordLessThanEqual, SpvOpFUnordGreaterThanEqual},
    };
    return partner(pairs, COUNT_OF(pairs), op);
}

uint32_t inverse_comparison(uint32_t op)
{
    static const Pair pairs[] = {
        {SpvOpLogicalEqual, SpvOpLogicalNotEqual},
        {SpvOpIEqual, SpvOpINotEqual},
        {SpvOpULessThan, SpvOpUGreaterThanEqual},
        {SpvOpSLessThan, SpvOpSGreaterThanEqual},
        {SpvOpUGreaterThan, SpvOpULessThanEqual},
        {SpvOpSGreaterThan, SpvOpSLessThanEqual},
        {SpvOpFOrdEqual, SpvOpFUnordNotEqual},
        {SpvOpFUnordEqual, SpvOpFOrdNotEqual},
        {SpvOpFOrdLessThan, SpvOpFUnordGreaterThanEqual},
        {SpvOpFUnordLessThan, SpvOpFOrdGreaterThanEqual},
        {SpvOpFOrdGreaterThan, SpvOpFUnordLessThanEqual},
        {SpvOpFUnordGreaterThan, SpvOpFOrdLessThanEqual},
    };
    return partner(pairs, COUNT_OF(pairs), op);
}

bool comparison_holds(uint32_t comparison, uint32_t width, uint64_t x, uint64_t y)
{
    Shape shape = {NUMBER_INTEGER, (uint8_t)width, 1, 1};
    uint64_t result = 0;
    Lane lane = {.op = comparison, .shapes = {shape, shape}, .operands = {x, y}};
    return evaluate_integer(&lane, &result) && result;
}
