/* Builds the native access to one slot of a view, under every counter model. */
#ifndef SPVMEND_HEAP_SLOTS_H
#define SPVMEND_HEAP_SLOTS_H

#include "heap/views.h"

/* The types that a view's accesses share. Its arrays get their strides later, with all others. */
typedef struct {
    View view;
    Id heap;
    Id slots;            /* the array of descriptors, or the wrapper around it */
    Id contents;         /* the image type, or the struct that a buffer holds */
    Id block;            /* what OpBufferPointerEXT points to: `contents`, or the counter table */
    uint32_t qualifiers; /* the decorations of each OpBufferPointerEXT */
} NativeView;

NativeView declare_native_view(Module *m, const View *view, Id heap);

/* A pointer to the descriptor of element `index`, or for a buffer to its contents. Each new
 * instruction is NonUniform if `non_uniform`. */
Id build_slot_access(Builder *b, const NativeView *native, Id index, bool non_uniform);

#endif
