/* Removing struct members. Liveness is a property of the type, whichever object has it. */
#ifndef SPVMEND_INTERFACE_MEMBERS_H
#define SPVMEND_INTERFACE_MEMBERS_H

#include "interface/common.h"

typedef struct {
    Module *m;
    InstVec structs;
    Map first_member; /* from a struct to its place in `positions`, plus one */
    /* For each member: 0 if it is live, else REMOVED_MEMBER. Removal fills in the new ones. */
    Words positions;
} Members;

/* NULL for a type that is no struct, or keeps all its members. */
static inline uint32_t *positions_of(const Members *members, Id type)
{
    uint32_t first = type ? map_get(&members->first_member, type) : 0;
    return first ? &members->positions.items[first - 1] : NULL;
}

/* Steps through the indices of an access chain, extract or insert, and stops at each struct. */
typedef struct {
    const Inst *inst;
    uint32_t at; /* the operand that selects the member */
    Id type, next_type;
    uint32_t member;
} MemberWalk;

MemberWalk start_member_walk(const Module *m, const Inst *inst);
bool next_member(const Module *m, MemberWalk *walk);

/* A pointer to a removed member may only be stored to or indexed further. Those uses go too. */
void remove_members(Members *members);

#endif
