/* Finds the memory that a local array is a copy of, and reads that.
 *
 *     %all = OpLoad %Array %buffer
 *     OpStore %local %all                       =>    %p = OpAccessChain %ptr %buffer %i
 *     %p = OpAccessChain %ptr %local %i               %x = OpLoad %float %p
 *     %x = OpLoad %float %p
 */
#include "fold/fold.h"
#include "optimize/copies.h"

static bool step_back(Module *m, PartOfValue *path)
{
    const Inst *inst = def(m, path->value);
    uint32_t index = 0;
    if (inst->op == SpvOpCopyLogical) {
        path->value = only_operand(m, inst);
        return true;
    }
    if (inst->op == SpvOpCompositeExtract && index_path(inst).count < path->first) {
        for (uint32_t i = index_path(inst).count; i--;)
            path->indices[--path->first] = uint_constant(m, index_path(inst).steps[i]);
        path->value = extracted_from(m, inst);
        return true;
    }
    if (path->first == LONGEST_PATH || !constant_index(m, path->indices[path->first], &index))
        return false;
    bool is_spelled_out = inst->op == SpvOpCompositeConstruct && index < inst->count
                          && inst->count == element_count(m, inst->type);
    Id part = is_spelled_out ? arg(m, inst, index) : constant_element(m, inst->id, index);
    if (part) {
        path->value = part;
        path->first++;
    }
    return part != 0;
}

void trace_part(Module *m, PartOfValue *part)
{
    while (step_back(m, part))
        continue;
}

/* An index as `base + offset`, where base may be 0. */
typedef struct {
    Id base;
    uint32_t offset;
} Sum;

static Sum split_sum(const Module *m, Id index)
{
    Sum sum = {index, 0};
    uint32_t step = 0;
    /* Folding joins longer runs of constants. */
    enum { LONGEST_RUN = 64 };
    for (uint32_t n = 0; n < LONGEST_RUN && op_of(m, sum.base) == SpvOpIAdd
                         && constant_index(m, right_operand(m, def(m, sum.base)), &step);
         n++)
        sum = (Sum){left_operand(m, def(m, sum.base)), sum.offset + step};
    return constant_index(m, sum.base, &step) ? (Sum){0, sum.offset + step} : sum;
}

/* Whether the pointer that `load` read through is as good at `place`. */
static bool may_read_again(const Module *m, const Inst *load, const Block *place)
{
    Id pointer = accessed_pointer(m, load);
    return keeps_company(load->block, place) || has_decoration(m, pointer, SpvDecorationNonUniform)
           || !relies_on_uniform_index(m, pointer);
}

/* Whether reading with these indices would make one of them pick a push constant or a descriptor.
 * It need not be uniform, and a local copy is how a shader allows for that. A copy of images is
 * not legal, so its index stands for the descriptor's already. */
static bool adds_uniform_index(const Module *m, Id pointer, const Id *indices, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!is_constant(m, indices[i]))
            return takes_uniform_indices(m, pointer) && !holds_resource(m, target_type(m, pointer));
    return false;
}

/* The plain load through a chain that an element comes from, perhaps under a bit cast. Or NULL. */
static const Inst *element_load(const Module *m, Id element)
{
    const Inst *load = def(m, element);
    if (load->op == SpvOpBitcast)
        load = only_operand_def(m, load);
    if (load->op != SpvOpLoad || load->count > AT_Load_MemoryAccess)
        return NULL;
    const Inst *chain = accessed_pointer_def(m, load);
    return is_access_chain(chain) && chain->count > AT_AccessChain_Indexes ? load : NULL;
}

/* ByteAddressBuffer.Load<T> fills an array word by word. Returns the distance between its
 * elements in the buffer, or 0 if they are not evenly spaced. */
static uint32_t find_spacing(const Memory *memory, const Inst *array, const Inst *first_load)
{
    const Module *m = memory->m;
    const Inst *first = accessed_pointer_def(m, first_load);
    Sum start = split_sum(m, last_operand(m, first));
    uint32_t spacing = 0;
    for (uint32_t i = 1; i < array->count; i++) {
        const Inst *load = element_load(m, arg(m, array, i));
        if (!load || load->type != pointee_type(m, first->type)
            || !read_same_version(memory, load, first_load)
            || !differ_only_in_last(m, first, accessed_pointer_def(m, load)))
            return 0;
        Sum sum = split_sum(m, last_operand(m, accessed_pointer_def(m, load)));
        spacing = i == 1 ? sum.offset - start.offset : spacing;
        if (sum.base != start.base || sum.offset != start.offset + i * spacing)
            return 0;
    }
    return spacing;
}

/* Each read of the array asks, so the answer is kept. */
static uint32_t spacing_of(Memory *memory, const Inst *array, const Inst *first_load)
{
    Arena *scratch = &memory->m->scratch;
    if (!related(&memory->spacings, array->id).count)
        relate(scratch, &memory->spacings, array->id, find_spacing(memory, array, first_load));
    return related(&memory->spacings, array->id).items[0];
}

static Id read_spaced_element(Memory *memory, Builder *b, const Inst *array, Id index)
{
    Module *m = b->m;
    const Inst *load = element_load(m, leading_id(m, array));
    if (!load || !is_load_current(memory, load) || !may_read_again(m, load, b->block))
        return 0;
    const Inst *first = accessed_pointer_def(m, load);
    if (takes_uniform_indices(m, first->id) || scalar_width(m, type_of(m, index)) != 32)
        return 0;
    Id start = last_operand(m, first), index_type = type_of(m, start);
    Id container = last_indexed_type(m, first);
    bool fits = is_array_type(m, container) && !is_block_type(m, without_arrays(m, container))
                && scalar_width(m, index_type) == 32;
    uint32_t spacing = fits ? spacing_of(memory, array, load) : 0;
    if (!spacing)
        return 0;
    Id offset = BUILD(b, SpvOpIMul, index_type, index, scalar_constant(m, index_type, spacing));
    Id position = BUILD(b, SpvOpIAdd, index_type, offset, start);
    Inst *chain = build(b, SpvOpAccessChain, first->type, first->args, first->count);
    set_arg(m, chain, chain->count - 1u, position);
    set_decorations(m, chain->id, decorations(m, first->id));
    Id value = build_load(b, chain->id), type = element_type(m, array->type, 0);
    return type_of(m, value) == type ? value : BUILD(b, SpvOpBitcast, type, value);
}

Id read_from_original(Memory *memory, Builder *b, const Inst *load, Id whole)
{
    Module *m = b->m;
    const Inst *chain = accessed_pointer_def(m, load);
    if (chain->count > LONGEST_PATH / 2)
        return 0;
    PartOfValue path = {whole, LONGEST_PATH, {0}};
    for (uint32_t i = chain->count; i-- > AT_AccessChain_Indexes;)
        path.indices[--path.first] = arg(m, chain, i);
    trace_part(m, &path);

    const Inst *source = def(m, path.value);
    const Id *indices = path.indices + path.first;
    uint32_t count = LONGEST_PATH - path.first;
    if (!count)
        return is_same_type(m, source->type, load->type) ? source->id : 0;
    if (source->op == OP_CAPTURE)
        return capture_part(b, source, load->type, indices, count);
    if (source->op == SpvOpLoad) {
        bool may_read = is_load_current(memory, source) && can_load_parts(m, source)
                        && may_read_again(m, source, b->block)
                        && !adds_uniform_index(m, accessed_pointer(m, source), indices, count);
        return may_read ? load_part(b, source, load->type, indices, count) : 0;
    }
    if (source->op != SpvOpCompositeConstruct || op_of(m, source->type) != SpvOpTypeArray
        || !source->count)
        return 0;
    Id value = count == 1 && element_type(m, source->type, 0) == load->type
                   ? read_spaced_element(memory, b, source, indices[0])
                   : 0;
    return value ? value : read_gathered_element(memory, b, &path, load->type);
}
