/* The state that the parts of the writer share. */
#ifndef SPVMEND_WRITER_H
#define SPVMEND_WRITER_H

#include "ir/ir.h"

typedef struct {
    Module *m;
    Words out;
    Id *numbers; /* each id's number in the output; NULL if ids are kept */
    Id next_number;
    Words annotated; /* the written ids that have names or decorations */

    Id void_type;
    Id (*line_constants)[4]; /* by line */
    /* What the markers written so far in this block say. */
    Line line;
    Id scope, inlined_at;
} Writer;

static inline Id number_of(Writer *w, Id id)
{
    if (!w->numbers)
        return id;
    if (!w->numbers[id])
        w->numbers[id] = w->next_number++;
    return w->numbers[id];
}

/* Writes the first word, and returns room for the `count` that follow it. */
uint32_t *start_inst(Writer *w, uint32_t op, uint32_t count);

/* Makes the constants and records that the markers will name. */
void prepare_markers(Writer *w);

/* Writes the markers that give the next instruction its location. */
void write_markers(Writer *w, const Inst *inst);
void forget_markers(Writer *w);

#endif
