/* Everything outside an invocation, for one input.
 *
 * The world is a function: what a place holds at first follows from the seed and the address. So
 * any index is valid, and only the places that a run touches exist. Each run keeps its own content
 * beside the others', which makes comparing them one walk. */
#ifndef SPVMEND_CHECK_WORLD_H
#define SPVMEND_CHECK_WORLD_H

#include "check/program.h"

/* The doubting run is the first module again, with other roundings and another order of lanes. */
typedef enum { RUN_FIRST, RUN_SECOND, RUN_DOUBT, RUN_COUNT } RunKind;

typedef enum {
    /* Descriptors. One slot is a different resource for each of these. */
    RESOURCE_STORAGE,
    RESOURCE_UNIFORM,
    RESOURCE_IMAGE,
    RESOURCE_SAMPLER,
    RESOURCE_SCENE,
    /* Memory without a descriptor. */
    RESOURCE_DEVICE, /* what buffer addresses lead to */
    RESOURCE_PUSH,
    RESOURCE_RECORD,
    RESOURCE_HEAP_DATA,
    RESOURCE_WORKGROUP,
    RESOURCE_INPUT,
    RESOURCE_OUTPUT,
    RESOURCE_PAYLOAD,
    RESOURCE_ARGUMENT,
    /* The ordered effects of one lane. */
    RESOURCE_EFFECTS,
} ResourceKind;

#define IN_HEAP UINT32_MAX /* in place of a set */

typedef struct {
    ResourceKind kind;
    uint32_t set, binding; /* without a descriptor: a lane, and what tells several apart */
    uint64_t element;      /* in a heap: a byte */
} Address;

/* What the accesses of one run had in common. */
typedef struct {
    uint32_t unmarked_at; /* an access that needs NonUniform and lacks it, or 0 */
    uint32_t marked_at;
    bool has_uniform_access; /* one that does not claim to be NonUniform */
} Marking;

typedef struct {
    Address address;
    uint64_t key;
    Marking markings[RUN_COUNT];
} Resource;

typedef enum { FORM_INTEGER, FORM_HALVES, FORM_FLOAT, FORM_DOUBLE, FORM_LOW, FORM_HIGH } Form;

typedef struct {
    uint64_t bits;
    uint32_t writer;            /* where the latest store is */
    uint8_t written, undefined; /* a bit for each byte */
    uint8_t form;               /* FORM_LOW and FORM_HIGH are the words of a double */
    bool is_unset;
    uint8_t writers, readers, atomics; /* a bit for each lane, since the latest barrier */
    uint16_t epoch;
    uint16_t lacks;     /* the qualifiers that any access went without */
    uint16_t volatiles; /* how many accesses were volatile */
    uint32_t accessor;  /* where the access is that last added to `lacks`; 0 without any */
    bool is_read_only;
} Content;

/* One 32-bit word of a buffer, or one scalar of anything else. */
typedef struct {
    uint64_t key, offset, initial;
    uint32_t resource;
    bool has_initial;
    Content contents[RUN_COUNT];
} Place;

/* The constants of the first module, which its branches are likely to wait for. */
typedef struct {
    Vec(uint64_t) integers;
    Vec(double) floats;
} Dictionary;

typedef struct {
    Arena *arena;
    const Dictionary *dictionary;
    uint64_t seed;
    Map resource_numbers, place_numbers;
    Vec(Resource) resources; /* the first is none */
    Vec(Place *) places;
} World;

static inline uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15u + 0x7f4a7c15u;
    hash = (hash ^ hash >> 31) * 0xd6e8feb86659fd93u;
    return hash ^ hash >> 32;
}

static inline uint64_t width_mask(uint32_t width)
{
    return width >= 64 ? UINT64_MAX : ((uint64_t)1 << width) - 1;
}

static inline int64_t signed_value(uint64_t bits, uint32_t width)
{
    uint64_t sign = (uint64_t)1 << ((width - 1) & 63);
    return (int64_t)((bits ^ sign) - sign);
}

/* world.c */
void open_world(World *world, Arena *arena, const Dictionary *dictionary, uint64_t seed);
uint32_t resource_at(World *world, Address address);
Place *place_at(World *world, uint32_t resource, uint64_t offset);
Place *known_place(const World *world, uint32_t resource, uint64_t offset); /* or NULL */
void forget_run(World *world, RunKind run);

/* inputs.c. A seed is a base and up to four mutations, each of which draws a share of the values
 * anew. So an input that came far has relatives that come further, and each replays alone. */
uint64_t mutated_seed(uint64_t seed, uint64_t random);
uint64_t fresh_seed(uint32_t number);
uint64_t seed_choice(uint64_t seed, uint32_t question); /* the same for all relatives */
void fill_dictionary(Dictionary *dictionary, const Program *program);

/* A scalar of that shape. `group` is the key of its resource, and `position` its word there. */
uint64_t draw(const World *world, uint64_t key, uint64_t group, uint64_t position,
              const Shape *shape);
uint64_t draw_random(const World *world, uint64_t key); /* 64 even bits */

#endif
