#include "ir/debug_info.h"

#include "ir/constants.h"
#include "ir/edit.h"
#include "ir/types.h"

uint32_t number_at(const Module *m, const Inst *record, uint32_t i)
{
    uint32_t number = 0;
    if (!is_id_arg(record, i))
        return record->args[i];
    return constant_index(m, arg(m, record, i), &number) ? number : 0;
}

uint32_t number_operand(Module *m, Id set, uint32_t number)
{
    return imported_set(m, set) == SET_SHADER_DEBUG ? uint_constant(m, number) : number;
}

Id debug_info_none(Module *m)
{
    return intern_global(m, SpvOpExtInst, void_type(m), WORDS(m->debug_set, DEBUG_INFO_NONE), 0);
}
