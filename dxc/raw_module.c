/* The two things that the command needs from DXC's module before the library reads it. Words that
 * make no module are left for the library to refuse. */
#include "dxc/command.h"

#include "spirv/grammar.h"

enum { LONGEST_INSTRUCTION = 0xffff };

/* One instruction. Past the last, or at one that does not fit, `count` is 0. */
typedef struct {
    const uint32_t *words;
    uint32_t op, count;
    size_t left; /* in the module, from this instruction on */
} Cursor;

static Cursor cursor_at(const uint32_t *words, size_t left)
{
    uint32_t count = left ? words[0] >> SpvWordCountShift : 0;
    return (Cursor){words, left ? words[0] & SpvOpCodeMask : 0, count <= left ? count : 0, left};
}

static Cursor first_instruction(Bytes module)
{
    const uint32_t *words = (const void *)module.bytes;
    size_t count = module.size / sizeof *words;
    bool is_module = count >= HEADER_WORDS && words[0] == SpvMagicNumber;
    return is_module ? cursor_at(words + HEADER_WORDS, count - HEADER_WORDS) : cursor_at(words, 0);
}

static Cursor next_instruction(Cursor at)
{
    return cursor_at(at.words + at.count, at.left - at.count);
}

bool shares_sampler_binding(Arena *arena, Bytes module)
{
    enum { HAS_SAMPLER = 1, HAS_IMAGE = 2 };
    /* The first three are by id. A binding is kept plus one, so that 0 is none. */
    Map sets = {0}, bindings = {0}, kinds = {0}, kinds_at_binding = {0};
    for (Cursor at = first_instruction(module); at.count > 1; at = next_instruction(at)) {
        const uint32_t *words = at.words;
        uint64_t first = pair_key(1, words[1]);
        if (at.op == SpvOpTypeSampler || at.op == SpvOpTypeImage)
            map_set(arena, &kinds, first, at.op == SpvOpTypeSampler ? HAS_SAMPLER : HAS_IMAGE);
        if (at.count < 4)
            continue;
        if (at.op == SpvOpDecorate && words[2] == SpvDecorationDescriptorSet)
            map_set(arena, &sets, first, words[3]);
        if (at.op == SpvOpDecorate && words[2] == SpvDecorationBinding)
            map_set(arena, &bindings, first, words[3] + 1);
        if (at.op == SpvOpTypePointer)
            map_set(arena, &kinds, first, map_get(&kinds, pair_key(1, words[3])));
        uint64_t variable = pair_key(1, words[2]);
        if (at.op != SpvOpVariable || !map_get(&bindings, variable))
            continue;
        uint64_t place = pair_key(map_get(&sets, variable), map_get(&bindings, variable));
        uint32_t found = map_get(&kinds_at_binding, place) | map_get(&kinds, first);
        if (found == (HAS_SAMPLER | HAS_IMAGE))
            return true;
        map_set(arena, &kinds_at_binding, place, found);
    }
    return false;
}

/* Appends the instruction, whose last operand is a string that starts at word `start`. */
static void append_replacing(Arena *arena, Words *output, Cursor at, uint32_t start,
                             const char *old_text, const char *new_text)
{
    const char *text =
        arena_text(arena, (const char *)(at.words + start), (at.count - start) * sizeof *at.words);
    const char *found = strstr(text, old_text);
    if (!found) {
        append_words(arena, output, at.words, at.count);
        return;
    }
    text = arena_format(arena, "%.*s%s%s", (int)(found - text), text, new_text,
                        found + strlen(old_text));
    size_t length = strlen(text), room = (LONGEST_INSTRUCTION - start) * sizeof(uint32_t) - 1;
    length = length < room ? length : room;
    uint32_t count = start + (uint32_t)(length / sizeof(uint32_t)) + 1;
    uint32_t *words = arena_array(arena, uint32_t, count);
    memcpy(words, at.words, start * sizeof *words);
    memcpy(words + start, text, length);
    words[0] = count << SpvWordCountShift | at.op;
    append_words(arena, output, words, count);
}

Bytes replace_recorded_text(Arena *arena, Bytes module, const char *old_text, const char *new_text)
{
    Cursor at = first_instruction(module);
    if (!at.count || module.size % sizeof(uint32_t))
        return module;
    Words output = {0};
    append_words(arena, &output, at.words - HEADER_WORDS, HEADER_WORDS);
    for (; at.count && at.op != SpvOpFunction; at = next_instruction(at)) {
        uint32_t start = at.op == SpvOpModuleProcessed ? 1 : at.op == SpvOpString ? 2 : 0;
        if (start && start < at.count)
            append_replacing(arena, &output, at, start, old_text, new_text);
        else
            append_words(arena, &output, at.words, at.count);
    }
    append_words(arena, &output, at.words, (uint32_t)at.left);
    return (Bytes){(const char *)output.items, output.count * sizeof *output.items};
}
