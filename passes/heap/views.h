/* A view is a bound variable that stands for part of a heap: one of the arrays that DXC emulates
 * heaps with, or one that the user names. */
#ifndef SPVMEND_HEAP_VIEWS_H
#define SPVMEND_HEAP_VIEWS_H

#include "heap/paths.h"

typedef struct {
    Inst *variable;
    HeapKind heap;
    DescriptorKind kind;
    uint32_t set, binding, first_slot;
} View;

/* False if the instruction is no view. */
bool find_view(const Module *m, Inst *inst, View *view);

/* Whether the input had one of DXC's heaps, even if it was never used and is gone. */
bool had_emulated_heap(const Module *m);

/* Warns of each flag that names a binding which the module neither has nor had. */
void check_heap_bindings(Module *m);

/* Reports why a view cannot become native, at its use `at`, and then returns false. */
bool check_view(Module *m, const View *view, const Inst *at);

/* A struct of one 32-bit integer, as the counter of a structured buffer is. */
bool is_counter_block(const Module *m, Id type);

#endif
