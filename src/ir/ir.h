/* The in-memory module. docs/architecture.md gives the reasons for its shape.
 *
 * There are no use lists. Replacing a value records a forwarding id, so an id operand must be
 * read through arg(), never straight from `args`. A removed instruction stays readable as an
 * OpNop that keeps its `next`, so a loop may remove the instruction that it stands on. */
#ifndef SPVMEND_IR_H
#define SPVMEND_IR_H

#include "ir/settings.h"
#include "spirv/opcodes.h"
#include "support/containers.h"
#include "support/limits.h"

typedef uint32_t Id;
typedef struct Inst Inst;
typedef struct Block Block;
typedef struct Function Function;
typedef struct Module Module;
typedef struct DecorationSet DecorationSet;
typedef struct SideTable SideTable;

typedef Vec(Inst *) InstVec;
typedef Vec(Block *) BlockVec;
typedef Vec(Function *) FunctionVec;

/* Indices into the module's lines and frames; see ir/location.h. 0 is unknown. */
typedef struct {
    uint32_t line, frame;
} Location;

enum {
    INST_GLOBAL = 1,
    /* A debug record. It keeps nothing alive, and its operands may be undefined. */
    INST_DEBUG = 2,
    /* Its operation takes only numbers, as src/spirv/opcodes.txt has it. Most of a shader does, and
     * a search for pointers, resources or structs can pass it by. */
    INST_ARITHMETIC = 4,
};

/* Which operands past the first 32 are ids. */
typedef enum { TAIL_LITERALS, TAIL_IDS, TAIL_CASES, TAIL_WIDE_CASES } OperandTail;

struct Inst {
    Inst *prev, *next;
    Block *block; /* NULL for globals, functions and parameters */
    /* The words after result type and result. Only this folder writes them. */
    union {
        const uint32_t *args;
        uint32_t *writable_args;
    };
    Id id, type;
    Location location;
    uint16_t op, count;
    uint32_t id_mask;
    uint16_t capacity;
    uint8_t tail, flags;
    uint32_t serial; /* numbers the instructions from 1 as they are made, for side tables */
};

typedef struct {
    Inst *first, *last;
} InstList;

/* What analyze_cfg() finds out about a block; see ir/cfg.h. */
typedef struct {
    Block **preds; /* each once, in structured order, unreachable ones too */
    uint32_t pred_count;
    uint32_t order; /* the position in Function.order, or NOT_ORDERED */
    Block *idom;
    uint32_t enter, leave; /* the block's span in a preorder walk of the dominator tree */
    Block *construct;      /* the header of the innermost construct, other than its own */
    Block *loop;           /* the header of the innermost loop, which may be the block itself */
    Block *merge_of, *continue_of;
    bool reachable;
    bool in_continue; /* within the continue construct of some loop */
} BlockFacts;

struct Block {
    Inst label; /* label.id names the block */
    Block *prev, *next;
    Function *function;     /* NULL once removed */
    InstList code;          /* phis first, terminator last; no merge instruction */
    Block *merge;           /* set in a header */
    Block *continue_target; /* set in a loop header */
    uint32_t control;       /* the selection or loop control mask */
    uint32_t control_count;
    const uint32_t *control_args;
    uint32_t phi_cursor; /* where the last search of one of its phis ended */
    BlockFacts cfg;
};

struct Function {
    Inst header; /* OpFunction: args are the control mask and the function type */
    Function *prev, *next;
    InstVec params;
    Block *first, *last; /* NULL in an imported function. Variables lead the first block. */
    /* It holds an instruction that we do not know, so it must not be changed or copied. */
    bool frozen;
    /* --inline has left calls to it, and legalization cannot do with those. */
    bool is_spared, must_be_inlined;
    /* Where the list of entry points had it, counted from 1. 0 if it never was one. */
    uint32_t entry_number;

    bool cfg_is_current;
    bool irreducible; /* or its constructs do not nest; optimizations leave it alone */
    uint32_t nesting;
    BlockVec order, pred_storage;
};

typedef struct {
    SpvExecutionModel model;
    Id function;
    const char *name;
    Words interface; /* the writer drops removed variables and adds missing ones */
} EntryPoint;

typedef struct MemberName {
    struct MemberName *next;
    uint32_t member;
    const char *text;
} MemberName;

typedef struct {
    const char *text;
    MemberName *members, *last_member;
} Names;

enum {
    ID_PINNED = 1,          /* an unknown instruction may refer to it */
    ID_FORWARD_POINTER = 2, /* a pointer type that may be used before its definition */
    ID_HOLDS_OPAQUE = 4,    /* a type that no phi, select or new variable may have */
    ID_HOLDS_HANDLE = 8,    /* a type that holds or points at an OP_TYPE_HANDLE */
    ID_SET_SHIFT = 4,       /* the ExtSet of an import */
};

typedef struct {
    Inst *def;
    Id type;
    uint32_t decorations;
    uint32_t names : 24;
    uint32_t flags : 8;
} IdInfo;

/* An OpLine, a DebugLine, or both. */
typedef struct {
    Id file; /* the OpString of an OpLine */
    uint32_t line, column;
    Id source; /* the DebugSource of a DebugLine */
    uint32_t first_line, last_line, first_column, last_column;
} Line;

/* A lexical scope in one inlined copy of a function. */
typedef struct {
    Id scope;      /* a debug scope, or 0 */
    Id function;   /* the function whose source holds the code; its name outlives it */
    uint32_t call; /* the CallSite that was inlined, or 0 */
} Frame;

typedef struct {
    Location location;
    Id record; /* its DebugInlinedAt, once there is one */
} CallSite;

/* Told of each step of the pipeline, for --time-report, --print-all and --validate-after-all.
 * Unless `writable`, the module is between the steps of a pass and may not be SPIR-V. `only` is the
 * function that the step worked on, or NULL for the whole module. */
typedef struct {
    void (*begin)(void *user, Module *m, const char *name);
    void (*end)(void *user, Module *m, Function *only, const char *name, bool writable);
    void *user;
    bool needs_valid_modules; /* it validates after each pass */
} Observer;

struct Module {
    Runtime *runtime;
    Settings settings;
    Observer observer;
    Arena arena;   /* lives as long as the module */
    Arena scratch; /* rewound after each pass */

    uint32_t version, generator, schema;
    Words capabilities;
    Vec(const char *) extensions;
    Map capability_index, extension_index; /* for lookups; src/ir/declarations.c keeps them */
    InstList imports;
    uint32_t addressing_model, memory_model;
    Vec(EntryPoint) entry_points;
    InstList preamble; /* other instructions that precede the entry points */
    InstList modes;
    InstList sources;   /* OpString and the OpSource family */
    InstList processes; /* OpModuleProcessed */
    InstList globals;   /* in any order: the writer puts definitions before uses */
    Function *first_function, *last_function;
    InstList trailer; /* what follows the functions */

    /* By id. What is read most often has arrays of its own, which stay in the processor's cache. */
    IdInfo *ids;
    Id *forwards;  /* what has replaced it, or 0 */
    uint16_t *ops; /* the opcode of its definition, or OpNop */
    uint32_t bound, id_capacity;
    Arena id_arena;
    uint32_t last_serial;
    Vec(SideTable *) side_tables; /* the first `scratch.leases` of them are open */

    SideTable *copies; /* of the latest Cloner; see ir/cfg_edit.h */

    Vec(Names) names;
    Vec(const DecorationSet *) decoration_sets;
    Map decoration_index, seen_decorations;
    Id *interned;
    uint32_t interned_count, interned_capacity;
    Id common_uint, common_bool;

    Vec(Line) lines;
    Vec(Frame) frames;
    Vec(CallSite) calls;
    Id debug_set; /* the import that debug scopes and records use, or 0 */

    /* Requests to the writer. Stripped names and lines stay in memory, for messages and for
     * finding heaps. */
    bool omit_names, omit_lines, compact_ids;
    const Id *output_ids; /* if set, the number that each id below the count gets, or 0 for any */
    uint32_t output_id_count;

    uint32_t blocked_by_modes; /* the Rewrite bits that execution modes forbid; see ir/meaning.h */
    bool adds_effects;         /* such a mode, or a type, may give any instruction more effects */
    bool has_unknown;          /* some ids are pinned */
    bool code_names_functions; /* other than to call them */
    uint8_t seen_ops[OP_LIMIT / 8 + 1];
    uint32_t rewrites, input_words;
    uint64_t spelled_parts;
};

#define SPIRV_VERSION(major, minor) ((uint32_t)(major) << 16 | (uint32_t)(minor) << 8)

#define for_each_function(m, fn) for (Function *fn = (m)->first_function; fn; fn = fn->next)
#define for_each_editable_function(m, fn)                                                          \
    for_each_function(m, fn)                                                                       \
        if (is_editable(fn))
#define for_each_block(fn, block) for (Block *block = (fn)->first; block; block = block->next)
#define for_each_in(list, inst) for (Inst *inst = (list).first; inst; inst = inst->next)
#define for_each_inst(block, inst) for_each_in((block)->code, inst)
/* The code of a function, of all functions, and of those that may be changed. These are nested
 * loops, so `break` does not leave them. */
#define for_each_inst_of(fn, inst)                                                                 \
    for_each_block(fn, inst##_block)                                                               \
        for_each_inst(inst##_block, inst)
#define for_each_module_inst(m, inst)                                                              \
    for_each_function(m, inst##_fn)                                                                \
        for_each_inst_of(inst##_fn, inst)
#define for_each_editable_inst(m, inst)                                                            \
    for_each_editable_function(m, inst##_fn)                                                       \
        for_each_inst_of(inst##_fn, inst)
#define for_each_phi(block, phi)                                                                   \
    for (Inst *phi = skip_removed((block)->code.first); phi && phi->op == SpvOpPhi;                \
         phi = skip_removed(phi->next))
#define for_each_id_arg(inst, i)                                                                   \
    for (uint32_t i = 0; i < (inst)->count; i++)                                                   \
        if (is_id_arg(inst, i))

/* `m` may be anywhere but must not move. Destroy it even after a failed run. */
void module_init(Module *m, Runtime *runtime, const Settings *settings);
void module_destroy(Module *m);

/* Makes the ids below `bound` exist, undefined. */
void reserve_ids(Module *m, uint32_t bound);

/* Makes room for them. */
void grow_ids(Module *m, uint32_t bound);

static inline Id new_id(Module *m)
{
    if (m->bound == m->id_capacity)
        grow_ids(m, m->bound + 1);
    Id id = m->bound++;
    m->ids[id] = (IdInfo){0};
    m->forwards[id] = 0;
    m->ops[id] = SpvOpNop;
    return id;
}

Id follow_forwarding(const Module *m, Id id);

static HOT_INLINE Id resolve(const Module *m, Id id)
{
    return m->forwards[id] ? follow_forwarding(m, id) : id;
}

/* NULL for 0 and for a removed id. The id must be resolved. */
static inline Inst *def(const Module *m, Id id)
{
    return m->ids[id].def;
}

/* OpNop for 0 and for a removed id. */
static inline uint32_t op_of(const Module *m, Id id)
{
    return m->ops[id];
}

static inline Id type_of(const Module *m, Id id)
{
    return m->ids[id].type;
}

static HOT_INLINE Id arg(const Module *m, const Inst *inst, uint32_t i)
{
    Id id = inst->args[i];
    return m->forwards[id] ? (inst->writable_args[i] = follow_forwarding(m, id)) : id;
}

static HOT_INLINE Inst *arg_def(const Module *m, const Inst *inst, uint32_t i)
{
    return def(m, arg(m, inst, i));
}

static inline Block *arg_block(const Module *m, const Inst *inst, uint32_t i)
{
    return arg_def(m, inst, i)->block;
}

static inline Function *function_of(const Module *m, Id id)
{
    return op_of(m, id) == SpvOpFunction ? (Function *)def(m, id) : NULL;
}

static HOT_INLINE bool is_id_arg(const Inst *inst, uint32_t i)
{
    if (i < 32)
        return inst->id_mask >> i & 1;
    return inst->tail == TAIL_IDS || (inst->tail == TAIL_CASES && i % 2 == 1)
           || (inst->tail == TAIL_WIDE_CASES && i % 3 == 1);
}

static inline void resolve_args(const Module *m, const Inst *inst)
{
    for_each_id_arg(inst, i)
        (void)arg(m, inst, i);
}

static inline Inst *skip_removed(Inst *inst)
{
    while (inst && inst->op == SpvOpNop)
        inst = inst->next;
    return inst;
}

/* It has a body, and passes may change it. */
static inline bool is_editable(const Function *fn)
{
    return fn->first && !fn->frozen;
}

static inline bool is_global(const Inst *inst)
{
    return inst->flags & INST_GLOBAL;
}

static inline bool is_debug(const Inst *inst)
{
    return inst->flags & INST_DEBUG;
}

static inline bool is_arithmetic(const Inst *inst)
{
    return inst->flags & INST_ARITHMETIC;
}

static inline bool is_pinned(const Module *m, Id id)
{
    return m->ids[id].flags & ID_PINNED;
}

static inline bool is_variable(const Inst *inst)
{
    return inst->op == SpvOpVariable || inst->op == SpvOpUntypedVariableKHR;
}

static inline bool is_access_chain(const Inst *inst)
{
    return inst->op == SpvOpAccessChain || inst->op == SpvOpInBoundsAccessChain;
}

static inline bool is_untyped_chain(const Inst *inst)
{
    return inst->op == SpvOpUntypedAccessChainKHR || inst->op == SpvOpUntypedInBoundsAccessChainKHR;
}

static inline bool is_extended(const Inst *inst)
{
    return inst->op == SpvOpExtInst || inst->op == SpvOpExtInstWithForwardRefsKHR;
}

static inline ExtSet imported_set(const Module *m, Id import)
{
    return (ExtSet)(m->ids[import].flags >> ID_SET_SHIFT);
}

static inline ExtSet ext_set_of(const Module *m, const Inst *inst)
{
    return is_extended(inst) ? imported_set(m, inst->args[0]) : SET_OTHER;
}

static inline bool has_held(const Module *m, uint32_t op)
{
    return m->seen_ops[op / 8] >> op % 8 & 1;
}

/* False only if the module never held the opcode, so a step can skip its search. */
static inline bool may_have(const Module *m, uint32_t op)
{
    return m->settings.no_gating || has_held(m, op);
}

/* Asked before each optional rewrite, so that a fault can be bisected. */
static inline bool allow_rewrite(Module *m)
{
    return !m->settings.limit_rewrites || m->rewrites++ < m->settings.rewrite_limit;
}

/* The literal string that starts at operand `i`, and the words that a string takes. */
static inline const char *arg_text(const Inst *inst, uint32_t i)
{
    return (const char *)&inst->args[i];
}

static inline uint32_t text_words(const char *text)
{
    return (uint32_t)(strlen(text) / 4 + 1);
}

void append_text(Arena *arena, Words *words, const char *text);

/* Names are weak, and NULL when absent. The text given must outlive the module. */
const char *name_of(const Module *m, Id id);
void set_name(Module *m, Id id, const char *text);
const char *member_name(const Module *m, Id type, uint32_t member);
void add_member_name(Module *m, Id type, uint32_t member, const char *text);
Names *names_of(const Module *m, Id id);

/* Declared by name; has_capability also counts those that a declared one implies. */
bool declares_capability(const Module *m, SpvCapability capability);
bool has_capability(const Module *m, SpvCapability capability);
void add_capability(Module *m, SpvCapability capability);
void remove_capability(Module *m, SpvCapability capability);
bool has_extension(const Module *m, const char *name);
void add_extension(Module *m, const char *name);
void remove_extension(Module *m, const char *name);

/* The reader keeps repeated capabilities and extensions, so that it changes nothing. */
void append_capability(Module *m, SpvCapability capability);
void append_extension(Module *m, const char *name);
void remove_repeated_declarations(Module *m);

/* Raises the module's version to SPIR-V 1.`minor`, if it is lower. */
void require_version(Module *m, uint32_t minor);

bool is_from_glslang(const Module *m);
bool is_entry_point(const Module *m, const Function *fn);
bool has_linkage(const Module *m, Id id);

/* Instructions in functions, without debug records. */
uint32_t function_size(const Function *fn);
uint32_t code_size(const Module *m);

#endif
