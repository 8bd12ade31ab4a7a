/* Variables that agree in type, binding, qualifiers and name are one resource. As one variable
 * they are one source, so that choosing between them needs no switch.
 *
 *     %a = OpVariable %Images   ; binding 0:0   =>   %a = OpVariable %Images
 *     %b = OpVariable %Images   ; binding 0:0        and %a stands for %b */
#include "legalize/legalize.h"

void merge_repeated_bindings(Module *m)
{
    Map firsts = {0};
    for_each_in(m->globals, inst) {
        if (inst->op != SpvOpVariable || !has_decoration(m, inst->id, SpvDecorationBinding)
            || !is_array_type(m, pointee_type(m, inst->type)) || is_pinned(m, inst->id))
            continue;
        uint64_t key = pair_key(inst->type, decorations(m, inst->id));
        Id first = map_get(&firsts, key);
        const char *name = name_of(m, inst->id), *first_name = name_of(m, first);
        if (first && strcmp(name ? name : "", first_name ? first_name : "") == 0)
            replace_inst(m, inst, first);
        else
            map_set(&m->scratch, &firsts, key, inst->id);
    }
}
