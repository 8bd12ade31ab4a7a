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

/* The parts of that search that have files of their own. */
void require_capability(Module *m, Requirements *needs, SpvCapability capability);
void require_for_small_types(Module *m, Requirements *needs);
void require_for_pointers(Module *m, Requirements *needs);

/* Whether the module makes use of a variable-pointers capability that it declares. */
bool has_variable_pointers(Module *m);

#endif
