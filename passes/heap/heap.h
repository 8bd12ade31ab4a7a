/* Descriptor heaps (SPV_EXT_descriptor_heap), as Settings.heap asks for them. The pipeline calls
 * these itself, so they have no rows. docs/descriptor-heaps.md is the application's side. */
#ifndef SPVMEND_HEAP_H
#define SPVMEND_HEAP_H

#include "pass.h"

/* Turns the bound arrays that stand for heaps into native heaps, and then does all that
 * complete_native_heaps does. Every resource access must be direct, and dead code gone. It uses
 * up the NonUniform marks, so it runs once in a pipeline. */
void lower_descriptor_heaps(Module *m);

/* For heaps that are native already: gives the default stride to arrays that have none, and
 * applies the heap options. With Settings.heap.native it leaves that to lower_descriptor_heaps. */
void complete_native_heaps(Module *m);

/* Whether an option needs complete_native_heaps even in a pipeline that does not legalize. */
bool has_heap_options(const HeapSettings *settings);

/* One JSON object, without a final newline; docs/heap-report.md has the schema. `arena` is not
 * the module's scratch arena. */
const char *heap_report(Module *m, Arena *arena);

#endif
