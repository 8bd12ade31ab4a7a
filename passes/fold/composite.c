/* Folds of extracts, inserts, constructs and copies of aggregates:
 *
 *     %s = OpCompositeInsert %struct %x %old 1
 *     %a = OpCompositeExtract %float %s 1        becomes      %x
 *     %b = OpCompositeExtract %float %s 0        becomes      OpCompositeExtract %float %old 0 */
#include "fold/composite_vectors.h"

/* An insert into an aggregate of up to this many known parts becomes a construct. */
enum { LARGEST_REBUILT = 16 };

static uint32_t common_steps(IndexPath a, IndexPath b)
{
    uint32_t same = 0;
    while (same < a.count && same < b.count && a.steps[same] == b.steps[same])
        same++;
    return same;
}

static bool starts_with(IndexPath path, IndexPath start)
{
    return common_steps(path, start) == start.count;
}

/* Makes `extract` start from `part`, to which its first `steps` indices lead. */
static Id extract_from(Module *m, Inst *extract, Id part, uint32_t steps)
{
    if (steps == index_path(extract).count)
        return part;
    set_arg(m, extract, AT_CompositeExtract_Composite, part);
    if (steps)
        remove_args(m, extract, AT_CompositeExtract_Indexes, steps);
    return extract->id;
}

/* Passes over the inserts that write elsewhere. A long walk is left to insert_chains.h. */
static Id extract_from_insert(Module *m, Inst *inst)
{
    enum { LONGEST_WALK = 32 };
    IndexPath path = index_path(inst);
    const Inst *insert = extracted_from_def(m, inst);
    for (uint32_t steps = 0; insert->op == SpvOpCompositeInsert;
         insert = inserted_into_def(m, insert)) {
        if (++steps > LONGEST_WALK)
            return 0;
        uint32_t same = common_steps(path, index_path(insert));
        if (same == index_path(insert).count)
            return extract_from(m, inst, inserted_object(m, insert), same);
        if (same == path.count)
            break;
    }
    return insert->id == extracted_from(m, inst) ? 0 : extract_from(m, inst, insert->id, 0);
}

static Id extract_from_extract(Module *m, Inst *inst, const Inst *first)
{
    Words args = {0};
    append_words(&m->scratch, &args, first->args, first->count);
    append_words(&m->scratch, &args, ARGS_FROM(inst, AT_CompositeExtract_Indexes));
    rewrite_inst(m, inst, SpvOpCompositeExtract, args.items, args.count);
    return inst->id;
}

/* Only the part needs its layout changed, if it has one. */
static Id extract_from_copy(Builder *b, Inst *inst, const Inst *copy)
{
    Module *m = b->m;
    Id type = type_at_path(m, type_of(m, only_operand(m, copy)), index_path(inst));
    if (!type)
        return 0;
    set_arg(m, inst, AT_CompositeExtract_Composite, only_operand(m, copy));
    if (type != inst->type) {
        Id part = build(b, SpvOpCompositeExtract, type, inst->args, inst->count)->id;
        rewrite_inst(m, inst, SpvOpCopyLogical, &part, 1);
    }
    return inst->id;
}

/* A part of a captured array or struct of resources is captured where it lies. */
static Id extract_from_capture(Builder *b, const Inst *inst, const Inst *capture)
{
    IndexPath path = index_path(inst);
    Id *indices = arena_array(&b->m->scratch, Id, path.count);
    for (uint32_t i = 0; i < path.count; i++)
        indices[i] = uint_constant(b->m, path.steps[i]);
    return capture_part(b, capture, inst->type, indices, path.count);
}

static Id fold_extract(Builder *b, Inst *inst)
{
    Module *m = b->m;
    const Inst *whole = extracted_from_def(m, inst);
    IndexPath path = index_path(inst);
    if (is_global(whole) || !path.count)
        return evaluate_any(m, inst, inst->args);
    /* A component stays an extract from its own vector, which shuffles can then take whole. */
    if (op_of(m, whole->type) == SpvOpTypeVector)
        return whole->op == SpvOpCompositeExtract ? 0 : fold_vector_extract(m, inst);
    switch (whole->op) {
    case SpvOpCompositeConstruct:
        if (whole->count != element_count(m, whole->type) || path.steps[0] >= whole->count)
            return 0;
        return extract_from(m, inst, arg(m, whole, path.steps[0]), 1);
    case SpvOpCompositeInsert:
        return extract_from_insert(m, inst);
    case SpvOpCompositeExtract:
        return extract_from_extract(m, inst, whole);
    case SpvOpCopyLogical:
        return extract_from_copy(b, inst, whole);
    case OP_CAPTURE:
        return extract_from_capture(b, inst, whole);
    default:
        return 0;
    }
}

static Id insert_into_known_parts(Module *m, Inst *inst, const Inst *whole)
{
    uint32_t count = element_count(m, inst->type);
    bool is_spelled_out = whole->op == SpvOpCompositeConstruct && whole->count == count;
    if (count > LARGEST_REBUILT || only_index(inst) >= count
        || !(is_spelled_out || is_constant_or_undefined(m, whole->id)))
        return 0;
    Id parts[LARGEST_REBUILT];
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = is_spelled_out ? arg(m, whole, i) : constant_element(m, whole->id, i);
        if (!parts[i])
            return 0;
    }
    parts[only_index(inst)] = inserted_object(m, inst);
    rewrite_inst(m, inst, SpvOpCompositeConstruct, parts, count);
    return inst->id;
}

static Id fold_insert(Module *m, Inst *inst)
{
    const Inst *part = inserted_object_def(m, inst), *whole = inserted_into_def(m, inst);
    IndexPath path = index_path(inst);
    bool is_put_back = part->op == SpvOpCompositeExtract && extracted_from(m, part) == whole->id
                       && index_path(part).count == path.count
                       && starts_with(index_path(part), path);
    if (part->op == SpvOpUndef || is_put_back)
        return whole->id;
    if (op_of(m, inst->type) == SpvOpTypeVector)
        return fold_vector(m, inst);
    if (whole->op != SpvOpCompositeInsert || !starts_with(index_path(whole), path))
        return insert_into_known_parts(m, inst, whole);
    /* This insert overwrites the one before it. */
    set_arg(m, inst, AT_CompositeInsert_Composite, inserted_into(m, whole));
    return inst->id;
}

/* The extract that a construct's part is, perhaps under a change of layout, or NULL. */
static const Inst *source_of_part(const Module *m, const Inst *construct, uint32_t index)
{
    const Inst *inst = arg_def(m, construct, index);
    inst = inst->op == SpvOpCopyLogical ? only_operand_def(m, inst) : inst;
    return inst->op == SpvOpCompositeExtract && index_path(inst).count ? inst : NULL;
}

/* A construct of all the parts of another value, in order, is a copy of it. */
static Id fold_rebuilt_value(Builder *b, Inst *inst)
{
    Module *m = b->m;
    const Inst *first = source_of_part(m, inst, 0);
    if (!first)
        return 0;
    Id whole = extracted_from(m, first);
    IndexPath to_value = {index_path(first).steps, index_path(first).count - 1};
    for (uint32_t i = 0; i < inst->count; i++) {
        const Inst *part = source_of_part(m, inst, i);
        if (!part || part->count != first->count || extracted_from(m, part) != whole
            || !starts_with(index_path(part), to_value)
            || index_path(part).steps[to_value.count] != i)
            return 0;
    }
    Id type = type_at_path(m, type_of(m, whole), to_value);
    if (!types_match_logically(m, type, inst->type))
        return 0;
    if (to_value.count)
        whole = build(b, SpvOpCompositeExtract, type, first->args,
                      AT_CompositeExtract_Indexes + to_value.count)
                    ->id;
    if (type == inst->type)
        return whole;
    rewrite_inst(m, inst, SpvOpCopyLogical, &whole, 1);
    return inst->id;
}

static Id fold_construct(Builder *b, Inst *inst)
{
    if (op_of(b->m, inst->type) == SpvOpTypeVector)
        return fold_vector(b->m, inst);
    if (!inst->count || inst->count != element_count(b->m, inst->type))
        return 0;
    Id constant = constant_from_parts(b->m, inst->type, inst->args, inst->count);
    return constant ? constant : fold_rebuilt_value(b, inst);
}

static Id fold_logical_copy(Builder *b, Inst *inst)
{
    Module *m = b->m;
    const Inst *source = only_operand_def(m, inst);
    if (source->type == inst->type || source->op == SpvOpUndef)
        return source->op == SpvOpUndef ? undefined_value(m, inst->type) : source->id;
    if (source->op == SpvOpCopyLogical) {
        set_arg(m, inst, AT_OPERAND, only_operand(m, source));
        return inst->id;
    }
    /* Building the other layout at once saves the copy, unless the parts need copies too. */
    bool is_spelled_out =
        source->op == SpvOpCompositeConstruct || source->op == SpvOpConstantComposite;
    if (!is_spelled_out || source->count != element_count(m, inst->type))
        return 0;
    Id *parts = arena_array(&m->scratch, Id, source->count);
    for (uint32_t i = 0; i < source->count; i++) {
        Id part = arg(m, source, i), type = element_type(m, inst->type, i);
        if (type_of(m, part) != type && !is_global(source))
            return 0;
        parts[i] = type_of(m, part) == type ? part : BUILD(b, SpvOpCopyLogical, type, part);
    }
    rewrite_inst(m, inst, SpvOpCompositeConstruct, parts, source->count);
    return inst->id;
}

/* DXC and glslang spell a non-uniform index as a decorated copy. */
static Id fold_copy(const Module *m, const Inst *inst)
{
    Id source = only_operand(m, inst);
    bool adds_mark = has_decoration(m, inst->id, SpvDecorationNonUniform)
                     && !has_decoration(m, source, SpvDecorationNonUniform)
                     && !is_global(def(m, source));
    return is_same_type(m, type_of(m, source), inst->type) && !adds_mark ? source : 0;
}

static Id fold_dynamic_index(Module *m, Inst *inst)
{
    Id vector = operand_named(m, inst, ROLE_Vector);
    Id component = operand_named(m, inst, ROLE_Component);
    uint32_t index = 0;
    if (!constant_index(m, operand_named(m, inst, ROLE_Index), &index)
        || index >= element_count(m, type_of(m, vector)))
        return 0;
    if (component)
        rewrite_inst(m, inst, SpvOpCompositeInsert, WORDS(component, vector, index));
    else
        rewrite_inst(m, inst, SpvOpCompositeExtract, WORDS(vector, index));
    return inst->id;
}

Id fold_composite(Builder *b, Inst *inst)
{
    switch (inst->op) {
    case SpvOpCompositeExtract:
        return fold_extract(b, inst);
    case SpvOpCompositeInsert:
        return index_path(inst).count ? fold_insert(b->m, inst) : 0;
    case SpvOpCompositeConstruct:
        return fold_construct(b, inst);
    case SpvOpVectorShuffle:
        return fold_vector(b->m, inst);
    case SpvOpCopyLogical:
        return fold_logical_copy(b, inst);
    case SpvOpCopyObject:
        return fold_copy(b->m, inst);
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic:
        return fold_dynamic_index(b->m, inst);
    default:
        return 0;
    }
}
