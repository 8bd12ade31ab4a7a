/* One run of one entry point: a few invocations, called lanes, that go in lockstep. */
#ifndef SPVMEND_CHECK_MACHINE_H
#define SPVMEND_CHECK_MACHINE_H

#include "check/world.h"

enum { MOST_LANES = 8 };

typedef uint8_t Lanes; /* a bit for each */

typedef enum { END_FINISHED, END_ENDLESS, END_UNSUPPORTED } End;

/* Lanes that wait to go on at a stretch. */
typedef struct {
    const Stretch *stretch;
    Lanes lanes;
    bool is_join;        /* lanes that come to the stretch wait here */
    const Stretch *call; /* if they return from one */
} Strand;

/* An uninterpreted function's view of its operands. Floats go in smoothly, so that a rounding
 * difference in an operand is no more than that in the result. */
typedef struct {
    uint64_t hash;
    double phase;
    uint16_t flags;
} Digest;

/* How a run went. */
typedef struct {
    End end;
    const char *fault; /* the first thing that it did whose outcome is not defined, or NULL */
    uint32_t fault_at, end_at;
    bool is_out_of_bounds, used_unset, overflowed;
    bool is_doubtful;        /* it rounded floats, or its lanes could have gone in another order */
    bool computed_undefined; /* from defined integers, whether or not the result was used */
    Lanes discarded;
    uint64_t steps;
} Outcome;

struct Machine {
    const Program *program;
    Cell *lanes[MOST_LANES];
    uint32_t *joins;   /* for each stretch, its place on the stack from 1, or 0 */
    uint32_t *returns; /* the same for each routine that is running */
    bool *is_reached;  /* for each stretch */
    Words reached;     /* the same as a list */
    Cell *moved;       /* room for the phis of one edge */

    /* The caller sets these before each run. */
    World *world;
    const Entry *entry;
    RunKind run;
    uint32_t stage, stage_count;
    uint32_t lane_count;
    uint64_t step_limit;
    uint64_t doubt;          /* 0, or the seed of a doubting run */
    uint64_t undefined_bits; /* what an unset value holds */
    bool is_traced;

    Outcome outcome;
    uint32_t lane;
    Lanes active, helpers;
    uint16_t epoch;
    uint32_t effect_counts[MOST_LANES];
    Vec(Strand) stack;
    Vec(Digest) objects;
    Vec(Cell) room;
};

static inline bool has_lane(Lanes lanes, uint32_t lane)
{
    return lane < MOST_LANES && lanes >> lane & 1;
}

static inline const Cell *operand(const Action *action, const Cell *cells, uint32_t i)
{
    return cells + action->terms[i].cell;
}

static inline Cell plain_cell(uint64_t bits, uint32_t flags)
{
    return (Cell){.bits = bits, .flags = (uint16_t)(flags & CELL_SPREADING)};
}

static inline const Shape *target_of(const Machine *machine, Cell pointer)
{
    return machine->program->shapes.items[pointer.type];
}

/* flow.c */
Machine *new_machine(const Program *program, uint32_t lanes);
void run_entry(Machine *machine);

/* The run goes on, but a difference from now on proves nothing. */
void note_fault(Machine *machine, const Action *action, const char *fault);
void note_out_of_bounds(Machine *machine, const Action *action);
void note_undefined_use(Machine *machine, const Action *action, Cell value, const char *fault);
Handler run_unsupported;
uint32_t lane_in_turn(const Machine *machine, uint32_t turn);

/* Each of these returns NULL for an opcode that is not its own. They may set the action's
 * `is_collective`. */
Handler *integer_handler(const Action *action);
Handler *float_handler(const Action *action);
Handler *composite_handler(const Action *action);
Handler *pointer_handler(const Action *action);
Handler *memory_handler(const Action *action);
Handler *image_handler(Action *action);
Handler *lane_handler(Action *action);
Handler *effect_handler(Action *action);
Handler *glsl_handler(const Action *action);
Handler *glsl_encoding_handler(const Action *action);
Handler *uninterpreted_handler(const Action *action); /* never NULL */
Handler run_effect, run_variable_start;

/* integers.c */
uint64_t integer_extreme(bool is_signed, bool is_maximum, uint32_t width, uint64_t a, uint64_t b);

/* composites.c */
void fill_unset(const Machine *machine, Cell *cells, uint32_t count);
void copy_value(const Machine *machine, Cell *to, uint32_t count, const Cell *cells, Term from);

/* pointers.c */
Cell step_into(Machine *machine, const Cell *cells, Cell pointer, int64_t index, uint32_t flags);
Cell settled_pointer(Machine *machine, const Cell *cells, Cell pointer);
Cell device_pointer(const Shape *shape, Cell address);
uint32_t descriptor_resource(Machine *machine, Cell pointer, ResourceKind kind, uint64_t *offset);
Cell typed_pointer(const Machine *machine, const Action *action, const Cell *cells, uint32_t term,
                   const Shape *shape);
Cell load_descriptor(Machine *machine, Cell pointer, const Shape *shape);
uint64_t array_length(Machine *machine, Cell pointer);

/* memory.c. `count` is the room in `value`. */
void load_value(Machine *machine, const Action *action, Cell *cells, Cell pointer, Cell *value,
                uint32_t count);
void store_value(Machine *machine, const Action *action, Cell *cells, Cell pointer,
                 const Cell *value, uint32_t count);

Cell *room_for(Machine *machine, uint32_t count); /* until the next call */

/* places.c. The pointer is in SPACE_BYTES or SPACE_INTERFACE. */
Cell read_scalar(Machine *machine, const Action *action, Cell pointer, const Shape *shape);
void write_scalar(Machine *machine, const Action *action, Cell pointer, const Shape *shape,
                  Cell value);
void write_whole_place(const Action *action, Content *content, const Shape *shape, Cell value);
void note_marking(Machine *machine, const Action *action, Cell resource);

/* uninterpreted.c */
void digest_cell(const Machine *machine, Digest *digest, Cell cell, const Shape *shape);
void digest_term(const Machine *machine, Digest *digest, const Cell *cells, Term term);
void fill_from_digest(Machine *machine, Digest digest, uint64_t group, const Shape *shape,
                      Cell *result);
uint64_t handle_identity(const Machine *machine, Cell handle);

/* effects.c. Returns the offset of the effect's first place. */
uint64_t begin_effect(Machine *machine, const Action *action, uint32_t op);

/* The offset of an effect's place is its number, and below that an operand or an output's spot. */
enum { EFFECT_SHIFT = 33 };
#define EFFECT_OUTPUTS ((uint64_t)1 << 32)

/* lanes.c. Across the quad, of what `value` gives in each of its lanes. */
Cell derivative(Machine *machine, Cell (*value)(const void *user, const Cell *cells),
                const void *user, uint32_t op, uint32_t width);

#endif
