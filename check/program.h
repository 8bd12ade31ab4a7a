/* A module decoded for running.
 *
 * Every value is a row of cells, one for each scalar, pointer or handle in it. SPIR-V has no
 * recursion, so each id and each local variable has a fixed place in the cells of an invocation. */
#ifndef SPVMEND_CHECK_PROGRAM_H
#define SPVMEND_CHECK_PROGRAM_H

#include "check/listing.h"

enum {
    /* These spread from operands to results. */
    CELL_UNDEFINED = 1,
    CELL_UNSET = 2,      /* undefined because it was never given a value */
    CELL_FROM_WORLD = 4, /* no compiler could know it */
    CELL_NONUNIFORM = 8,
    CELL_SPREADING = 15,
    CELL_NOTHING = CELL_UNDEFINED | CELL_UNSET,
    /* These belong to pointers and handles. */
    CELL_VOLATILE = 16,
    CELL_COHERENT = 32,
    CELL_ALIASED = 64,
    CELL_READ_ONLY = 128,
    CELL_STRAY = 256, /* an index was out of bounds */
    /* A float that was copied from an input which can be interpolated. */
    CELL_INTERPOLANT = 512,
    /* These belong to one access. */
    CELL_MARKED = 1024, /* its own operand is decorated NonUniform */
    CELL_ATOMIC = 2048,
    CELL_SPACE_SHIFT = 12,
};

/* What the `home` and `bits` of a pointer or handle mean. */
typedef enum {
    SPACE_NONE,
    SPACE_LOCAL,       /* bits: a cell of the invocation */
    SPACE_INTERFACE,   /* home: a Variable; bits: a cell of it, which lives in the world */
    SPACE_DESCRIPTORS, /* home: a Variable; bits: a binding and an element, counted from its own */
    SPACE_HEAP,        /* home: a CheckHeap; bits: a byte */
    SPACE_BYTES,       /* home: a Resource; bits: a byte */
    SPACE_HANDLE,      /* home: a Resource; bits: that of its sampler, or 0 */
    SPACE_OBJECT,      /* home: a ray query or hit object */
} Space;

typedef struct {
    uint64_t bits; /* of a scalar, with zeros above its width */
    uint32_t home;
    uint16_t type; /* what a pointer really points at, whatever its instruction says */
    uint16_t flags;
} Cell;

static inline Space space_of(Cell cell)
{
    return (Space)(cell.flags >> CELL_SPACE_SHIFT);
}

static inline Cell in_space(Cell cell, Space space)
{
    cell.flags =
        (uint16_t)((cell.flags & ((1 << CELL_SPACE_SHIFT) - 1)) | space << CELL_SPACE_SHIFT);
    return cell;
}

typedef enum {
    SORT_VOID,
    SORT_BOOL,
    SORT_INT,
    SORT_FLOAT,
    SORT_POINTER,
    SORT_DESCRIPTOR, /* an image, a sampler, both, a scene, or the descriptor of a buffer */
    SORT_OBJECT,     /* a ray query or hit object */
    SORT_SLOT,       /* an element of DXC's local array of buffers, which holds a pointer */
    SORT_ARRAY,      /* also a vector or matrix */
    SORT_STRUCT,
    SORT_FOREIGN, /* one that is not modelled */
} Sort;

typedef struct Shape Shape;

typedef struct {
    const Shape *shape;
    uint64_t offset;
    uint32_t cell, descriptor; /* how many of each come before it */
    uint16_t flags;
} Field;

/* A type. A matrix has a further one for each layout that a struct gives it. */
struct Shape {
    const uint32_t *words; /* its instruction */
    Sort sort;
    uint32_t id, op, storage;
    uint16_t number, depth;
    uint8_t width; /* of its scalars, unless it holds a struct */
    bool is_signed, is_block, is_unbounded, holds_bools;
    bool needs_setup; /* it holds objects, or DXC's local arrays of buffers */
    uint32_t length, cells, descriptors, blocks;
    uint64_t stride, size;
    uint64_t heap_stride; /* for an array of descriptors in a native heap */
    const Shape *element; /* or the pointee, which an untyped pointer lacks */
    const Shape *leaf;    /* what is left without arrays, vectors and matrices */
    const Shape *table;   /* for a pointer to a local array of buffers: the array of slots */
    Field *fields;
};

/* One word of an instruction. Unless it is the id of a value, its shape is void. */
typedef struct {
    uint32_t word, cell;
    const Shape *shape;
} Term;

typedef struct Machine Machine;
typedef struct Action Action;
typedef struct Stretch Stretch;
typedef struct Routine Routine;

/* Carries out an instruction for the invocation that has these cells. */
typedef void Handler(Machine *machine, const Action *action, Cell *cells);

/* An instruction. */
struct Action {
    Handler *run;
    const Shape *shape; /* of the result */
    const Term *terms;  /* reading up to SPARE_TERMS past their end gives void ones */
    uint32_t result;    /* its first cell */
    uint32_t at;        /* where it is in the listing */
    uint32_t op;        /* or its number in an extended set */
    uint16_t term_count;
    uint16_t marks;     /* CELL_ flags that decorations give the result */
    uint16_t access[2]; /* those of the accesses through its first two operands */
    bool is_collective; /* it looks at other invocations */
    bool is_precise;
    bool names_non_value; /* such as a type or a function */
    bool yields_floats;   /* it loads integers, which are then cast to floats */
};

enum { SPARE_TERMS = 6, LONGEST_VECTOR = 64 };

typedef struct {
    uint32_t to, from, count;
    uint16_t marks;
} Move;

typedef struct {
    const Stretch *target;
    uint64_t value;  /* of a switch's case */
    Vec(Move) moves; /* the target's phis */
} Edge;

/* A block, or the part of one up to a call or after it. */
struct Stretch {
    const Action *actions;
    uint32_t action_count;
    uint32_t number, label;
    bool is_counted; /* as a block that an input could reach */
    Action last;     /* the branch, return or call */
    Edge *edges;
    uint32_t edge_count;
    const Stretch *merge, *continuation;
    const Routine *callee;
};

struct Routine {
    uint32_t number, id;
    const Stretch *first; /* NULL if it is imported */
    Vec(Term) parameters;
    Vec(uint16_t) marks; /* of each parameter */
    const Shape *result;
};

/* A global variable that is not Private. */
typedef struct {
    uint32_t id, storage;
    const Shape *shape;
    uint32_t set, binding;
    /* For a block with resources among its members: the binding and element of each. */
    const uint64_t *spare_bindings;
    bool is_view;
    CheckView view;
    const uint64_t *spots; /* for an input or output: see interface.h */
    bool starts_as_zero;
} Variable;

/* What both modules must take in the same way. */
typedef struct {
    const CheckOptions *options;
    Vec(CheckView) named_views;
    Map shaping_constants; /* SpecIds, from 1, on which types depend */
    bool has_variants;
} Agreement;

typedef struct {
    const Listing *listing;
    const Agreement *agreement;
    Arena *arena;
    bool is_first;
    /* Types cannot change from one input to the next. So where they depend on specialization or on
     * the sizes of descriptors, the module is decoded a second time with other values. */
    bool is_variant;

    Term *ids;
    Vec(Shape *) shapes; /* the first is void */
    Vec(Cell) cells;     /* as an invocation starts */
    Vec(Variable) variables;
    Vec(Action) prologue; /* gives specialization constants and Private variables their values */
    Vec(Routine *) routines;
    Vec(Stretch *) stretches;
    uint32_t action_count, most_moved, workgroup_size;
    bool has_collectives, has_barriers;
    bool
        zeroes_shared_blocks; /* all Workgroup blocks are one memory, which an initializer clears */
} Program;

/* program.c */
void agree_on(Agreement *agreement, const Listing *listing);
Program *decode_program(const Listing *listing, const Agreement *agreement, bool is_first,
                        bool is_variant);
Term value_term_of(const Program *program, uint32_t id);
uint32_t take_cells(Program *program, uint64_t count);
Term declare_value(Program *program, const uint32_t *inst); /* gives its result cells */
uint16_t decoration_flags(const Listing *listing, uint32_t id, uint32_t member);
uint64_t constant_of(const Program *program, uint32_t id); /* with the defaults of its variant */

/* shapes.c */
void decode_shape(Program *program, const uint32_t *inst);
const Shape *declared_shape(const Program *program, uint32_t id); /* void unless it is a type */
const Shape *scalar_at(const Shape *shape, uint32_t cell);

/* bindings.c */
void assign_spare_bindings(Program *program);

/* heaps.c */
uint32_t size_of_descriptor(const Program *program, const Shape *descriptor);
uint64_t slot_stride(const Program *program, CheckHeap heap);
uint64_t counter_address(const Program *program, uint32_t slot, uint64_t *offset);
uint64_t heap_array_stride(const Program *program, const Shape *array);
void note_named_view(Agreement *agreement, const Listing *listing, uint32_t variable);
void find_heap_view(const Program *program, Variable *variable);

/* actions.c. `first` is the position of the first operand. */
Action decode_action(Program *program, const uint32_t *inst, uint32_t op, uint32_t first);
const Shape *variable_shape(const Program *program, const uint32_t *variable);
Action decode_variable_start(Program *program, const uint32_t *variable, bool is_local);

/* routines.c */
void decode_routines(Program *program);
const Routine *routine_of(const Program *program, uint32_t id); /* or NULL */

#endif
