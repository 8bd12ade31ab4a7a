/* What a module's contents ask of its capabilities and extensions. */
#ifndef SPVMEND_REQUIREMENTS_H
#define SPVMEND_REQUIREMENTS_H

#include "pass.h"

typedef struct {
    /* The opcodes and enumerants in use that something enables, each once. Any one of an entry's
     * capabilities will do, and any one of its extensions. */
    Vec(const GrammarEntry *) entries;
    /* Capabilities that rules outside the grammar demand, each once. */
    Words capabilities;
    /* The module holds something whose needs we cannot know. */
    bool unknown;
} Requirements;

/* In scratch memory. Only the capabilities that trimming may remove are covered in full. */
Requirements find_requirements(Module *m);

#endif
