/* Writes a random SPIR-V module of any stage from a seed. It shares no code with the IR.
 *
 * The checker shows no difference on an input whose behaviour is undefined. So indices stay in
 * bounds, divisors are positive, variables start with a value, loops end, and an invocation writes
 * only its own part of shared memory.
 *
 * C leaves the order of arguments open, so no call has two arguments that draw random numbers. */
#ifndef SPVMEND_GENERATOR_H
#define SPVMEND_GENERATOR_H

#include "support/containers.h"
#include "test/random.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

typedef uint32_t Id;

/* A list of words, as the two arguments `words, count`. */
#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__}))

/* Each program has about half of these, so that a rare pair of them is not drowned by the rest. */
typedef enum {
    WITH_FLOATS = 1 << 0,
    WITH_HALVES = 1 << 1,
    WITH_OTHER_WIDTHS = 1 << 2,
    WITH_AGGREGATES = 1 << 3,
    WITH_LOOPS = 1 << 4,
    WITH_JUMPS = 1 << 5,
    WITH_CALLS = 1 << 6,
    WITH_IMAGES = 1 << 7,
    WITH_ATOMICS = 1 << 8,
    WITH_LANES = 1 << 9,     /* barriers, derivatives and subgroup operations */
    WITH_RAW_FORM = 1 << 10, /* DXC's: heaps, and resources in variables, arguments and results */
    WITH_SPEC_CONSTANTS = 1 << 11,
    WITH_LINES = 1 << 12,
    WITH_DEBUG_RECORDS = 1 << 13,
    ALL_FEATURES = (1 << 14) - 1
} Feature;

typedef enum { BOOL, UINT, INT, USHORT, ULONG, FLOAT, HALF, DOUBLE, SCALAR_COUNT } Scalar;
typedef enum { SCALAR, VECTOR, MATRIX, ARRAY, STRUCT, HANDLE } Kind;
typedef enum { BUFFER, TEXTURE, SAMPLER, STORAGE_IMAGE, RESOURCE_COUNT } Resource;
enum { MOST_PARTS = 4, LANES = 4 };

typedef struct Type Type;
struct Type {
    Id id;
    Kind kind;
    Scalar scalar;     /* of a scalar, vector or matrix */
    Resource resource; /* of a handle */
    uint32_t count;    /* of parts; 1 for a scalar */
    const Type *parts[MOST_PARTS];
    const Type *plain; /* the same without a layout, which may be this type */
    uint32_t size;
};

typedef struct {
    Id id;
    const Type *type;
} Value;

typedef struct {
    Id pointer;
    const Type *type;
    SpvStorageClass storage;
    bool readable, writable;
    bool per_lane; /* the pointer is to an array of `type`, with an element for each invocation */
} Place;

typedef struct {
    Id id;
    const Type *result; /* NULL for none */
    uint32_t parameter_count;
    const Type *parameters[MOST_PARTS];
    bool by_pointer[MOST_PARTS];
    bool is_entry_point, needs_all_lanes, ends_invocation;
} Routine;

/* Where the next statement stands. Each construct restores it. */
typedef struct {
    uint32_t value_count, place_count;
    Id break_to, continue_to, scope;
    bool may_jump;         /* out of the function */
    bool divergent;        /* under a branch that invocations may take differently */
    bool in_lockstep_loop; /* which no invocation may leave early */
} Position;

typedef enum {
    SECTION_HEAD,
    SECTION_ENTRY_POINTS,
    SECTION_MODES,
    SECTION_STRINGS,
    SECTION_NAMES,
    SECTION_DECORATIONS,
    SECTION_GLOBALS,
    SECTION_FUNCTIONS,
    SECTION_BODY, /* of the open function, which follows its variables */
    SECTION_COUNT
} Section;

typedef struct Stage Stage;

typedef struct {
    Arena *arena;
    Random random;
    uint32_t features;

    Words sections[SECTION_COUNT], interface;
    WordTable declarations;
    Words declared;
    Id bound, void_type, glsl, block;

    const Type *numbers[SCALAR_COUNT][MOST_PARTS], *handles[RESOURCE_COUNT];
    Vec(const Type *) types; /* those that variables have */

    const Stage *stage;
    Id lane_variable, payload, callable_data, scene;
    Place shared;

    const Type *element; /* of a buffer */
    Id resource_types[RESOURCE_COUNT], bound_resources[RESOURCE_COUNT][2], heaps[RESOURCE_COUNT];
    Id sinks[2], counters;
    uint32_t binding_count, sunk_count;

    Vec(Value) values;
    Vec(Place) places;
    Vec(Routine) routines;
    Routine routine;
    Position at;
    bool lanes_have_left;

    struct {
        Id set, file, source, unit, expression;
        uint32_t line;
    } debug;
} Generator;

static inline bool has(const Generator *g, Feature feature)
{
    return g->features & feature;
}

static inline uint32_t roll(Generator *g, uint32_t limit)
{
    return below(&g->random, limit);
}

static inline bool one_in(Generator *g, uint32_t odds)
{
    return roll(g, odds) == 0;
}

#define PICK(g, array) ((array)[roll(g, COUNT_OF(array))])

/* --- module.c --- */

Id new_id(Generator *g);
void put(Generator *g, Section section, SpvOp opcode, const uint32_t *words, uint32_t count);
void put_named(Generator *g, Section section, SpvOp opcode, const uint32_t *words, uint32_t count,
               const char *text);
/* Adds words to the instruction that starts at `start`, the last of its section. */
void extend(Generator *g, Section section, uint32_t start, const uint32_t *words, uint32_t count);
void annotate(Generator *g, const uint32_t *words, uint32_t count);
/* Both give a global its id; `type` is 0 for a type. The second gives equal ones the same id. */
Id declare_new(Generator *g, SpvOp opcode, Id type, const uint32_t *words, uint32_t count);
Id declare(Generator *g, SpvOp opcode, Id type, const uint32_t *words, uint32_t count);
Id global_variable(Generator *g, SpvStorageClass storage, Id pointee, Id initializer);
/* These append to the open function. */
void act(Generator *g, SpvOp opcode, const uint32_t *words, uint32_t count);
Id compute(Generator *g, SpvOp opcode, Id type, const uint32_t *words, uint32_t count);
void start_block(Generator *g, Id label);
void start_module(Generator *g);
Words finish_module(Generator *g);

/* --- types.c --- */

bool is_float(Scalar scalar);
uint32_t bits_of(Scalar scalar);
Type *new_type(Generator *g, Type model);
const Type *number(Generator *g, Scalar scalar, uint32_t count);
Type *new_array(Generator *g, const Type *element, uint32_t count);
const Type *part_of(const Type *type, uint32_t index);
bool holds(const Type *type, const Type *wanted);
const Type *laid_out(Generator *g, const Type *type);
Id pointer_to(Generator *g, SpvStorageClass storage, Id pointee);
Scalar random_scalar(Generator *g);
const Type *random_type(Generator *g);
const Type *random_part(Generator *g, const Type *type);
/* One without bools or handles, which memory that the host sees can hold. */
const Type *random_struct(Generator *g);
void choose_types(Generator *g);

/* --- constants.c --- */

Id word_constant(Generator *g, uint32_t word);
/* Of a scalar or vector type, with `value` in each component. */
Id filled_with(Generator *g, const Type *type, double value);
Id random_constant(Generator *g, const Type *type);
void add_spec_constants(Generator *g);

/* --- places.c --- */

Id lane(Generator *g);
Place new_global(Generator *g, SpvStorageClass storage, const Type *type, bool per_lane);
Place new_local(Generator *g, const Type *type, Id initializer);
/* A random part of `place` whose plain type is `wanted`, which it must hold. */
Place descend(Generator *g, Place place, const Type *wanted, int depth);
Id load(Generator *g, Place place);
void store(Generator *g, Place place, Id value);
/* 0 if no place holds the type. */
Id load_any(Generator *g, const Type *type, int depth);
void assign(Generator *g, int depth);

/* --- values.c and operations.c. `depth` bounds the nesting of what they compute. --- */

Id value(Generator *g, const Type *type, int depth);
Id value_of(Generator *g, Scalar scalar, uint32_t count, int depth);
Id index_below(Generator *g, uint32_t limit, int depth);
Id convert(Generator *g, Value from, Scalar to);
/* Both give 0 if they know none for the type. */
Id operation(Generator *g, const Type *type, int depth);
Id lane_operation(Generator *g, const Type *type, int depth);

/* --- resources.c --- */

void add_resources(Generator *g);
Id fresh_handle(Generator *g, Resource resource, int depth);
Place buffer_element(Generator *g, int depth);
Id read_image(Generator *g, int depth);
void write_image(Generator *g, int depth);
void update_counter(Generator *g, int depth);
/* Writes some scalar of `place` where the checker compares it. */
void observe(Generator *g, Place place);

/* --- stages.c --- */

void choose_stage(Generator *g);
const char *stage_title(const Generator *g);
bool is_fragment(const Generator *g);
void add_stage_variables(Generator *g);
void add_entry_point(Generator *g, Id function, const char *name);
void start_stage(Generator *g);
bool stage_may_return(const Generator *g);
void finish_stage(Generator *g);
/* What only this stage can do, if anything. */
void stage_statement(Generator *g, int depth);
/* OpNop if the stage has none. */
SpvOp stage_terminator(Generator *g);

/* --- statements.c --- */

/* Starts a divergent construct. */
Position enter(Generator *g);
void leave(Generator *g, Position outer);
/* Whether all invocations come here together. If so, they now must. */
bool rely_on_all_lanes(Generator *g);
void statements(Generator *g, uint32_t count, int depth);

/* --- routines.c --- */

/* Calls a helper that gives `result`, or any helper for NULL. 0 if none can be called. */
Id call(Generator *g, const Type *result, int depth);
/* Ends the block with a return or a stage's terminator, if one is allowed. */
bool leave_routine(Generator *g);
/* Leaves the module in the generator's arena. */
Words generate_module(Generator *g);

/* --- debug.c --- */

void start_debug(Generator *g);
void describe_routine(Generator *g, const char *name);
void describe_variable(Generator *g, Place place);
void open_scope(Generator *g);
void next_line(Generator *g);

#endif
