/* Combines each texture and sampler that the source marks with [[vk::combinedImageSampler]]. The
 * marks reach us as names, and the two of a pair share a binding.
 *
 *     %c = OpSampledImage %type %texture %sampler   =>   %c = OpLoad %type %both */
#include "interface/common.h"

#include <stdlib.h>

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool is_listed(const Module *m, const char **sorted_names, const Inst *variable)
{
    const char *name = name_of(m, variable->id);
    if (name && strrchr(name, ':'))
        name = strrchr(name, ':') + 1;
    return name
           && bsearch(&name, sorted_names, m->settings.source.combined_count, sizeof name,
                      compare_names);
}

void combine_marked_samplers(Module *m)
{
    const SourceFacts *source = &m->settings.source;
    if (!source->combined_count)
        return;
    const char **names =
        arena_copy(&m->scratch, source->combined_names, source->combined_count * sizeof *names);
    qsort(names, source->combined_count, sizeof *names, compare_names);

    Vec(char) bindings = {0};
    BoundVariables bound = find_bound_variables(m);
    for (uint32_t i = 0; i < bound.count; i++) {
        const BoundVariable *image = &bound.items[i];
        if (op_of(m, target_type(m, image->variable->id)) != SpvOpTypeImage
            || !is_listed(m, names, image->variable))
            continue;
        for (const char *pair = arena_format(&m->scratch, "%u:%u ", image->set, image->binding);
             *pair; pair++)
            vec_push(&m->scratch, bindings, *pair);
    }
    vec_push(&m->scratch, bindings, '\0');
    convert_to_sampled_image(m, bindings.items);
}
