/* One side of the boundary between two stages: what a shader declares there, and what its code
 * does with that. All passes of this folder work from it.
 *
 * A variable is a tree of parts, whose leaves are ports. A port is what the two stages match up: a
 * scalar or vector at a location, a whole built-in, or a member of the task payload. */
#ifndef SPVMEND_PORTS_H
#define SPVMEND_PORTS_H

#include "pass.h"

/* Devices have a few dozen. An interface that goes beyond is not understood. */
enum { MOST_LOCATIONS = 256, MOST_PORT_LANES = 4, WHOLE_PORT = MOST_PORT_LANES };

typedef enum { SIDE_INPUTS, SIDE_OUTPUTS } Side;

/* Ports of different spaces never match. */
typedef enum { SPACE_LOCATIONS, SPACE_PATCH_LOCATIONS, SPACE_BUILT_INS, SPACE_PAYLOAD } PortSpace;

/* Decorations that a port has, or inherits from the parts around it. */
enum {
    PORT_FLAT = 1 << 0,
    PORT_NO_PERSPECTIVE = 1 << 1,
    PORT_CENTROID = 1 << 2,
    PORT_SAMPLE = 1 << 3,
    PORT_PER_VERTEX = 1 << 4,
    PORT_PER_PRIMITIVE = 1 << 5,
    PORT_PATCH = 1 << 6,
    PORT_INVARIANT = 1 << 7,
    PORT_RELAXED = 1 << 8,
    PORT_CAPTURED = 1 << 9, /* by transform feedback */
    PORT_OTHER_STREAM = 1 << 10,
};

typedef struct StageVariable StageVariable;

typedef struct StagePart {
    Id type;
    struct StagePart *parent, *children; /* a port has no children */
    uint32_t index, child_count;
    uint32_t first_port, port_count; /* those within it, in the interface's list */
} StagePart;

typedef struct {
    StageVariable *variable;
    StagePart *part;
    PortSpace space;
    uint32_t number;    /* the location, the built-in, or the member of the payload */
    uint32_t component; /* within the location, in 32-bit words */
    uint32_t lanes;     /* a vector's components; 1 for all else */
    uint32_t traits;

    uint32_t read, written; /* masks of lanes, by this stage's code */
    const Inst *first_read, *first_write;
    /* Some access to it is no load or store with a constant path, so its value is not known, and
     * its type must stay. */
    bool is_indirect;

    uint32_t wanted; /* of an output: the lanes that the next stage reads. The caller sets it. */
} Port;

struct StageVariable {
    Inst *inst;
    bool is_arrayed; /* over vertices or primitives; `root` is then one element */
    bool is_used;
    uint32_t children_used; /* no code names a later child of `root` than the first so many */
    StagePart root;
};

/* A load or a store. */
typedef struct {
    Inst *inst;
    StageVariable *variable;
    StagePart *part; /* the innermost that holds all that it may touch */
    uint32_t lane;   /* or WHOLE_PORT */
    Id vertex;       /* the index into an arrayed variable */
    bool is_exact;   /* it touches just that part or lane, of one vertex */
    /* Accesses with the same number run one after the other, with no branch, call, barrier or
     * emitted vertex between them. */
    uint32_t stretch;
} PortAccess;

/* It lies in the module's scratch memory, and is out of date once the code changes. */
typedef struct {
    Module *m;
    EntryPoint *entry;
    Side side;
    /* If not, values cross the boundary in a way that the ports do not show. */
    bool is_understood;
    Vec(StageVariable *) variables;
    Vec(Port) ports;
    Vec(PortAccess) accesses; /* in the order of the code */
    Map slots;
} Interface;

#define for_each_port(interface, port)                                                             \
    for (Port *port = (interface)->ports.items;                                                    \
         port < (interface)->ports.items + (interface)->ports.count; port++)
#define for_each_port_in(interface, part, port)                                                    \
    for (Port *port = (interface)->ports.items + (part)->first_port;                               \
         port < (interface)->ports.items + (part)->first_port + (part)->port_count; port++)

/* Fails the run unless the module has one entry point. `purpose` leads the message. */
EntryPoint *only_entry_point(Module *m, const char *purpose);

/* The declarations alone, and those with what the code does. */
Interface declare_interface(Module *m, EntryPoint *entry, Side side);
Interface survey_interface(Module *m, EntryPoint *entry, Side side);

static inline uint32_t all_lanes(const Port *port)
{
    return (1u << port->lanes) - 1;
}

static inline bool has_location(const Port *port)
{
    return port->space == SPACE_LOCATIONS || port->space == SPACE_PATCH_LOCATIONS;
}

/* Where a lane lies. A vector of three or four doubles runs into a second location. */
uint32_t lane_location(const Module *m, const Port *port, uint32_t lane);

typedef struct {
    Port *port; /* NULL if there is none */
    uint32_t lane;
} PortLane;

/* What `interface` has in the place where the other side has that lane. */
PortLane facing_lane(const Interface *interface, const Module *other_module, const Port *other,
                     uint32_t lane);

/* The lanes of one of its ports that an access may touch. */
uint32_t touched_lanes(const PortAccess *access, const Port *port);

/* The port of an exact access to a single one, and otherwise NULL. */
Port *accessed_port(const Interface *interface, const PortAccess *access);

/* The indices that lead from `outer` to a part within it, appended in scratch memory. */
void append_path(Module *m, Words *path, const StagePart *outer, const StagePart *inner);

/* Takes the variable off the entry point. It goes with the dead globals, once nothing uses it. */
void unlist_variable(const Interface *interface, const StageVariable *variable);

/* For a variable that no longer holds all that the source says: a debugger sees no value. */
void hide_stage_variable(Module *m, const StageVariable *variable);

#endif
