/* Creating, changing and removing instructions. ir/cfg_edit.h does the same for blocks. */
#ifndef SPVMEND_EDIT_H
#define SPVMEND_EDIT_H

#include "ir/roles.h"
#include "ir/side_table.h"

/* Expands to the two arguments `words, count`. */
#define WORDS(...)                                                                                 \
    (const uint32_t[]){__VA_ARGS__}, (uint32_t)(sizeof((uint32_t[]){__VA_ARGS__}) / 4)

/* In no list yet. It gets a fresh id if its opcode has a result. */
Inst *new_inst(Module *m, uint32_t op, Id type, const uint32_t *args, uint32_t count);

/* With no id, and operands that are not yet classified. */
Inst *allocate_inst(Module *m, uint32_t op, Id type, const uint32_t *args, uint32_t count);

/* A copy with a fresh id, and the location and decorations of the original. */
Inst *clone_inst(Module *m, const Inst *inst);

/* Makes `inst` the definition of `id`. */
static inline void define_id(Module *m, Inst *inst, Id id)
{
    inst->id = id;
    m->ids[id].def = inst;
    m->ids[id].type = inst->type;
    m->ops[id] = inst->op;
}

/* Leaves the id without a definition. It keeps its type, names and decorations. */
static inline void undefine_id(Module *m, Id id)
{
    m->ids[id].def = NULL;
    m->ops[id] = SpvOpNop;
}

/* Keeps id, type, place and decorations. `args` may point into the instruction. */
void rewrite_inst(Module *m, Inst *inst, uint32_t op, const uint32_t *args, uint32_t count);
void append_args(Module *m, Inst *inst, const uint32_t *args, uint32_t count);
void remove_args(Module *m, Inst *inst, uint32_t at, uint32_t count);

/* The part of any edit of a terminator that makes analyze_cfg look again. */
static inline void forget_control_flow(const Inst *branch)
{
    if (branch->block->function)
        branch->block->function->cfg_is_current = false;
}

/* Replaces an id by an id, or a literal by one that brings the same operands after it. To make an
 * OpExtInst another instruction of its set takes rewrite_inst. */
static inline void set_arg(Module *m, Inst *inst, uint32_t at, uint32_t word)
{
    if (!inst->next && inst->block && is_id_arg(inst, at) && op_of(m, word) == SpvOpLabel)
        forget_control_flow(inst);
    inst->writable_args[at] = word;
}

static inline void set_dont_inline(Module *m, Function *fn, bool is_set)
{
    uint32_t bit = SpvFunctionControlDontInlineMask;
    set_arg(m, &fn->header, AT_Function_FunctionControl,
            (function_control(fn) & ~bit) | (is_set ? bit : 0));
}

static inline void set_type(Module *m, Inst *inst, Id type)
{
    inst->type = m->ids[inst->id].type = type;
}

/* `before` may be NULL, for the end. */
static inline void list_insert(InstList *list, Inst *before, Inst *inst)
{
    inst->next = before;
    inst->prev = before ? before->prev : list->last;
    *(inst->prev ? &inst->prev->next : &list->first) = inst;
    *(before ? &before->prev : &list->last) = inst;
}

void list_unlink(InstList *list, Inst *inst);
void list_remove(Module *m, InstList *list, Inst *inst);
void insert_inst(Block *block, Inst *before, Inst *inst);
void move_inst(Block *block, Inst *before, Inst *inst);

/* For an instruction in a block or among the globals. Only debug records may still use it. */
void remove_inst(Module *m, Inst *inst);

/* Makes every use of `id` a use of `value`. A type also needs reintern_globals. */
static inline void forward_id(Module *m, Id id, Id value)
{
    m->forwards[id] = value;
}

void replace_inst(Module *m, Inst *inst, Id value);

/* The same, but a NonUniform instruction becomes a copy of the value if that lacks the mark,
 * which the access that it feeds would otherwise lose. */
void replace_keeping_mark(Module *m, Inst *inst, Id value);

/* Globals. intern_global returns an equal one if there is one; add_global never does. */
Id intern_global(Module *m, uint32_t op, Id type, const uint32_t *args, uint32_t count,
                 uint32_t set);
Inst *add_global(Module *m, uint32_t op, Id type, const uint32_t *args, uint32_t count);

/* Needed after changing types or constants in place, or forwarding a type: merges those that
 * have become equal, and resolves the result type of every instruction. */
void reintern_globals(Module *m);

/* The first half of that, for the reader. Returns whether it merged any. */
bool intern_all_globals(Module *m);

bool declares_type(const Inst *inst);

/* The ID_ flags that a type should have, given those of its parts. */
uint8_t type_flags(const Module *m, const Inst *type);

bool is_debug_set(ExtSet set);

Id import_set(Module *m, const char *name);
Id add_string(Module *m, const char *text);
void add_process(Module *m, const char *text);

/* Where new instructions go, and the location that they get. */
typedef struct {
    Module *m;
    Block *block;
    Inst *before;
    Location location;
} Builder;

static inline Builder builder_before(Module *m, Inst *inst)
{
    return (Builder){m, inst->block, inst, inst->location};
}

Builder builder_after(Module *m, Inst *inst);      /* and after any phis and variables */
Builder builder_at_start(Module *m, Block *block); /* after phis and variables */
Builder builder_at_end(Module *m, Block *block);   /* before the terminator, if there is one */

Inst *build(Builder *b, uint32_t op, Id type, const uint32_t *args, uint32_t count);
#define BUILD(b, op, type, ...) (build(b, op, type, WORDS(__VA_ARGS__))->id)

/* A copy of an instruction, at the builder's place and location. */
Inst *build_copy(Builder *b, const Inst *inst);

/* An OpCopyObject that is decorated NonUniform. */
Id build_marked_copy(Builder *b, Id value);

/* Gives a scalar condition the shape that the module's version wants. */
Id build_select(Builder *b, Id condition, Id if_true, Id if_false);

Id build_load(Builder *b, Id pointer);
void build_store(Builder *b, Id pointer, Id value);

/* Derives the result type. With no indices it returns `base`. */
Id build_chain(Builder *b, Id base, const Id *indices, uint32_t count);

/* Arithmetic on the indices of access chains, in 32 bits. Chains take an index as signed, whatever
 * its type says. The last is `outer * length + inner`. */
Id build_word_index(Builder *b, Id index);
Id build_index_sum(Builder *b, Id index, Id addend);
Id build_flat_index(Builder *b, Id outer, Id length, Id inner);

/* A GLSL.std.450 instruction. The first word is its number. */
Id build_glsl(Builder *b, Id type, const uint32_t *words, uint32_t count);
#define BUILD_GLSL(b, type, ...) build_glsl(b, type, WORDS(__VA_ARGS__))

/* Looks through constants and OpCompositeConstruct. */
Id build_extract(Builder *b, Id composite, uint32_t index);

/* A copy of `value` in a type that matches logically, part by part before SPIR-V 1.4. */
Id build_logical_copy(Builder *b, Id type, Id value);

Inst *add_local_variable(Module *m, Function *fn, Id pointee);
Inst *add_phi(Module *m, Block *block, Id type); /* with no entries */

#endif
