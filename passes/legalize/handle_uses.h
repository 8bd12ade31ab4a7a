/* The uses of handles that the engine left, and the sources that each may mean. */
#ifndef SPVMEND_HANDLE_USES_H
#define SPVMEND_HANDLE_USES_H

#include "legalize/sources.h"

typedef struct {
    Inst *inst;
    Words sources;
    const Inst *lost; /* an OP_LOST that may reach it */
    bool is_non_uniform;
} Use;

typedef struct {
    Module *m;
    Sources sources;
    Captures captures;
    Vec(Use) uses;
    bool is_wide;         /* a handle is a pair of words */
    SideTable *undecided; /* for rebuild_uses */
} Lowering;

/* The words of a wide handle. */
enum { HANDLE_SOURCE, HANDLE_INDEX };

/* Completes each use, given all the captures. */
void find_sources_of_uses(Lowering *l);

/* Reports each use whose resource is missing, or cannot be made again where it is needed. */
void check_uses(const Lowering *l);

/* Replaces each use with its resource. The handles must be integers by now. */
void rebuild_uses(const Lowering *l);

#endif
