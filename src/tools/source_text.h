#ifndef SPVMEND_TOOLS_SOURCE_TEXT_H
#define SPVMEND_TOOLS_SOURCE_TEXT_H

#include "support/containers.h"

/* To describe an error, the validator quotes the text of a DebugSource. If there is none, it throws
 * past its own destructors, and so loses both the error and its memory. An empty text is as valid.
 *
 * This gives a copy in which each DebugSource has a text, or no words if none lacks one. The copy
 * has one more instruction, ahead of all that can be in a function. Any words are safe to pass. */
Words with_source_texts(Arena *arena, const uint32_t *words, size_t count);

#endif
