/* Struct types that take over from others, with the names and decorations of their members. */
#ifndef SPVMEND_STRUCTS_H
#define SPVMEND_STRUCTS_H

#include "ir/ir.h"

#define REMOVED_MEMBER UINT32_MAX

/* Gives struct `to`, which may be `from`, the names and decorations of `from`. Member i becomes
 * member `positions[i]`, unless that is REMOVED_MEMBER or i is past the count. */
void carry_members(Module *m, Id from, Id to, const uint32_t *positions, uint32_t count);

/* A new struct that is like the first `count` members of `type`. */
Inst *copy_struct(Module *m, Id type, uint32_t count);

/* For the block of a buffer that becomes Aliased, with the structs in it. `done` starts empty and
 * keeps a type from being visited again. */
void remove_restrict_from_members(Module *m, Id type, Map *done);

/* Takes the removed members out of a struct type, or out of what lists the members of a value. */
void drop_member_operands(Module *m, Inst *inst, const uint32_t *positions);

/* Makes operand `at`, a literal index or a constant one, select `member`. */
void set_index(Module *m, Inst *inst, uint32_t at, uint32_t member);

#endif
