/* The module's capabilities and extensions. Passes ask about them for each instruction, so each
 * list has an index. */
#include "ir/ir.h"

enum { DECLARED = 1, IMPLIED = 2 };

static uint64_t capability_key(uint32_t capability)
{
    return pair_key(1, capability);
}

bool declares_capability(const Module *m, SpvCapability capability)
{
    return map_get(&m->capability_index, capability_key(capability)) & DECLARED;
}

bool has_capability(const Module *m, SpvCapability capability)
{
    return map_get(&m->capability_index, capability_key(capability));
}

static void index_capability(Module *m, uint32_t capability, uint32_t how)
{
    const GrammarEntry *entry = find_enumerant(KIND_Capability, capability);
    map_add_bits(&m->arena, &m->capability_index, capability_key(capability), how);
    for (uint32_t i = 0; entry && i < entry->capability_count; i++)
        index_capability(m, grammar_lists[entry->capabilities + i], IMPLIED);
}

void append_capability(Module *m, SpvCapability capability)
{
    if (!declares_capability(m, capability))
        index_capability(m, capability, DECLARED);
    vec_push(&m->arena, m->capabilities, capability);
}

void add_capability(Module *m, SpvCapability capability)
{
    if (!declares_capability(m, capability))
        append_capability(m, capability);
}

/* Empties the list, and returns its length. The items stay, to be added again from the first on. */
static uint32_t restart_capabilities(Module *m)
{
    uint32_t count = m->capabilities.count;
    m->capabilities.count = 0;
    map_clear(&m->capability_index);
    return count;
}

void remove_capability(Module *m, SpvCapability capability)
{
    if (!declares_capability(m, capability))
        return;
    for (uint32_t i = 0, count = restart_capabilities(m); i < count; i++)
        if (m->capabilities.items[i] != (uint32_t)capability)
            append_capability(m, m->capabilities.items[i]);
}

/* The key that the index has for the name, or would give it. Names with one hash take successive
 * keys, and the value is the name's position + 1. */
static uint64_t extension_key(const Module *m, const char *name)
{
    uint32_t hash = 0;
    for (const char *letter = name; *letter; letter++)
        hash = hash_word(hash, (unsigned char)*letter);
    for (uint64_t key = pair_key(hash, 1);; key++) {
        uint32_t number = map_get(&m->extension_index, key);
        if (!number || strcmp(m->extensions.items[number - 1], name) == 0)
            return key;
    }
}

bool has_extension(const Module *m, const char *name)
{
    return map_get(&m->extension_index, extension_key(m, name));
}

void append_extension(Module *m, const char *name)
{
    vec_push(&m->arena, m->extensions, name);
    map_set(&m->arena, &m->extension_index, extension_key(m, name), m->extensions.count);
}

void add_extension(Module *m, const char *name)
{
    if (!has_extension(m, name))
        append_extension(m, name);
}

static uint32_t restart_extensions(Module *m)
{
    uint32_t count = m->extensions.count;
    m->extensions.count = 0;
    map_clear(&m->extension_index);
    return count;
}

void remove_extension(Module *m, const char *name)
{
    if (!has_extension(m, name))
        return;
    for (uint32_t i = 0, count = restart_extensions(m); i < count; i++)
        if (strcmp(m->extensions.items[i], name) != 0)
            append_extension(m, m->extensions.items[i]);
}

void remove_repeated_declarations(Module *m)
{
    for (uint32_t i = 0, count = restart_capabilities(m); i < count; i++)
        add_capability(m, m->capabilities.items[i]);
    for (uint32_t i = 0, count = restart_extensions(m); i < count; i++)
        add_extension(m, m->extensions.items[i]);
}
