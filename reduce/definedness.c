#include "definedness.h"

#include "edits/keys.h"
#include "hazards.h"

Definedness study_definedness(Arena *lasting, Words input)
{
    /* DXC's heaps are known by names that the candidates lose. */
    Definedness study = {.options.names = input, .hazards = count_hazards(lasting, input)};
    study.behaviour = check_behaviour(lasting, &study.options, input);
    return study;
}

bool is_as_defined(Arena *lasting, Arena *scratch, Definedness *input, Words candidate)
{
    Key key = key_of_words(candidate.items, candidate.count);
    if (!map_get(&input->answers, key)) {
        ArenaMark mark = arena_mark(scratch);
        bool is_defined =
            count_hazards(scratch, candidate) <= input->hazards
            && (input->behaviour.obstacle
                || check_behaves_as_well(scratch, &input->options, &input->behaviour, candidate));
        arena_rewind(scratch, mark);
        map_set(lasting, &input->answers, key, 1 + is_defined);
    }
    return map_get(&input->answers, key) == 2;
}
