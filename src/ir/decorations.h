/* Each id carries one interned, immutable set of decorations. Set 0 is empty. Decoration groups
 * are flattened on reading. */
#ifndef SPVMEND_DECORATIONS_H
#define SPVMEND_DECORATIONS_H

#include "ir/ir.h"

#define NO_MEMBER UINT32_MAX

typedef enum { FORM_LITERALS, FORM_IDS, FORM_STRINGS } DecorationForm;

typedef struct {
    uint32_t member; /* or NO_MEMBER */
    uint32_t kind;   /* SpvDecoration */
    uint16_t form, count;
    const uint32_t *args; /* with FORM_IDS these are real uses, to be read through resolve() */
} Decoration;

struct DecorationSet {
    uint32_t count;
    bool has_ids;
    /* The RewriteKind bits (see ir/meaning.h) that it forbids on the id and on its members, and
     * that it or any earlier set of the module forbids anywhere. */
    uint16_t blocks, members_block, all_block;
    Decoration items[]; /* by member, then kind */
};

static inline uint32_t decorations(const Module *m, Id id)
{
    return m->ids[id].decorations;
}

static inline void set_decorations(Module *m, Id id, uint32_t set)
{
    m->ids[id].decorations = set;
}

static inline const DecorationSet *decoration_set(const Module *m, Id id)
{
    return m->decoration_sets.items[decorations(m, id)];
}

/* Visits each id that a decoration of the set has as `item->args[i]`. */
#define for_each_decoration_id(set, item, i)                                                       \
    for (const Decoration *item = (set)->items;                                                    \
         (set)->has_ids && item < (set)->items + (set)->count; item++)                             \
        for (uint32_t i = 0; item->form == FORM_IDS && i < item->count; i++)

/* Whether two instructions differ only in their ids and places. Operands must be resolved. */
static inline bool are_equal_insts(const Module *m, const Inst *a, const Inst *b)
{
    if (a->op != b->op || a->type != b->type || a->count != b->count
        || decorations(m, a->id) != decorations(m, b->id))
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (a->args[i] != b->args[i])
            return false;
    return true;
}

/* Sorts `items`, drops repeats, and copies what it keeps. */
uint32_t intern_decorations(Module *m, Decoration *items, uint32_t count);
uint32_t set_with(Module *m, uint32_t set, Decoration decoration);
uint32_t set_without(Module *m, uint32_t set, uint32_t member, SpvDecoration kind);

/* The set for a phi that carries the value out of a loop. It describes the value, but not how that
 * was computed, and makes no promise of uniformity. */
uint32_t carried_decorations(Module *m, Id value);

const Decoration *find_member_decoration(const Module *m, Id id, uint32_t member,
                                         SpvDecoration kind);

static inline const Decoration *find_decoration(const Module *m, Id id, SpvDecoration kind)
{
    return decorations(m, id) ? find_member_decoration(m, id, NO_MEMBER, kind) : NULL;
}

static inline bool has_decoration(const Module *m, Id id, SpvDecoration kind)
{
    return find_decoration(m, id, kind) != NULL;
}

/* The first argument, or `absent`. */
uint32_t decoration_value(const Module *m, Id id, SpvDecoration kind, uint32_t absent);
uint32_t member_decoration_value(const Module *m, Id id, uint32_t member, SpvDecoration kind,
                                 uint32_t absent);

/* SpvBuiltInMax if it is none. */
static inline uint32_t built_in_of(const Module *m, Id id)
{
    return decoration_value(m, id, SpvDecorationBuiltIn, SpvBuiltInMax);
}

/* Each call copies the set, so give a large struct its decorations with intern_decorations.
 * Types and constants other than structs are shared: intern a decorated one instead. */
void decorate(Module *m, Id id, SpvDecoration kind);
void decorate_with(Module *m, Id id, SpvDecoration kind, uint32_t value); /* replaces */
void undecorate(Module *m, Id id, SpvDecoration kind);

/* The RewriteKind bits that a decoration forbids, and that any which the module ever had does. */
uint32_t blocked_by_decoration(const Decoration *decoration);

static inline uint32_t blocked_by_any_decoration(const Module *m)
{
    return vec_last(m->decoration_sets)->all_block;
}

/* False if no id or member was ever given the decoration. The second is for skipping a search. */
bool has_any_decoration(const Module *m, SpvDecoration kind);
bool may_have_decoration(const Module *m, SpvDecoration kind);

#endif
