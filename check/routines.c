/* Decodes functions into stretches and the edges between them. */
#include "check/machine.h"

#include "support/text.h"

typedef struct {
    Program *program;
    Map stretches; /* from a label to the number, from 1, of its block's first stretch */
    Map phi_edges; /* from two labels to a place in `moves`, from 1 */
    Vec(Edge) moves;
    Map loads; /* from an id to the place of its action in `actions`, from 1 */
    Action *actions;
    uint32_t label;
    Stretch *stretch;
} Decoder;

const Routine *routine_of(const Program *program, uint32_t id)
{
    bool is_function = opcode_at(defining_words(program->listing, id)) == SpvOpFunction;
    return is_function ? program->routines.items[program->ids[id].cell] : NULL;
}

/* Debug records and other instructions that mean nothing to a run. */
static bool is_silent(const Program *program, const uint32_t *inst)
{
    const Listing *listing = program->listing;
    uint32_t op = opcode_at(inst);
    if (op != SpvOpExtInst && op != SpvOpExtInstWithForwardRefsKHR)
        return op == SpvOpLine || op == SpvOpNoLine || op == SpvOpNop || op == SpvOpAssumeTrueKHR
               || op == SpvOpLifetimeStart || op == SpvOpLifetimeStop;
    const char *set = text_at(defining_words(listing, word_at(inst, 3)), 2);
    if (starts_with(set, "NonSemantic."))
        return strcmp(set, "NonSemantic.DebugPrintf") != 0
               || program->agreement->options->strips_prints;
    return ext_set_named(set) == SET_OPENCL_DEBUG || ext_set_named(set) == SET_OLD_DEBUG;
}

static Stretch *add_stretch(Program *program, uint32_t label)
{
    Stretch *stretch = arena_new(program->arena, Stretch);
    stretch->number = program->stretches.count;
    stretch->label = label;
    stretch->last = (Action){.op = SpvOpUnreachable};
    vec_push(program->arena, program->stretches, stretch);
    return stretch;
}

static Stretch *stretch_at(const Decoder *decoder, uint32_t label)
{
    uint32_t number = label ? map_get(&decoder->stretches, label) : 0;
    if (!number)
        refuse_module(decoder->program->listing->refusal, "%%%u is not a block", label);
    return decoder->program->stretches.items[number - 1];
}

/* Everything that can be named before it is defined. Returns room for all actions. */
static uint32_t declare_all(Decoder *decoder)
{
    Program *program = decoder->program;
    const Listing *listing = program->listing;
    uint32_t count = 0;
    for (const uint32_t *inst = listing->words + listing->first_function;
         inst < listing->words + listing->count; inst += length_at(inst)) {
        const GrammarEntry *grammar = find_opcode(opcode_at(inst));
        if (is_silent(program, inst))
            continue;
        count++;
        if (opcode_at(inst) == SpvOpFunction) {
            Routine *routine = arena_new(program->arena, Routine);
            *routine = (Routine){.number = program->routines.count,
                                 .id = inst[2],
                                 .result = declared_shape(program, inst[1])};
            program->ids[inst[2]].cell = routine->number;
            vec_push(program->arena, program->routines, routine);
        } else if (opcode_at(inst) == SpvOpLabel) {
            Stretch *stretch = add_stretch(program, inst[1]);
            map_set(program->arena, &decoder->stretches, inst[1], stretch->number + 1);
            Routine *routine = vec_last(program->routines);
            routine->first = routine->first ? routine->first : stretch;
        } else if (grammar && grammar->traits & TRAIT_TYPED) {
            Term term = declare_value(program, inst);
            if (opcode_at(inst) != SpvOpFunctionParameter)
                continue;
            Routine *routine = vec_last(program->routines);
            vec_push(program->arena, routine->parameters, term);
            /* That parameters may alias means nothing once the call is inlined. */
            vec_push(program->arena, routine->marks,
                     decoration_flags(listing, term.word, WHOLE_ID) & ~CELL_ALIASED);
        }
    }
    return count;
}

static void decode_phi(Decoder *decoder, const uint32_t *inst)
{
    Program *program = decoder->program;
    Term phi = value_term_of(program, inst[2]);
    for (uint32_t i = 3; i + 1 < length_at(inst); i += 2) {
        uint64_t key = pair_key(inst[i + 1], decoder->label);
        if (!map_get(&decoder->phi_edges, key)) {
            vec_push(program->arena, decoder->moves, (Edge){0});
            map_set(program->arena, &decoder->phi_edges, key, decoder->moves.count);
        }
        Term value = value_term_of(program, inst[i]);
        if (value.shape->cells != phi.shape->cells)
            refuse_module(program->listing->refusal, "the types of phi %%%u do not fit", phi.word);
        Edge *edge = &decoder->moves.items[map_get(&decoder->phi_edges, key) - 1];
        vec_push(program->arena, edge->moves,
                 (Move){phi.cell, value.cell, phi.shape->cells,
                        decoration_flags(program->listing, phi.word, WHOLE_ID)});
    }
}

static void add_edges(Decoder *decoder, const uint32_t *inst)
{
    Stretch *stretch = decoder->stretch;
    uint32_t op = opcode_at(inst), first = op == SpvOpBranch ? 1 : 2, step = 1;
    stretch->edge_count = op == SpvOpBranch ? 1 : 2;
    if (op == SpvOpSwitch) {
        step = stretch->last.terms[0].shape->width == 64 ? 3 : 2;
        stretch->edge_count = length_at(inst) < 3 ? 1 : 1 + (length_at(inst) - 3) / step;
    }
    stretch->edges = arena_array(decoder->program->arena, Edge, stretch->edge_count);
    for (uint32_t i = 0; i < stretch->edge_count; i++) {
        uint32_t at = first + i * step;
        Edge *edge = &stretch->edges[i];
        edge->target = stretch_at(decoder, word_at(inst, at));
        if (op == SpvOpSwitch && i)
            edge->value = (step == 3 ? pair_key(inst[at - 1], inst[at - 2]) : inst[at - 1])
                          & width_mask(stretch->last.terms[0].shape->width);
    }
}

static void open_stretch(Decoder *decoder, Stretch *stretch)
{
    decoder->stretch = stretch;
    stretch->actions = decoder->actions + decoder->program->action_count;
}

/* A byte buffer gives integers. Small ones would all be denormal floats. */
static void note_float_cast(Decoder *decoder, uint32_t id, uint32_t depth)
{
    const uint32_t *inst = defining_words(decoder->program->listing, id);
    uint32_t load = id ? map_get(&decoder->loads, id) : 0;
    if (load)
        decoder->actions[load - 1].yields_floats = true;
    for (uint32_t i = 3;
         !depth && opcode_at(inst) == SpvOpCompositeConstruct && i < length_at(inst); i++)
        note_float_cast(decoder, inst[i], 1);
}

static void add_action(Decoder *decoder, const uint32_t *inst, Action action)
{
    Program *program = decoder->program;
    decoder->actions[program->action_count++] = action;
    decoder->stretch->action_count++;
    if (opcode_at(inst) == SpvOpLoad && action.shape->leaf->sort == SORT_INT && program->is_first)
        map_set(program->arena, &decoder->loads, inst[2], program->action_count);
    if (opcode_at(inst) == SpvOpBitcast && action.shape->leaf->sort == SORT_FLOAT)
        note_float_cast(decoder, action.terms[0].word, 0);
}

static bool copies_a_pointee(const Listing *listing, const Routine *callee)
{
    for (uint32_t i = 0; i < callee->parameters.count; i++)
        for (const Annotation *a =
                 annotations_of(listing, callee->parameters.items[i].word, WHOLE_ID);
             a; a = a->next)
            if (a->kind == SpvDecorationFuncParamAttr && a->count
                && *a->values == SpvFunctionParameterAttributeByVal)
                return true;
    return false;
}

static void decode_call(Decoder *decoder, const uint32_t *inst, Action action)
{
    Program *program = decoder->program;
    const Routine *callee = routine_of(program, word_at(inst, 3));
    if (!callee || !callee->first || callee->parameters.count + 1 != action.term_count
        || copies_a_pointee(program->listing, callee)) {
        action.run = run_unsupported;
        add_action(decoder, inst, action);
        return;
    }
    Stretch *call = decoder->stretch;
    call->last = action;
    call->callee = callee;
    call->merge = add_stretch(program, decoder->label);
    open_stretch(decoder, vec_last(program->stretches));
}

static void decode_code(Decoder *decoder, const uint32_t *inst)
{
    uint32_t op = opcode_at(inst);
    const GrammarEntry *grammar = find_opcode(op);
    uint32_t traits = grammar ? grammar->traits : 0;
    Action action = decode_action(decoder->program, inst, op,
                                  1 + !!(traits & TRAIT_RESULT) + !!(traits & TRAIT_TYPED));
    switch (op) {
    case SpvOpFunctionCall:
        decode_call(decoder, inst, action);
        return;
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
        decoder->stretch->last = action;
        add_edges(decoder, inst);
        break;
    case SpvOpReturn:
    case SpvOpReturnValue:
    case SpvOpUnreachable:
        decoder->stretch->last = action;
        break;
    case SpvOpKill:
    case SpvOpTerminateInvocation:
    case SpvOpIgnoreIntersectionKHR:
    case SpvOpTerminateRayKHR:
    case SpvOpEmitMeshTasksEXT:
        add_action(decoder, inst, action);
        decoder->stretch->last = (Action){.op = SpvOpKill, .at = action.at};
        break;
    default:
        add_action(decoder, inst, action);
        return;
    }
    decoder->stretch = NULL;
}

static void decode_in_function(Decoder *decoder, const uint32_t *inst)
{
    uint32_t op = opcode_at(inst);
    if (op == SpvOpLabel) {
        decoder->label = inst[1];
        open_stretch(decoder, stretch_at(decoder, inst[1]));
    } else if (op == SpvOpFunctionEnd) {
        decoder->stretch = NULL;
    } else if (!decoder->stretch || is_silent(decoder->program, inst)) {
        return;
    } else if (op == SpvOpPhi) {
        decode_phi(decoder, inst);
    } else if (op == SpvOpSelectionMerge || op == SpvOpLoopMerge) {
        decoder->stretch->merge = stretch_at(decoder, word_at(inst, 1));
        if (op == SpvOpLoopMerge)
            decoder->stretch->continuation = stretch_at(decoder, word_at(inst, 2));
    } else if (op == SpvOpVariable || op == SpvOpUntypedVariableKHR) {
        add_action(decoder, inst, decode_variable_start(decoder->program, inst, true));
    } else {
        decode_code(decoder, inst);
    }
}

static void attach_phis(Decoder *decoder)
{
    Program *program = decoder->program;
    for (uint32_t i = 0; i < program->stretches.count; i++) {
        const Stretch *stretch = program->stretches.items[i];
        for (uint32_t n = 0; n < stretch->edge_count; n++) {
            Edge *edge = &stretch->edges[n];
            uint32_t at =
                map_get(&decoder->phi_edges, pair_key(stretch->label, edge->target->label));
            if (!at)
                continue;
            edge->moves = decoder->moves.items[at - 1].moves;
            uint64_t moved = 0;
            for (uint32_t m = 0; m < edge->moves.count; m++)
                moved += edge->moves.items[m].count;
            if (moved > program->cells.count)
                refuse_module(program->listing->refusal, "a phi names one block many times");
            program->most_moved =
                moved > program->most_moved ? (uint32_t)moved : program->most_moved;
        }
    }
}

/* The edge that a branch on a constant never takes, or NULL. */
static const Edge *dead_edge(const Program *program, const Stretch *stretch)
{
    if (stretch->last.op != SpvOpBranchConditional)
        return NULL;
    uint32_t op = opcode_at(defining_words(program->listing, stretch->last.terms[0].word));
    return op == SpvOpConstantTrue    ? &stretch->edges[1]
           : op == SpvOpConstantFalse ? stretch->edges
                                      : NULL;
}

static void count_blocks(Decoder *decoder)
{
    Program *program = decoder->program;
    bool *is_seen = arena_array(program->arena, bool, program->stretches.count);
    Vec(const Stretch *) pending = {0};
    for (uint32_t i = 0; i < program->listing->entries.count; i++) {
        const Entry *entry = &program->listing->entries.items[i];
        vec_push(program->arena, pending, routine_of(program, entry->function)->first);
        if (!vec_last(pending))
            refuse_module(program->listing->refusal, "'%s' has no code", entry->name);
    }
    while (pending.count) {
        const Stretch *stretch = vec_pop(pending);
        if (is_seen[stretch->number])
            continue;
        is_seen[stretch->number] = true;
        program->stretches.items[stretch->number]->is_counted =
            stretch == stretch_at(decoder, stretch->label) && stretch->last.op != SpvOpUnreachable;
        for (uint32_t i = 0; i < stretch->edge_count; i++)
            if (&stretch->edges[i] != dead_edge(program, stretch))
                vec_push(program->arena, pending, stretch->edges[i].target);
        if (stretch->callee) {
            vec_push(program->arena, pending, stretch->callee->first);
            vec_push(program->arena, pending, stretch->merge);
        }
    }
}

void decode_routines(Program *program)
{
    const Listing *listing = program->listing;
    Decoder decoder = {.program = program};
    vec_reserve(program->arena, decoder.moves, 1);
    decoder.actions = arena_take(program->arena, declare_all(&decoder) * sizeof(Action));
    for (const uint32_t *inst = listing->words + listing->first_function;
         inst < listing->words + listing->count; inst += length_at(inst))
        decode_in_function(&decoder, inst);
    attach_phis(&decoder);
    count_blocks(&decoder);
}
