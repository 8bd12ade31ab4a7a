/* Replacing a global variable with one variable for each of its parts.
 *
 * A variable's type is a tree. Rules say which of its nodes divide, and the nodes below those are
 * the leaves that become variables. Leading array levels may be exempt: they are merged into one,
 * row-major, and every leaf becomes an array of that length. This serves per-vertex inputs,
 * unbounded arrays of structs and, when nothing divides, arrays of several dimensions. */
#ifndef SPVMEND_INTERFACE_SPLIT_H
#define SPVMEND_INTERFACE_SPLIT_H

#include "interface/common.h"

typedef struct {
    bool (*divides)(const Module *m, Id type);
    /* The bindings or locations that a type takes, or 0 for the sum of what its parts take. */
    uint32_t (*slots)(const Module *m, Id type);
} SplitRules;

typedef struct Split Split;

typedef struct Part {
    Split *split;
    struct Part *parent;
    uint32_t index;  /* within the parent */
    uint32_t number; /* from 1, among all parts */
    Id type;
    uint64_t first_slot;
    const char *suffix; /* such as "[2].image" */
    Id variable;        /* of a leaf, once it is needed */
} Part;

struct Split {
    Inst *variable;
    uint32_t outer_depth; /* the exempt array levels */
    Part *root;           /* what they hold */
    SpvStorageClass leaf_storage;
    bool makes_unused_leaves;
    /* If set, leaves that hold no resource are found in this variable instead. */
    Id remainder;
    Vec(Part *) leaves;
    Words leaf_variables;
};

/* Start one with `m` and `rules`. It lives in scratch memory. */
typedef struct {
    Module *m;
    const SplitRules *rules;
    Vec(Split *) splits;
    Vec(Part *) parts;
    /* From pair_key(struct, member) to the member's position in a remainder. */
    Map remainder_positions;
    Map split_numbers, children, slot_counts;
    uint32_t leaf_count;
} Splitter;

Split *add_split(Splitter *s, Inst *variable, uint32_t outer_depth);

/* NULL if the id is not a variable that was added. */
Split *split_of(const Splitter *s, Id id);

/* Rewrites every use and removes the variables, or fails the run at a use that needs one whole. */
void apply_splits(Splitter *s);

/* Puts each use of an element that a variable index selects from a dividing array into a switch
 * on that index, where that is possible. apply_splits starts with this. */
void make_indices_constant(Splitter *s);

/* The tree, made on demand. An index past the end is undefined behaviour, and gives the last. */
bool divides_type(const Splitter *s, Id type);
Part *child_part(Splitter *s, Part *parent, uint32_t index);
Id leaf_variable(Splitter *s, Part *leaf);
void make_all_leaves(Splitter *s, Part *part);

/* Gives each leaf of a variable that has a DebugGlobalVariable a record of its own. */
void describe_leaves(const Splitter *s);

#endif
