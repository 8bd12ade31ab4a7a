#include "ir/decorations.h"

#include "ir/meaning.h"

#include <stdlib.h>

static int compare_words(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int compare_keys(const Decoration *a, uint32_t member, uint32_t kind)
{
    return a->member != member ? compare_words(a->member, member) : compare_words(a->kind, kind);
}

static int compare_decorations(const void *left, const void *right)
{
    const Decoration *a = left, *b = right;
    int order = compare_keys(a, b->member, b->kind);
    order = order ? order : compare_words(a->form, b->form);
    order = order ? order : compare_words(a->count, b->count);
    for (uint32_t i = 0; !order && i < a->count; i++)
        order = compare_words(a->args[i], b->args[i]);
    return order;
}

static bool set_holds(const DecorationSet *set, const Decoration *items, uint32_t count)
{
    if (set->count != count)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (compare_decorations(&set->items[i], &items[i]))
            return false;
    return true;
}

uint32_t blocked_by_decoration(const Decoration *decoration)
{
    if (decoration->kind == SpvDecorationFuncParamAttr && decoration->count)
        return blocked_by(KIND_FunctionParameterAttribute, decoration->args[0]);
    return blocked_by(KIND_Decoration, decoration->kind);
}

/* Notes that the module has the kind of decoration, and returns what this one blocks. */
static uint16_t note_decoration(Module *m, const Decoration *item)
{
    enum { SEEN = 1 << 16 };
    uint64_t key = pair_key(1, item->kind);
    if (!map_get(&m->seen_decorations, key) || item->kind == SpvDecorationFuncParamAttr)
        map_set(&m->arena, &m->seen_decorations, key, SEEN | blocked_by_decoration(item));
    return (uint16_t)map_get(&m->seen_decorations, key);
}

static uint32_t add_set(Module *m, const Decoration *items, uint32_t count)
{
    DecorationSet *set = arena_zeroed(&m->arena, sizeof *set + count * sizeof *items);
    set->count = count;
    for (uint32_t i = 0; i < count; i++) {
        set->items[i] = items[i];
        set->items[i].args =
            arena_copy(&m->arena, items[i].args, items[i].count * sizeof(uint32_t));
        set->has_ids |= items[i].form == FORM_IDS;
        *(items[i].member == NO_MEMBER ? &set->blocks : &set->members_block) |=
            note_decoration(m, &items[i]);
    }
    set->all_block = (uint16_t)(blocked_by_any_decoration(m) | set->blocks | set->members_block);
    vec_push(&m->arena, m->decoration_sets, set);
    return m->decoration_sets.count - 1;
}

uint32_t intern_decorations(Module *m, Decoration *items, uint32_t count)
{
    if (!count)
        return 0;
    qsort(items, count, sizeof *items, compare_decorations);
    uint32_t kept = 0, hash = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (kept && !compare_decorations(&items[kept - 1], &items[i]))
            continue;
        hash = hash_word(hash_word(hash, items[i].member), items[i].kind);
        hash = hash_words(hash, items[i].args, items[i].count);
        items[kept++] = items[i];
    }

    /* Sets with one hash take successive keys. */
    for (uint64_t key = pair_key(hash, 1);; key++) {
        uint32_t set = map_get(&m->decoration_index, key);
        if (!set) {
            set = add_set(m, items, kept);
            map_set(&m->arena, &m->decoration_index, key, set);
        }
        if (set_holds(m->decoration_sets.items[set], items, kept))
            return set;
    }
}

/* Drops what has the member and kind of `change` if `drop`, and then adds it if `add`. */
static uint32_t changed_set(Module *m, uint32_t index, Decoration change, bool drop, bool add)
{
    const DecorationSet *set = m->decoration_sets.items[index];
    ArenaMark mark = arena_mark(&m->scratch);
    Decoration *items = arena_take(&m->scratch, (set->count + 1) * sizeof *items);
    uint32_t count = 0;
    for (uint32_t i = 0; i < set->count; i++)
        if (!drop || compare_keys(&set->items[i], change.member, change.kind))
            items[count++] = set->items[i];
    if (add)
        items[count++] = change;
    uint32_t changed = intern_decorations(m, items, count);
    arena_rewind(&m->scratch, mark);
    return changed;
}

uint32_t set_with(Module *m, uint32_t set, Decoration decoration)
{
    return changed_set(m, set, decoration, false, true);
}

uint32_t set_without(Module *m, uint32_t set, uint32_t member, SpvDecoration kind)
{
    return changed_set(m, set, (Decoration){.member = member, .kind = kind}, true, false);
}

uint32_t carried_decorations(Module *m, Id value)
{
    static const SpvDecoration carried[] = {SpvDecorationRelaxedPrecision, SpvDecorationNonUniform};
    uint32_t set = 0;
    for (uint32_t i = 0; i < COUNT_OF(carried); i++)
        if (has_decoration(m, value, carried[i]))
            set = set_with(m, set, (Decoration){.member = NO_MEMBER, .kind = carried[i]});
    return set;
}

const Decoration *find_member_decoration(const Module *m, Id id, uint32_t member,
                                         SpvDecoration kind)
{
    const DecorationSet *set = decoration_set(m, id);
    uint32_t low = 0, high = set->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (compare_keys(&set->items[middle], member, kind) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    bool found = low < set->count && !compare_keys(&set->items[low], member, kind);
    return found ? &set->items[low] : NULL;
}

uint32_t member_decoration_value(const Module *m, Id id, uint32_t member, SpvDecoration kind,
                                 uint32_t absent)
{
    const Decoration *found = find_member_decoration(m, id, member, kind);
    return found && found->count ? found->args[0] : absent;
}

uint32_t decoration_value(const Module *m, Id id, SpvDecoration kind, uint32_t absent)
{
    return member_decoration_value(m, id, NO_MEMBER, kind, absent);
}

void decorate(Module *m, Id id, SpvDecoration kind)
{
    Decoration decoration = {.member = NO_MEMBER, .kind = kind};
    if (!has_decoration(m, id, kind))
        set_decorations(m, id, set_with(m, decorations(m, id), decoration));
}

void decorate_with(Module *m, Id id, SpvDecoration kind, uint32_t value)
{
    Decoration decoration = {.member = NO_MEMBER, .kind = kind, .count = 1, .args = &value};
    set_decorations(m, id, changed_set(m, decorations(m, id), decoration, true, true));
}

void undecorate(Module *m, Id id, SpvDecoration kind)
{
    if (has_decoration(m, id, kind))
        set_decorations(m, id, set_without(m, decorations(m, id), NO_MEMBER, kind));
}

bool has_any_decoration(const Module *m, SpvDecoration kind)
{
    return map_get(&m->seen_decorations, pair_key(1, kind));
}

bool may_have_decoration(const Module *m, SpvDecoration kind)
{
    return m->settings.no_gating || has_any_decoration(m, kind);
}
