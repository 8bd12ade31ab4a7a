/* Reads from a module where it keeps the counters of heap buffers. The flags cannot say: an
 * earlier run may have placed them, and then they cannot move. */
#ifndef SPVMEND_HEAP_COUNTER_PLACES_H
#define SPVMEND_HEAP_COUNTER_PLACES_H

#include "heap/views.h"

/* Without names, a counter looks like any other buffer of one integer. */
typedef enum { COUNTERS_ABSENT, COUNTERS_POSSIBLE, COUNTERS_CERTAIN } Certainty;

/* The other fields count only if the counters are certain. */
typedef struct {
    Certainty certainty;
    CounterModel model;
    uint32_t slot; /* N of offset:N, or S of table:S */
    bool knows_slot;
} CounterPlace;

/* The names by which a later run knows the struct of a counter, and the table of them. */
void name_counter_type(Module *m, Id type);
void name_counter_table(Module *m, Id type);

/* Of the counters that a global variable holds, and that an instruction reaches in the heap. */
CounterPlace bound_counters(const Module *m, Inst *variable);
CounterPlace accessed_counters(const Module *m, const Inst *inst);

/* The place that the flags ask for. */
CounterPlace requested_counters(const Module *m);

/* True if either slot is unknown and the models agree. */
bool is_same_place(CounterPlace a, CounterPlace b);

/* Fails the run if --heap-counters asks for another place than the one that counters have. */
void check_counter_model(Module *m);

const char *counter_model_name(CounterModel model);

#endif
