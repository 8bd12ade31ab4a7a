/* Where the handles that are left come from, and which sources can reach each use. */
#ifndef SPVMEND_SOURCES_H
#define SPVMEND_SOURCES_H

#include "legalize/handles.h"

/* A way to get at resources that differ at most in their array indices. */
typedef struct {
    Id resource;      /* the first one captured, whose derivation serves as the pattern */
    const Inst *from; /* its capture, for messages */
    uint32_t index_count;
    bool is_portable; /* it can be rebuilt from its index wherever its root is in scope */
} Source;

typedef struct {
    Module *m;
    WordTable keys;
    Vec(Source) all;
} Sources;

/* The number of the capture's source. */
uint32_t source_of(Sources *sources, const Inst *capture);

/* The captured resource's indices as one 32-bit integer. 0 if it has none. */
Id build_index(Builder *b, Id resource);

/* The source's resource at an index that build_index gave. */
Id build_resource(Builder *b, const Source *source, Id index, bool is_non_uniform);

/* Everything that is connected by copies, merges, memory or calls. */
typedef struct Flow Flow;
typedef Vec(Flow *) FlowVec;

struct Flow {
    Flow *parent;
    FlowVec members;
    Words sources;
    Id first_capture;
    const Inst *lost;
    bool is_non_uniform;
};

typedef struct {
    Module *m;
    Map numbers; /* from an id to its node's position + 1 */
    FlowVec nodes;
} Flows;

/* An OP_CAPTURE of one resource, with the number of its source. */
typedef struct {
    Inst *inst;
    uint32_t source;
} Capture;

typedef Vec(Capture) Captures;

/* `captures` must be all that the module has. */
Flows find_flows(Module *m, Captures captures);
Flow *flow_of(Flows *flows, Id id);

/* Whether a source could be what a use of `type` means. Only ill-typed code brings another. */
bool may_supply(Module *m, const Source *source, Id type);

#endif
