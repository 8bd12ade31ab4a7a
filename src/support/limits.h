/* What spvmend refuses to go past. Each is at or above SPIR-V's universal limit. */
#ifndef SPVMEND_LIMITS_H
#define SPVMEND_LIMITS_H

enum {
    LIMIT_MODULE_BYTES = 128 << 20,
    LIMIT_ID_BOUND = 0x3fffff,
    LIMIT_OPERAND_WORDS = 0xffff - 3,
    /* The only input that recursion may follow: types, and the constants that fill them. */
    LIMIT_TYPE_NESTING = 512,
    LIMIT_CONTROL_NESTING = 1023,
    /* Instructions that inlining may add to a module, and that unrolling may. */
    LIMIT_INLINE_GROWTH = 500000,
    LIMIT_UNROLL_GROWTH = 500000,
    /* No loop with more iterations fits that, since each takes 8 instructions or more. */
    LIMIT_UNROLL_TRIPS = LIMIT_UNROLL_GROWTH / 8,
    /* Parts of aggregates that are handled one by one, besides one for each word of the input. */
    LIMIT_SPELLED_PARTS = 500000,
};

#endif
