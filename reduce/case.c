#include "case.h"

Case copy_case(Arena *arena, const Case *original)
{
    Case copy = {.module_count = original->module_count,
                 .command.shell_text = original->command.shell_text};
    for (uint32_t i = 0; i < copy.module_count; i++)
        append_words(arena, &copy.modules[i], original->modules[i].items,
                     original->modules[i].count);
    for (uint32_t i = 0; i < original->command.words.count; i++)
        vec_push(arena, copy.command.words, original->command.words.items[i]);
    return copy;
}

uint32_t words_in_case(const Case *subject)
{
    uint32_t words = 0;
    for (uint32_t i = 0; i < subject->module_count; i++)
        words += subject->modules[i].count;
    return words;
}

Key key_of_case(const Case *subject)
{
    Key key = 1;
    for (uint32_t i = 0; i < subject->module_count; i++)
        key = extend_key(key, key_of_words(subject->modules[i].items, subject->modules[i].count));
    for (uint32_t i = 0; i < subject->command.words.count; i++)
        key = extend_key(key, key_of_text(subject->command.words.items[i]));
    return key;
}
