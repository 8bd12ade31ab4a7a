/* Where in a native heap a pointer leads. */
#ifndef SPVMEND_HEAP_PATHS_H
#define SPVMEND_HEAP_PATHS_H

#include "pass.h"

bool is_native_heap(const Module *m, const Inst *inst);
const Inst *first_native_heap(const Module *m); /* NULL if it has none */

static inline bool has_native_heap(const Module *m)
{
    return first_native_heap(m) != NULL;
}

/* A struct around one runtime array. It carries the array's qualifiers or its offset. */
bool is_heap_wrapper(const Module *m, Id type);

typedef struct {
    Inst *heap; /* the built-in variable, or NULL if the pointer leads elsewhere */
    Id array;   /* the array type that directly holds the descriptor, or 0 */
    /* It passes through a struct whose offsets the shader chose, so its arrays are not slots. */
    bool structured;
} HeapPath;

HeapPath trace_heap_pointer(const Module *m, Id pointer);

#endif
