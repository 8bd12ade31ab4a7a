#include "lessons.h"

#include "edits/listing.h"

static Id first_id_operand(const Listing *listing, const Statement *s)
{
    const uint8_t *roles = roles_of(listing, s);
    for (uint32_t i = s->type ? 2 : 1; i < s->count; i++)
        if (roles[i] == WORD_ID)
            return s->words[i];
    return 0;
}

static Key identity_of(const Listing *listing, const Statement *s)
{
    return s->id ? extend_key(1, s->id) : extend_key(2 + s->op, first_id_operand(listing, s));
}

static void add_to(Arena *arena, Map *map, Key key, uint32_t more)
{
    map_set(arena, map, key, map_get(map, key) + more);
}

/* By id, the sum of its users' identities. Names and decorations are no users. */
static Map find_users(Arena *arena, const Listing *listing)
{
    Map users = {0};
    for (uint32_t i = 0; i < listing->statements.count; i++) {
        const Statement *s = &listing->statements.items[i];
        uint32_t identity = (uint32_t)identity_of(listing, s);
        const uint8_t *roles = roles_of(listing, s);
        for (uint32_t k = 1; k < s->count && (s->id || s->function); k++)
            if (roles[k] == WORD_ID && s->words[k])
                add_to(arena, &users, s->words[k], identity);
    }
    return users;
}

/* A store's users are whoever else uses its variable. */
static uint32_t users_of(const Listing *listing, const Map *users, const Statement *s)
{
    enum { DEEPEST_CHAIN = 8 };
    if (s->op != SpvOpStore)
        return s->id ? map_get(users, s->id) : 0;
    uint32_t sum = 0;
    for (uint32_t depth = 0; s && s->op != SpvOpVariable && depth < DEEPEST_CHAIN; depth++) {
        s = definition_of(listing, first_id_operand(listing, s));
        sum += s ? map_get(users, s->id) : 0;
    }
    return sum;
}

Survey survey_module(Arena *arena, Words module)
{
    Survey survey = {0};
    Listing listing = read_listing(arena, module);
    Map users = find_users(arena, &listing);
    for (uint32_t i = 0; i < listing.statements.count; i++) {
        const Statement *s = &listing.statements.items[i];
        Key identity = identity_of(&listing, s);
        Part part = {key_of_words(s->words, s->count), identity,
                     extend_key(identity, users_of(&listing, &users, s)), s->function != 0};
        vec_push(arena, survey.parts, part);
        add_to(arena, &survey.counts, identity, 1);
        if (part.is_code)
            map_set(arena, &survey.users, identity, (uint32_t)part.users);
    }
    return survey;
}

Change find_change(Arena *arena, const Survey *best, Words candidate)
{
    Change change = {0};
    Map kept = {0};
    Listing listing = read_listing(arena, candidate);
    for (uint32_t i = 0; i < listing.statements.count; i++) {
        const Statement *s = &listing.statements.items[i];
        add_to(arena, &change.left, identity_of(&listing, s), 1);
        map_set(arena, &kept, key_of_words(s->words, s->count), true);
    }

    Key in_code = 0, elsewhere = 0;
    for (uint32_t i = 0; i < best->parts.count; i++) {
        const Part *part = &best->parts.items[i];
        bool is_lost =
            map_get(&change.left, part->identity) < map_get(&best->counts, part->identity);
        if (is_lost && (part->is_code || !map_get(&kept, part->words))) {
            vec_push(arena, change.lost, part->identity);
            change.users += map_get(&best->users, part->identity);
        }
        if (map_get(&kept, part->words))
            continue;
        if (part->is_code)
            in_code += is_lost ? part->users : part->identity;
        else
            elsewhere += extend_key(part->words, part->users);
    }
    /* Which globals go along with some code depends on all the rest, and seldom matters. */
    change.setting = in_code ? in_code : elsewhere;
    return change;
}

void note_need(Arena *arena, Needs *needs, const Change *change)
{
    Keys lost = change->lost;
    if (!lost.count)
        return;
    lost.items = arena_copy(arena, lost.items, lost.count * sizeof(Key));
    lost.capacity = lost.count;
    vec_push(arena, *needs, (Need){lost, change->users});
}

bool loses_need(const Needs *needs, const Change *change)
{
    for (uint32_t i = 0; i < needs->count; i++) {
        Keys identities = needs->items[i].identities;
        uint32_t gone = 0;
        while (gone < identities.count && !map_get(&change->left, identities.items[gone]))
            gone++;
        if (gone == identities.count)
            return true;
    }
    return false;
}

void review_needs(Needs *needs, const Survey *best)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < needs->count; i++) {
        Need need = needs->items[i];
        uint32_t users = 0;
        bool is_there = false;
        for (uint32_t k = 0; k < need.identities.count; k++) {
            users += map_get(&best->users, need.identities.items[k]);
            is_there |= map_get(&best->counts, need.identities.items[k]) != 0;
        }
        if (is_there && users == need.users)
            needs->items[kept++] = need;
    }
    needs->count = kept;
}
