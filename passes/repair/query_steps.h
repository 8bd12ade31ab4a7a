/* What a module does with its ray queries, as one graph in which every call is spelled out.
 *
 * A cell is a place that refers to a query: one in a variable, or in a value on its way between
 * two variables. */
#ifndef SPVMEND_QUERY_STEPS_H
#define SPVMEND_QUERY_STEPS_H

#include "pass.h"

typedef struct {
    uint32_t first, count;
    bool is_vague; /* an index that is not known picks some of these cells */
} Cells;

typedef enum {
    QUERY_JOIN,    /* only control flow */
    QUERY_ENTER,   /* a function starts, and each cell of a variable has a new query */
    QUERY_DECLARE, /* a round of a loop starts, and that is so if the loop declares the variable */
    QUERY_COPY,
    QUERY_TRACE,
    QUERY_READ,
} QueryAction;

typedef struct {
    QueryAction action;
    Cells cells, from;
    const Inst *inst;
    Words next;
} QueryStep;

typedef struct {
    Vec(QueryStep) steps;
    bool repeats;      /* some variable may be declared more than once */
    bool is_too_large; /* so the graph is not whole */
} QueryGraph;

QueryGraph find_query_steps(Module *m);

#endif
