/* Decodes constants and global variables. */
#include "check/floats.h"
#include "check/interface.h"

enum { MOST_PROGRAM_CELLS = 1 << 21 };

Term value_term_of(const Program *program, uint32_t id)
{
    const GrammarEntry *grammar = find_opcode(opcode_at(defining_words(program->listing, id)));
    bool is_value = grammar->traits & TRAIT_TYPED && program->ids[id].shape;
    return is_value ? program->ids[id] : (Term){.word = id, .shape = program->shapes.items[0]};
}

/* Instructions that work on vectors may run over the end of an ill-typed operand, and so the cells
 * always have room for that after them. */
uint32_t take_cells(Program *program, uint64_t count)
{
    uint32_t first = program->cells.count;
    if (count > MOST_PROGRAM_CELLS - first)
        refuse_module(program->listing->refusal, "its values hold more than %d scalars",
                      MOST_PROGRAM_CELLS);
    program->cells.count += (uint32_t)count;
    vec_reserve(program->arena, program->cells, program->cells.count + LONGEST_VECTOR);
    uint32_t known = first ? first + LONGEST_VECTOR : 0;
    for (uint32_t i = known; i < program->cells.count + LONGEST_VECTOR; i++)
        program->cells.items[i] = (Cell){.flags = CELL_NOTHING};
    return first;
}

uint16_t decoration_flags(const Listing *listing, uint32_t id, uint32_t member)
{
    uint32_t flags = 0;
    for (const Annotation *each = annotations_of(listing, id, member); each; each = each->next)
        flags |= each->kind == SpvDecorationNonUniform    ? CELL_NONUNIFORM
                 : each->kind == SpvDecorationVolatile    ? CELL_VOLATILE
                 : each->kind == SpvDecorationCoherent    ? CELL_COHERENT
                 : each->kind == SpvDecorationAliased     ? CELL_ALIASED
                 : each->kind == SpvDecorationNonWritable ? CELL_READ_ONLY
                                                          : 0;
    return (uint16_t)flags;
}

uint64_t constant_of(const Program *program, uint32_t id)
{
    return program->cells.items[value_term_of(program, id).cell].bits;
}

static void mark_id(const Listing *listing, bool *shapes_types, uint32_t id)
{
    if (id < listing->bound)
        shapes_types[id] = true;
}

static void mark_shaping_operands(const Listing *listing, bool *shapes_types, const uint32_t *inst)
{
    uint32_t op = opcode_at(inst);
    if (op == SpvOpTypeArray || op == SpvOpTypeVectorIdEXT)
        mark_id(listing, shapes_types, word_at(inst, 3));
    if (op == SpvOpTypeArray || op == SpvOpTypeRuntimeArray)
        mark_id(listing, shapes_types,
                annotation_value(listing, inst[1], WHOLE_ID, SpvDecorationArrayStrideIdEXT, 0));
    for (uint32_t i = 0; op == SpvOpTypeStruct && i + 2 < length_at(inst); i++)
        mark_id(listing, shapes_types,
                annotation_value(listing, inst[1], i, SpvDecorationOffsetIdEXT, 0));
    if (op != SpvOpSpecConstantOp && op != SpvOpSpecConstantComposite)
        return;
    if (shapes_types[inst[2]] || is_annotated(listing, inst[2], WHOLE_ID, SpvDecorationBuiltIn))
        for (uint32_t i = op == SpvOpSpecConstantOp ? 4 : 3; i < length_at(inst); i++)
            mark_id(listing, shapes_types, inst[i]);
}

void agree_on(Agreement *agreement, const Listing *listing)
{
    Arena *arena = listing->refusal->arena;
    bool *shapes_types = arena_array(arena, bool, listing->bound);
    for (uint32_t i = 0; i < listing->entries.count; i++) {
        Words modes = listing->entries.items[i].modes;
        for (uint32_t n = 0; n < modes.count; n++) {
            const uint32_t *mode = listing->words + modes.items[n];
            for (uint32_t w = 3; opcode_at(mode) == SpvOpExecutionModeId && w < length_at(mode);
                 w++)
                mark_id(listing, shapes_types, mode[w]);
        }
    }
    for (uint32_t i = listing->globals.count; i-- > 0;) {
        const uint32_t *inst = listing->words + listing->globals.items[i];
        const GrammarEntry *grammar = find_opcode(opcode_at(inst));
        mark_shaping_operands(listing, shapes_types, inst);
        if (opcode_at(inst) == SpvOpVariable || opcode_at(inst) == SpvOpUntypedVariableKHR)
            note_named_view(agreement, listing, inst[2]);
        agreement->has_variants |= opcode_at(inst) == SpvOpConstantSizeOfEXT;
        if (!(grammar->traits & TRAIT_TYPED) || !shapes_types[inst[2]]
            || !is_annotated(listing, inst[2], WHOLE_ID, SpvDecorationSpecId))
            continue;
        uint64_t id = annotation_value(listing, inst[2], WHOLE_ID, SpvDecorationSpecId, 0);
        map_set(arena, &agreement->shaping_constants, id + 1, 1);
        agreement->has_variants = true;
    }
}

/* One input in four keeps all defaults, and the others keep some. Term 1 is the default. */
static void run_specialization(Machine *machine, const Action *action, Cell *cells)
{
    const World *world = machine->world;
    uint64_t key = mix(SpvDecorationSpecId, action->terms[0].word);
    bool is_default = seed_choice(world->seed, SpvDecorationSpecId) % 4 == 0
                      || draw_random(world, key + 1) % 4 == 0;
    uint64_t bits = is_default ? operand(action, cells, 1)->bits
                               : draw(world, key, key, action->terms[0].word, action->shape);
    cells[action->result] = plain_cell(bits, CELL_FROM_WORLD);
}

static void specialize(Program *program, Term constant)
{
    const Agreement *agreement = program->agreement;
    const Listing *listing = program->listing;
    uint32_t id = annotation_value(listing, constant.word, WHOLE_ID, SpvDecorationSpecId, WHOLE_ID);
    if (id == WHOLE_ID || agreement->options->keeps_defaults)
        return;
    if (map_get(&agreement->shaping_constants, (uint64_t)id + 1)) {
        Cell *cell = &program->cells.items[constant.cell];
        if (program->is_variant && constant.shape->sort != SORT_FLOAT)
            cell->bits = (cell->bits + 1) & width_mask(constant.shape->width);
        return;
    }
    Term *terms = arena_array(program->arena, Term, 2);
    terms[0].word = id;
    terms[1].cell = take_cells(program, 1);
    program->cells.items[terms[1].cell] = program->cells.items[constant.cell];
    vec_push(program->arena, program->prologue,
             (Action){.run = run_specialization,
                      .shape = constant.shape,
                      .terms = terms,
                      .result = constant.cell});
}

/* Runs it now, for the types that depend on it, and again for each input if that can matter. */
static void compute_constant(Program *program, const uint32_t *inst)
{
    bool is_operation = opcode_at(inst) == SpvOpSpecConstantOp;
    Action action = decode_action(program, inst, is_operation ? word_at(inst, 3) : opcode_at(inst),
                                  is_operation ? 4 : 3);
    if (!integer_handler(&action) && !float_handler(&action) && !composite_handler(&action))
        refuse_module(program->listing->refusal,
                      "it has a constant made by %s, which is not modelled",
                      opcode_name(action.op));
    Machine machine = {.program = program};
    action.run(&machine, &action, program->cells.items);
    if (machine.outcome.end != END_FINISHED)
        refuse_module(program->listing->refusal, "the types of constant %%%u do not fit", inst[2]);
    if (is_operation || opcode_at(inst) == SpvOpSpecConstantComposite
        || opcode_at(inst) == SpvOpSpecConstantCompositeReplicateEXT
        || opcode_at(inst) == SpvOpUndef)
        vec_push(program->arena, program->prologue, action);
}

static void decode_constant(Program *program, const uint32_t *inst, Term term)
{
    Cell *cells = program->cells.items + term.cell;
    switch (opcode_at(inst)) {
    case SpvOpConstant:
    case SpvOpSpecConstant:
        *cells = plain_cell(pair_key(word_at(inst, 4), word_at(inst, 3)), 0);
        cells->bits &= width_mask(term.shape->width);
        break;
    case SpvOpConstantTrue:
    case SpvOpSpecConstantTrue:
        *cells = plain_cell(1, 0);
        break;
    case SpvOpConstantFalse:
    case SpvOpSpecConstantFalse:
    case SpvOpConstantNull:
        memset(cells, 0, term.shape->cells * sizeof *cells);
        return;
    case SpvOpConstantSizeOfEXT:
        *cells = plain_cell(declared_shape(program, word_at(inst, 3))->size, 0);
        return;
    default:
        compute_constant(program, inst);
        if (is_annotated(program->listing, term.word, WHOLE_ID, SpvDecorationBuiltIn))
            program->workgroup_size = term.word;
    }
}

/* DXC makes a local TextureBuffer a read-only storage buffer that has no binding. */
static bool is_local_buffer(const Listing *listing, const Variable *variable)
{
    const Shape *block = variable->shape->leaf;
    return !is_annotated(listing, variable->id, WHOLE_ID, SpvDecorationBinding) && block->is_block
           && block->length && block->fields->flags & CELL_READ_ONLY;
}

static Space space_for(const Listing *listing, const Variable *variable)
{
    switch (variable->storage) {
    case SpvStorageClassPrivate:
    case SpvStorageClassRayPayloadKHR:
    case SpvStorageClassCallableDataKHR:
    case SpvStorageClassHitObjectAttributeNV:
    case SpvStorageClassHitObjectAttributeEXT:
        return SPACE_LOCAL;
    case SpvStorageClassWorkgroup:
        return variable->shape->is_block ? SPACE_DESCRIPTORS : SPACE_INTERFACE;
    case SpvStorageClassUniformConstant:
        return is_annotated(listing, variable->id, WHOLE_ID, SpvDecorationBuiltIn)
                   ? SPACE_HEAP
                   : SPACE_DESCRIPTORS;
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
        return is_local_buffer(listing, variable) ? SPACE_LOCAL : SPACE_DESCRIPTORS;
    case SpvStorageClassPushConstant:
    case SpvStorageClassShaderRecordBufferKHR:
    case SpvStorageClassAtomicCounter:
        return SPACE_DESCRIPTORS;
    default:
        return SPACE_INTERFACE;
    }
}

static void decode_variable(Program *program, const uint32_t *inst, Term term)
{
    const Listing *listing = program->listing;
    bool is_untyped = opcode_at(inst) == SpvOpUntypedVariableKHR;
    uint32_t id = term.word, initializer = word_at(inst, is_untyped ? 5 : 4);
    /* One without a binding is told from the others by its id. */
    Variable variable = {
        .id = id,
        .storage = word_at(inst, 3),
        .shape = variable_shape(program, inst),
        .set = annotation_value(listing, id, WHOLE_ID, SpvDecorationDescriptorSet, 0),
        .binding = annotation_value(listing, id, WHOLE_ID, SpvDecorationBinding, ~id),
        .starts_as_zero = initializer};
    Space space = space_for(listing, &variable);
    Cell pointer = {.home = program->variables.count,
                    .type = variable.shape->number,
                    .flags = decoration_flags(listing, id, WHOLE_ID)};
    if (space == SPACE_HEAP)
        pointer.home = annotation_value(listing, id, WHOLE_ID, SpvDecorationBuiltIn, 0)
                       == SpvBuiltInSamplerHeapEXT;
    program->zeroes_shared_blocks |=
        initializer && variable.storage == SpvStorageClassWorkgroup && space == SPACE_DESCRIPTORS;
    if (space == SPACE_DESCRIPTORS)
        find_heap_view(program, &variable);
    if (variable.storage == SpvStorageClassInput || variable.storage == SpvStorageClassOutput)
        variable.spots = lay_out_spots(program, &variable);
    vec_push(program->arena, program->variables, variable);
    program->cells.items[term.cell] = in_space(pointer, space);
    if (space == SPACE_LOCAL || (initializer && variable.storage == SpvStorageClassOutput)) {
        Action start = decode_variable_start(program, inst, space == SPACE_LOCAL);
        vec_push(program->arena, program->prologue, start);
    }
}

static void decode_global(Program *program, const uint32_t *inst)
{
    uint32_t op = opcode_at(inst), traits = find_opcode(op)->traits;
    if (traits & TRAIT_TYPE || op == SpvOpTypeForwardPointer) {
        decode_shape(program, inst);
        return;
    }
    bool is_variable = op == SpvOpVariable || op == SpvOpUntypedVariableKHR;
    if (!is_variable && op != SpvOpUndef && !(traits & TRAIT_CONSTANT))
        return;
    /* Only an instruction that uses such a value stops a run. */
    if (!(traits & TRAIT_TYPED) || !declared_shape(program, inst[1])->cells)
        return;
    Term term = declare_value(program, inst);
    if (is_variable)
        decode_variable(program, inst, term);
    else if (term.shape->leaf->sort != SORT_FOREIGN)
        decode_constant(program, inst, term);
    if (op == SpvOpSpecConstant || op == SpvOpSpecConstantTrue || op == SpvOpSpecConstantFalse)
        specialize(program, term);
}

Term declare_value(Program *program, const uint32_t *inst)
{
    const Shape *shape = declared_shape(program, inst[1]);
    return program->ids[inst[2]] = (Term){inst[2], take_cells(program, shape->cells), shape};
}

Program *decode_program(const Listing *listing, const Agreement *agreement, bool is_first,
                        bool is_variant)
{
    Arena *arena = listing->refusal->arena;
    Program *program = arena_new(arena, Program);
    *program = (Program){.listing = listing,
                         .agreement = agreement,
                         .arena = arena,
                         .is_first = is_first,
                         .is_variant = is_variant,
                         .ids = arena_array(arena, Term, listing->bound)};
    Shape *nothing = arena_new(arena, Shape);
    nothing->words = defining_words(listing, 0);
    nothing->leaf = nothing;
    vec_push(arena, program->shapes, nothing);
    vec_reserve(arena, program->cells, listing->count / 2);
    /* What is no value reads these. */
    take_cells(program, LONGEST_VECTOR);
    for (uint32_t i = 0; i < listing->globals.count; i++)
        decode_global(program, listing->words + listing->globals.items[i]);
    assign_spare_bindings(program);
    decode_routines(program);
    return program;
}
