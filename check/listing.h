/* A module's words, with an index of its ids, names and decorations. Nothing here depends on an
 * input. */
#ifndef SPVMEND_CHECK_LISTING_H
#define SPVMEND_CHECK_LISTING_H

#include "check/check.h"
#include "spirv/grammar.h"

/* The way out for a module that the checker cannot run at all. */
typedef struct {
    Arena *arena;
    const char *reason;
    jmp_buf escape;
} Refusal;

_Noreturn void refuse_module(Refusal *refusal, const char *format, ...) PRINTF_LIKE(2, 3);

#define WHOLE_ID UINT32_MAX /* in place of a member's number */

typedef struct Annotation {
    const struct Annotation *next;
    uint32_t member, kind;
    const uint32_t *values;
    uint32_t count;
} Annotation;

/* An entry point, or a function that a library exports. */
typedef struct {
    const char *name;
    uint32_t model, function;
    const uint32_t *interface;
    uint32_t interface_count;
    Words modes; /* where its execution modes are */
} Entry;

#define MODEL_EXPORTED UINT32_MAX

typedef struct {
    Refusal *refusal;
    const uint32_t *words;
    uint32_t count, bound;
    uint32_t *definitions; /* for each id, where its instruction is, or 0 */
    Map names;             /* from an id to where its OpName is */
    Map annotation_lists;  /* from an id and a member to its place in `annotations`, from 1 */
    Vec(const Annotation *) annotations;
    Words globals; /* where each type, constant and global variable is */
    uint32_t first_function;
    Vec(Entry) entries;
    bool has_native_heaps;
} Listing;

Listing *list_module(Refusal *refusal, Words words);

static inline uint32_t opcode_at(const uint32_t *instruction)
{
    return *instruction & SpvOpCodeMask;
}

static inline uint32_t length_at(const uint32_t *instruction)
{
    return *instruction >> SpvWordCountShift;
}

/* The instruction's word at `position`, or 0 if it is too short for that. */
static inline uint32_t word_at(const uint32_t *instruction, uint32_t position)
{
    return position < length_at(instruction) ? instruction[position] : 0;
}

/* An id without a definition gets an OpNop. */
const uint32_t *defining_words(const Listing *listing, uint32_t id);

const char *text_at(const uint32_t *instruction, uint32_t position); /* "" if it does not end */
const char *listed_name(const Listing *listing, uint32_t id);        /* or NULL */

const Annotation *annotations_of(const Listing *listing, uint32_t id, uint32_t member);
bool is_annotated(const Listing *listing, uint32_t id, uint32_t member, SpvDecoration kind);
uint32_t annotation_value(const Listing *listing, uint32_t id, uint32_t member, SpvDecoration kind,
                          uint32_t otherwise);

/* Fills in the function, file and line of the instruction at `at`. */
void locate_instruction(const Listing *listing, uint32_t at, CheckSide *side);

#endif
