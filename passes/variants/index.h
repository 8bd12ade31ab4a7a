/* The index of a module, and the state of one variant. */
#ifndef SPVMEND_VARIANTS_INDEX_H
#define SPVMEND_VARIANTS_INDEX_H

#include "eval/operations.h"
#include "variants/variants.h"

/* Part of one of the index's arrays. */
typedef struct {
    uint32_t first, end;
} Span;

#define for_each_in_span(span, i) for (uint32_t i = (span).first; i < (span).end; i++)

/* An id that an instruction needs. Labels are left out. */
typedef struct {
    Id id;
    uint32_t word; /* its place in the instruction, or 0 if it comes through a decoration */
} Need;

typedef enum {
    STAYS_IF_USED,
    STAYS_ALWAYS,     /* while its block runs, if it has one */
    STAYS_WITH_NEEDS, /* a name or a decoration, which keeps nothing alive */
} Staying;

/* One instruction. Merge instructions have none; see IndexedBlock. */
typedef struct {
    uint32_t start; /* in the words */
    uint32_t block; /* of a phi */
    Id result;
    uint16_t op;
    uint8_t staying;
    Span needs;
} Node;

typedef enum {
    FOLD_ARITHMETIC,
    FOLD_COPY, /* of operand 0, which is how a part of a composite constant is read */
    FOLD_PHI,
    FOLD_COMPOSITE,
} FoldKind;

/* An instruction that some values of the constants may settle. */
typedef struct {
    FoldKind kind;
    uint32_t node, operand_count;
    Id operands[MAX_OPERANDS];
    Lane lane;      /* without its operands */
    bool may_alias; /* its users may take an operand in its place */
} Fold;

typedef struct {
    uint32_t target; /* a block */
    /* It leaves a selection from anywhere but the end of an arm, which only a construct allows. */
    bool is_break;
} Edge;

#define NO_BLOCK UINT32_MAX

typedef struct {
    Id label;
    Span nodes; /* without the label; the terminator is last */
    Span folds, edges;
    uint32_t merge_start;            /* of the merge instruction in the words, if there is one */
    uint32_t merge, continue_target; /* blocks, or NO_BLOCK */
    uint32_t loop;                   /* the header whose continue target it is, or NO_BLOCK */
    uint32_t most_words;             /* that it adds to a variant */
    uint32_t selector_width;
    Id selector;      /* of a branch that may fold, or 0 */
    bool keeps_label; /* it has a phi that stays even with one entry */
} IndexedBlock;

typedef struct {
    Span nodes; /* OpFunction and the parameters */
    Span blocks;
} IndexedFunction;

/* What is true of an id in a variant. */
enum {
    IS_CONSTANT = 1, /* not open to specialization */
    HAS_VALUE = 2,   /* a scalar constant */
    IS_FOLDED = 4,   /* this variant made it a constant */
    IS_ALIAS = 8,    /* another value takes its place */
    IS_LIVE = 16,
    IS_LOCAL = 32,
    IS_FUNCTION = 64,
};

typedef struct {
    Id result;
    uint32_t spec_id, width;
} OpenConstant;

struct ModuleIndex {
    Words words;
    uint32_t bound;
    Vec(Node) nodes;
    Vec(Need) needs;
    Vec(Fold) folds;
    Vec(Edge) edges;
    Vec(IndexedBlock) blocks; /* in structured order, so that only back edges lead backwards */
    Vec(IndexedFunction) functions;
    Vec(OpenConstant) constants;
    Span front, global_folds; /* what precedes the functions */
    uint32_t most_front_words;
    Id workgroup_size; /* the built-in, or 0 */

    /* By id. */
    uint8_t *states;
    uint64_t *values;
    uint32_t *places; /* a label's block, a function's position, or anything else's node */
    Shape *shapes;    /* of a scalar type */
    bool *is_signed;
};

typedef struct {
    uint32_t entries, breaks; /* the edges into it that the variant has */
    uint32_t only_target;     /* the block that its folded branch takes, plus one */
    Id label;                 /* of the first block of the run that it is joined to */
    bool is_named;            /* by a merge instruction that stays */
    bool keeps_merge, joins_next;
} BlockState;

typedef struct {
    const ModuleIndex *index;
    Arena *scratch;
    /* By id. A value or an alias counts only if the state says so. */
    uint8_t *states;
    uint64_t *values;
    Id *aliases;
    BlockState *blocks;
    Words work, folded_locals;
    size_t most_words;
} Variant;

static inline const uint32_t *words_of(const ModuleIndex *index, const Node *node)
{
    return index->words.items + node->start;
}

static inline uint32_t word_count_of(const uint32_t *words)
{
    return *words >> SpvWordCountShift;
}

/* Where these stand in an instruction that has them. */
enum { TYPE_WORD = 1, RESULT_WORD, FIRST_OPERAND_WORD };

static inline Id unaliased(const Variant *v, Id id)
{
    return v->states[id] & IS_ALIAS ? v->aliases[id] : id;
}

static inline uint64_t value_in(const Variant *v, Id id)
{
    return v->states[id] & IS_FOLDED ? v->values[id] : v->index->values[id];
}

static inline bool is_running(const Variant *v, uint32_t block)
{
    return v->blocks[block].entries != 0;
}

/* One entry of a phi, as the variant has it. `parent` is 0 if its edge is gone. */
typedef struct {
    Id value;
    uint32_t parent; /* a block, plus one */
} PhiEntry;

/* decide.c. `word` is the place of the entry in the phi. */
PhiEntry phi_entry(const Variant *v, uint32_t block, const uint32_t *phi, uint32_t word);

/* Bakes the values in, and finds what the variant folds, reaches and needs. */
void decide_variant(Variant *v, const SpecValue *values, uint32_t count);

/* index_folds.c. Adds a fold for the instruction if it has one. `varies` notes the ids that depend
 * on a specialization constant or on the way taken. */
void index_fold(Module *m, ModuleIndex *index, Arena *arena, SideTable *varies, const Inst *inst);
bool may_alias(const Module *m, const Inst *inst);

#endif
