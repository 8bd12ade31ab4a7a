#include "tools/source_text.h"

#include "spirv/grammar.h"
#include "support/limits.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

enum { WORDS_WITHOUT_TEXT = 6 };

static uint32_t length_of(const uint32_t *inst)
{
    return *inst >> SpvWordCountShift;
}

static bool has_opcode(const uint32_t *inst, SpvOp opcode)
{
    return (*inst & SpvOpCodeMask) == (uint32_t)opcode;
}

static bool imports_debug_info(const uint32_t *inst)
{
    static const char name[] = "NonSemantic.Shader.DebugInfo.";
    return has_opcode(inst, SpvOpExtInstImport) && length_of(inst) * 4 > 8 + sizeof name
           && memcmp(inst + 2, name, sizeof name - 1) == 0;
}

static bool lacks_text(const uint32_t *inst, const Map *sets)
{
    return has_opcode(inst, SpvOpExtInst) && length_of(inst) == WORDS_WITHOUT_TEXT && inst[3]
           && inst[4] == NonSemanticShaderDebugInfo100DebugSource && map_get(sets, inst[3]);
}

/* Most modules import no debug set, and are left after a few instructions. */
static Words find_textless(Arena *arena, const uint32_t *words, size_t count, uint32_t *string_at)
{
    Words found = {0};
    Map sets = {0};
    for (uint32_t at = HEADER_WORDS; at < count; at += length_of(words + at)) {
        const uint32_t *inst = words + at;
        if (!length_of(inst) || length_of(inst) > count - at || has_opcode(inst, SpvOpFunction)
            || (has_opcode(inst, SpvOpMemoryModel) && !sets.count))
            break;
        if (imports_debug_info(inst) && inst[1])
            map_set(arena, &sets, inst[1], true);
        else if (has_opcode(inst, SpvOpString) && !*string_at)
            *string_at = at;
        else if (*string_at && lacks_text(inst, &sets))
            vec_push(arena, found, at);
    }
    return found;
}

Words with_source_texts(Arena *arena, const uint32_t *words, size_t count)
{
    uint32_t done = 0;
    Words copy = {0}, textless = find_textless(arena, words, count, &done);
    if (!textless.count || words[HEADER_BOUND] >= LIMIT_ID_BOUND)
        return copy;
    uint32_t empty[] = {3 << SpvWordCountShift | SpvOpString, words[HEADER_BOUND], 0};
    vec_reserve(arena, copy, (uint32_t)count + COUNT_OF(empty) + textless.count);
    append_words(arena, &copy, words, done);
    append_words(arena, &copy, empty, COUNT_OF(empty));
    copy.items[HEADER_BOUND]++;
    for (uint32_t i = 0; i < textless.count; i++) {
        uint32_t end = textless.items[i] + WORDS_WITHOUT_TEXT;
        append_words(arena, &copy, words + done, end - done);
        copy.items[copy.count - WORDS_WITHOUT_TEXT] += 1 << SpvWordCountShift;
        vec_push(arena, copy, words[HEADER_BOUND]);
        done = end;
    }
    append_words(arena, &copy, words + done, (uint32_t)count - done);
    return copy;
}
