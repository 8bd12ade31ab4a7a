/* Reads an element from where a local array was copied from, so that the copy can go. Passing an
 * array by value and indexing it at run time would otherwise copy it all into private memory. */
#ifndef SPVMEND_COPIES_H
#define SPVMEND_COPIES_H

#include "optimize/memory.h"

enum { LONGEST_PATH = 32 };

/* A part of a value. The indices still to be applied fill `indices` from `first` to its end. */
typedef struct {
    Id value;
    uint32_t first;
    Id indices[LONGEST_PATH];
} PartOfValue;

/* Follows the part back through extracts, constructs and copies, as far as it goes. */
void trace_part(Module *m, PartOfValue *part);

/* Reads what `load` reads from the original of the variable's contents `whole`, or returns 0. */
Id read_from_original(Memory *memory, Builder *b, const Inst *load, Id whole);

/* For a part of an OpCompositeConstruct whose first index is not constant: reads it from the arrays
 * that the elements were gathered from, or returns 0. */
Id read_gathered_element(const Memory *memory, Builder *b, const PartOfValue *part, Id type);

#endif
