#include "difference.h"

#include "spvmend.h"
#include "support/text.h"

typedef struct {
    Arena *arena;
    Strings words, found;
} FlagSearch;

static void find_uses_of_flag(void *user, const spvmend_flag *flag)
{
    FlagSearch *search = user;
    if (!flag->value_name
        || (!strstr(flag->name, "heap") && strcmp(flag->name, "--float-math") != 0))
        return;
    const char *prefix = arena_format(search->arena, "%s=", flag->name);
    for (uint32_t i = 1; i < search->words.count; i++) {
        const char *word = search->words.items[i];
        if (strcmp(search->words.items[i - 1], flag->name) == 0)
            word = arena_format(search->arena, "%s%s", prefix, word);
        if (starts_with(word, prefix))
            vec_push(search->arena, search->found, word);
    }
}

Strings comparison_flags(Arena *arena, Command command)
{
    FlagSearch search = {.arena = arena, .words = command.words};
    spvmend_list_flags(find_uses_of_flag, &search);
    return search.found;
}

static spvmend_input input_from(Words module)
{
    return (spvmend_input){module.items, module.count * sizeof *module.items};
}

Difference find_difference(Arena *arena, Command command, Words input, Words output)
{
    Strings flags = comparison_flags(arena, command);
    /* Unless the command says otherwise, it may round as Vulkan allows any tool to. */
    const char *const leniency[] = {"--float-math=fast"};
    spvmend_context *context = spvmend_create(NULL);
    Difference difference = {"it is no module that can be read", NULL};
    if (spvmend_add_flags(context, leniency, COUNT_OF(leniency)) == SPVMEND_OK
        && spvmend_add_flags(context, flags.items, flags.count) == SPVMEND_OK
        && spvmend_compare(context, input_from(input), input_from(output)) == SPVMEND_OK) {
        const spvmend_comparison *result = spvmend_get_comparison(context);
        difference.summary = arena_format(arena, "%s", result->summary);
        if (result->verdict == SPVMEND_DIFFERENT)
            difference.place = arena_format(arena, "%s", result->place ? result->place : "");
    }
    spvmend_destroy(context);
    return difference;
}
