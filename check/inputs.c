/* What the world holds. Small integers keep indices in bounds and loops short, modest floats send
 * comparisons both ways, and the module's own constants open the branches that wait for them. */
#include "check/floats.h"

enum { BASE_BITS = 20, MUTATION_BITS = 11, MUTATIONS = 4, MOST_CONSTANTS = 1024 };

uint64_t fresh_seed(uint32_t number)
{
    return number & width_mask(BASE_BITS);
}

static uint64_t mutation_of(uint64_t seed, uint32_t i)
{
    return seed >> (BASE_BITS + i * MUTATION_BITS) & width_mask(MUTATION_BITS);
}

uint64_t mutated_seed(uint64_t seed, uint64_t random)
{
    uint32_t i = 0;
    while (i < MUTATIONS - 1 && mutation_of(seed, i))
        i++;
    uint32_t shift = BASE_BITS + i * MUTATION_BITS;
    return (seed & width_mask(shift)) | (1 + random % width_mask(MUTATION_BITS)) << shift;
}

uint64_t seed_choice(uint64_t seed, uint32_t question)
{
    return mix(mix(question, 0), seed & width_mask(BASE_BITS));
}

typedef struct {
    uint64_t random, style;
} Dice;

static Dice dice_for(const World *world, uint64_t key, uint64_t group)
{
    uint64_t base = mix(1, world->seed & width_mask(BASE_BITS));
    for (uint32_t i = MUTATIONS; i-- > 0;) {
        uint64_t mutation = mutation_of(world->seed, i);
        if (!mutation)
            continue;
        /* It takes a quarter of the resources whole, or one value in 4, 8 or 16. */
        uint64_t salt = mix(base + i, mutation), share = mutation & 3;
        uint64_t pick = mix(salt, share ? key : group);
        if (!(pick & width_mask(share ? (uint32_t)share + 1 : 2)))
            return (Dice){mix(salt + 1, key), pick >> 8};
    }
    /* Most resources follow the input's style, since one wild index spoils the whole run. */
    uint64_t own = mix(base, group);
    return (Dice){mix(base + 1, key), own % 3 ? base >> 8 : own >> 8};
}

uint64_t draw_random(const World *world, uint64_t key)
{
    return dice_for(world, key, key).random;
}

static uint64_t edge_value(uint64_t random, uint32_t width)
{
    uint64_t power = (uint64_t)1 << (random >> 4) % width;
    const uint64_t edges[] = {0,
                              UINT64_MAX,
                              power,
                              power - 1,
                              0 - power,
                              width_mask(width - 1),
                              ~width_mask(width - 1),
                              0 - (random >> 16 & 15)};
    return edges[random % COUNT_OF(edges)];
}

static uint64_t draw_integer(const World *world, Dice dice, uint64_t position, uint32_t width)
{
    const Dictionary *dictionary = world->dictionary;
    uint64_t random = dice.random >> 8, style = dice.style % 16;
    if (style >= 13)
        style = dice.random % 13;
    switch (style) {
    case 0:
    case 1:
        return random & 1;
    case 2:
    case 3:
        return random & 3;
    case 4:
        return 1 + random % 4;
    case 5:
    case 6:
        return position & 15;
    case 7:
        return random & 15;
    case 8:
        return random & 255;
    case 9:
        return mix(dice.random, 0);
    case 10:
        return edge_value(random, width);
    default:
        if (!dictionary->integers.count)
            return random & 7;
        uint64_t constant = dictionary->integers.items[(random >> 8) % dictionary->integers.count];
        return random & 3 ? constant : random & 4 ? constant + 1 : constant - 1;
    }
}

static double draw_float(const World *world, Dice dice)
{
    static const double plain[] = {0, 0, 1, 1, -1, 0.5, 2, 0.25};
    const Dictionary *dictionary = world->dictionary;
    uint64_t random = dice.random >> 8, style = dice.style / 16 % 16;
    double unit = (double)(dice.random >> 11) / 0x1p53;
    if (style == 15 && random % 8 == 0) {
        const double special[] = {NAN, INFINITY, -INFINITY, -0.0};
        return special[random / 8 % COUNT_OF(special)];
    }
    if (style >= 11)
        style = dice.random % 11;
    if (style < 4)
        return unit;
    if (style < 6)
        return unit * 2 - 1;
    if (style == 6)
        return unit * 8 - 4;
    if (style == 7)
        return ldexp(unit + 1, (int)(random % 16) - 8);
    if (style == 8)
        return unit * 16;
    if (style == 9 || !dictionary->floats.count)
        return plain[random % COUNT_OF(plain)];
    double constant = dictionary->floats.items[(random >> 8) % dictionary->floats.count];
    return random & 1 ? constant : constant * (0.5 + unit);
}

/* Far apart and aligned, since a compiler may assume both. A null one ends a list. */
static uint64_t draw_address(Dice dice)
{
    return dice.random % 4 ? dice.random >> 36 << 16 : 0;
}

uint64_t draw(const World *world, uint64_t key, uint64_t group, uint64_t position,
              const Shape *shape)
{
    Dice dice = dice_for(world, key, group);
    if (shape->sort == SORT_FLOAT)
        return float_bits(shape->width, draw_float(world, dice));
    if (shape->sort == SORT_POINTER || (shape->width == 64 && dice.style / 256 % 2))
        return draw_address(dice);
    if (shape->sort != SORT_INT)
        return dice.random & 1;
    return draw_integer(world, dice, position, shape->width) & width_mask(shape->width);
}

static void add_integer(const Program *program, Dictionary *dictionary, Map *seen, uint64_t value)
{
    if (dictionary->integers.count == MOST_CONSTANTS || map_get(seen, mix(0, value) | 1))
        return;
    map_set(program->arena, seen, mix(0, value) | 1, 1);
    vec_push(program->arena, dictionary->integers, value);
}

static void add_constant(const Program *program, Dictionary *dictionary, Map *seen, Term term)
{
    const GrammarEntry *grammar =
        find_opcode(opcode_at(defining_words(program->listing, term.word)));
    if (!(grammar->traits & TRAIT_CONSTANT) || !term.shape->cells)
        return;
    uint64_t bits = program->cells.items[term.cell].bits;
    if (term.shape->leaf->sort == SORT_INT)
        add_integer(program, dictionary, seen, bits);
    if (term.shape->leaf->sort != SORT_FLOAT || map_get(seen, mix(1, bits) | 1)
        || dictionary->floats.count == MOST_CONSTANTS)
        return;
    map_set(program->arena, seen, mix(1, bits) | 1, 1);
    vec_push(program->arena, dictionary->floats, float_value(term.shape->width, bits));
}

/* Takes what comparisons, masks, calls and switches use. Indices would only thin that out. */
void fill_dictionary(Dictionary *dictionary, const Program *program)
{
    Map seen = {0};
    for (uint32_t i = 0; i < program->stretches.count; i++) {
        const Stretch *stretch = program->stretches.items[i];
        for (uint32_t n = 1; stretch->last.op == SpvOpSwitch && n < stretch->edge_count; n++)
            add_integer(program, dictionary, &seen, stretch->edges[n].value);
        for (uint32_t n = 0; n < stretch->action_count; n++) {
            const Action *action = &stretch->actions[n];
            if (action->shape->leaf->sort == SORT_BOOL || action->op == SpvOpBitwiseAnd
                || action->op == SpvOpStore)
                for (uint32_t t = 0; t < 2; t++)
                    add_constant(program, dictionary, &seen, action->terms[t]);
        }
    }
}
