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
    uint32_t block; /* or NO_BLOCK */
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

#define NO_BLOCK UINT32_MAX

typedef struct {
    Id label;
    Span nodes; /* without the label; the terminator is last */
    Span folds;
    Span targets, sources;           /* in `edges`: where it may go, and come from */
    uint32_t construct;              /* the header of the innermost one around it, or NO_BLOCK */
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
    Words edges;              /* blocks */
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
    uint32_t entries;     /* the edges into it that the variant has */
    uint32_t only_target; /* the block that its folded branch takes, plus one */
    Id label;             /* of the first block of the run that it is joined to */
    bool is_named;        /* by a merge instruction that stays */
    bool is_needed;       /* of a header: something depends on the way that its construct takes */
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
    Words work, needed_headers; /* the ids and blocks whose needs are still to be marked */
    Words folded_locals;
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

/* Whether the variant has the edge, which the module has. */
static inline bool takes_edge(const Variant *v, uint32_t from, uint32_t to)
{
    uint32_t target = v->blocks[from].only_target;
    return is_running(v, from) && (!target || target == to + 1);
}

/* `word` is the place of the entry in the phi. */
static inline PhiEntry phi_entry(const Variant *v, uint32_t block, const uint32_t *phi,
                                 uint32_t word)
{
    uint32_t parent = v->index->places[phi[word + 1]];
    return (PhiEntry){unaliased(v, phi[word]), takes_edge(v, parent, block) ? parent + 1 : 0};
}

static inline const Node *branch_of(const ModuleIndex *index, uint32_t block)
{
    return &index->nodes.items[index->blocks.items[block].nodes.end - 1];
}

/* The steps, in their order. fold.c bakes the values in, and folds a function's values and
 * branches. mark.c finds what is live, and folds each function when it is first called. shape.c
 * decides which constructs and labels stay. */
void bake_values(Variant *v, const SpecValue *values, uint32_t count);
void fold_blocks(Variant *v, Span blocks);
void mark_variant(Variant *v);
void mark_constant(Variant *v, Id constant); /* one more, after that */
void shape_blocks(Variant *v, Span blocks);

/* index_folds.c. Adds a fold for the instruction if it has one. `varies` notes the ids that depend
 * on a specialization constant or on the way taken. */
void index_fold(Module *m, ModuleIndex *index, Arena *arena, SideTable *varies, const Inst *inst);
bool may_alias(const Module *m, const Inst *inst);

#endif
