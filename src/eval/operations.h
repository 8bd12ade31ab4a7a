/* Operations on plain numbers. Each function returns false for an operation that is not its own,
 * and wherever the result is undefined or is the device's to choose. */
#ifndef SPVMEND_OPERATIONS_H
#define SPVMEND_OPERATIONS_H

#include "eval/floats.h"

typedef struct {
    uint32_t op, count;
    bool strict; /* any rounding makes it fail; see is_strict */
    const Value *operands[MAX_OPERANDS];
} Operation;

/* One lane of an operation that treats its lanes alike. Absent operands are zero. */
typedef struct {
    uint32_t op;
    bool strict;
    Shape shapes[MAX_OPERANDS], result;
    uint64_t operands[MAX_OPERANDS];
} Lane;

/* `result` comes with its shape, and must not be one of the operands. */
bool evaluate_operation(const Operation *operation, Value *result);

/* False if a lane of the result may depend on other lanes of the operands. */
bool is_lanewise(uint32_t op);

/* These go by the kind of the first operand. Bits above the result's width do not count. */
bool evaluate_integer(const Lane *lane, uint64_t *result);
bool evaluate_float(const Lane *lane, uint64_t *result);

/* The second member of OpIAddCarry, OpISubBorrow and the extended multiplications. */
uint64_t high_half(uint32_t op, uint64_t x, uint64_t y, uint32_t width);

bool evaluate_geometry(const Operation *operation, Value *result);
bool evaluate_packing(const Operation *operation, Value *result);

/* The comparison that holds with its operands exchanged. 0 unless `op` is an order. */
uint32_t mirrored_comparison(uint32_t op);

/* The comparison that holds where `op` does not. 0 unless `op` is a comparison. */
uint32_t inverse_comparison(uint32_t op);

/* For two integers of `width` bits. */
bool comparison_holds(uint32_t comparison, uint32_t width, uint64_t x, uint64_t y);

#endif
