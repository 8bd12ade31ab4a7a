/* The one optimizer. Every optimization flag is this engine with a mask of features. */
#ifndef SPVMEND_ENGINE_H
#define SPVMEND_ENGINE_H

#include "pass.h"

enum {
    FEATURE_INLINE = 1 << 0,
    FEATURE_PRIVATE_TO_LOCAL = 1 << 1,
    FEATURE_PROMOTE = 1 << 2, /* scalar replacement and SSA */
    FEATURE_FOLD = 1 << 3,
    FEATURE_VALUE_NUMBER = 1 << 4,
    FEATURE_MEMORY = 1 << 5, /* load forwarding, copy propagation and dead stores */
    FEATURE_BRANCHES = 1 << 6,
    FEATURE_MERGE_BLOCKS = 1 << 7,
    FEATURE_DEAD_CODE = 1 << 8,
    FEATURE_DEAD_FUNCTIONS = 1 << 9,
    FEATURE_DEAD_GLOBALS = 1 << 10,
    FEATURE_DEAD_COMPONENTS = 1 << 11,
    FEATURE_DEAD_MEMBERS = 1 << 12, /* and dead parameters */
    FEATURE_UNROLL = 1 << 13,
    FEATURE_IF_CONVERT = 1 << 14,
    FEATURE_NARROW_LOADS = 1 << 15,
    FEATURE_PROPAGATE = 1 << 16, /* optimistic constant propagation */
    FEATURE_COMPACT_IDS = 1 << 17,
    FEATURE_COMBINE = 1 << 18, /* the folds that need use counts */
    FEATURES_OPTIMIZE = (1 << 19) - 1,

    /* What pays only once a function has its final shape. */
    FEATURES_POLISH = FEATURE_DEAD_COMPONENTS | FEATURE_COMBINE | FEATURE_PROPAGATE,

    FEATURE_FOR_SIZE = 1 << 19,
    FEATURE_UNROLL_ALL = 1 << 20, /* even the hinted loops that are better left to the driver */
    FEATURE_LEGALIZE = 1 << 21,   /* runs Engine.repair */
    FEATURE_DEBUG_BUILD = 1 << 22,
    FEATURE_KEEP_VARIABLES = 1 << 23, /* and their stores, unless they hold resources */
    FEATURE_ROUGH =
        1 << 24, /* the code will be inlined and swept again, so the rounds may end early */
};

/* What the engine keeps between its calls within one flag. It lies in scratch memory. */
typedef struct {
    Module *m;

    /* Steps of the layers above, which a caller must set before it asks for their features.
     *
     * The simplifier calls `repair` on each instruction but plain arithmetic, ahead of its folds,
     * and under the same contract, except that the result may have another type than the
     * instruction had. */
    Id (*repair)(Builder *b, Inst *inst);
    bool (*remove_dead_members)(Module *m);

    /* If set, it decides which of the features run on each function. */
    uint32_t (*choose_features)(Module *m, const Function *fn, uint32_t features);

    Inlining inlining;        /* which calls FEATURE_INLINE takes */
    uint32_t split_limit;     /* the most parts that promotion splits an aggregate in; 0 for any */
    uint32_t unroll_growth;   /* the instructions that unrolling has added so far */
    uint32_t trips_to_follow; /* the budget of analysis/trip_count.h that is left */

    /* By id: how an instruction looked when the simplifier last found no fold for it. That does not
     * carry over to another flag, which may change a constant, a type or a mode under it. */
    SideTable *fingerprints;

    /* The latest sweep, which tells the next one on the same function how much room it needs. */
    struct {
        const Function *fn;
        uint32_t values, last_serial;
    } swept;
} Engine;

Engine start_engine(Module *m);

static inline bool spares_calls(const Engine *e)
{
    return e->inlining == INLINE_SMALL || e->inlining == INLINE_NEEDED;
}

/* Makes the next run of the engine inline the function, whatever its hint and --inline say. Returns
 * whether either stood in the way. */
bool require_inlining(Module *m, Function *fn);

void run_engine(Engine *e, uint32_t features);

/* The two halves of run_engine, for legalization to work between. */
void optimize_functions(Engine *e, uint32_t features);
void finish_optimizing(Engine *e, uint32_t features);

/* Runs the features that stay within a function until they find no more. */
void run_engine_on(Engine *e, Function *fn, uint32_t features);
void optimize_each(Engine *e, uint32_t features);

/* The last part of that: FEATURES_POLISH, and the others again if those found anything. */
void polish_function(Engine *e, Function *fn, uint32_t features);

/* run_engine_on with an engine of its own, for a pass that cleans up after itself. */
void optimize_function(Module *m, Function *fn, uint32_t features);

/* Leaves at most one return, in the function's outermost construct. */
void merge_returns(Module *m, Function *fn);

/* Mends each use that its definition no longer dominates, after edges were added. Values go
 * through new variables, which FEATURE_PROMOTE removes. */
void repair_dominance(Module *m, Function *fn);

/* Loads each image and sampler, and combines them, in the block that consumes them. */
void place_descriptor_loads(Module *m, Function *fn);

void expand_logical_copies(Module *m);
void remove_dead_functions(Module *m);

/* Unused types, constants and variables, as far as the --preserve options allow. */
void remove_dead_globals(Module *m);
bool stays_unused(const Module *m, const Inst *inst); /* of a global */

/* Takes off each entry point's list what only others use. DXC lists everything for all. */
void prune_interfaces(Module *m);

typedef enum { GLOBALS_ALL, GLOBALS_CONSTANTS, GLOBALS_VARIABLES } GlobalKind;

/* One kind alone. Entry points keep all that they list. */
void remove_dead_globals_of(Module *m, GlobalKind kind);

#endif
