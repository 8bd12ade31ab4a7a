/* What failed candidates teach about the parts of a module, whichever edit comes to them next.
 *
 * A failure is remembered by the instructions that the candidate took away, together with their
 * users. It holds until one of those changes: a value that was needed as a branch's condition is
 * worth another try once the branch has gone, and not before. */
#ifndef SPVMEND_REDUCE_LESSONS_H
#define SPVMEND_REDUCE_LESSONS_H

#include "edits/keys.h"

/* An instruction of the best module. */
typedef struct {
    Key words;    /* all of it */
    Key identity; /* its id, or else its opcode and first id: what survives a changed operand */
    Key users;
    bool is_code; /* it lies in a function */
} Part;

typedef struct {
    Vec(Part) parts;
    Map counts; /* of each identity */
    Map users;  /* by identity, a hash of who uses it */
} Survey;

Survey survey_module(Arena *arena, Words module);

/* How a candidate differs from the best module. */
typedef struct {
    Keys lost;      /* the identities of which it has fewer */
    Map left;       /* how many it has of each */
    Key setting;    /* equal for two candidates that make the same change among the same users */
    uint32_t users; /* a hash of who uses the lost code */
} Change;

Change find_change(Arena *arena, const Survey *best, Words candidate);

/* Instructions of which the fault needs at least one. */
typedef struct {
    Keys identities;
    uint32_t users;
} Need;

typedef Vec(Need) Needs;

/* For a failed candidate that only deleted. */
void note_need(Arena *arena, Needs *needs, const Change *change);
bool loses_need(const Needs *needs, const Change *change);

/* Forgets the needs whose instructions or users have changed. */
void review_needs(Needs *needs, const Survey *best);

#endif
