/* Folds of extracts, inserts, constructs and copies of aggregates. */
#include "fold/composite.h"

enum { LARGEST_REBUILT = 16 };

static bool is_fixed(const Module *m, Id id)
{
    return is_constant(m, id) || is_undefined(m, id);
}

Id constant_from_parts(Module *m, Id type, const Id *parts, uint32_t count)
{
    uint32_t undefined = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!is_fixed(m, parts[i]) || type_of(m, parts[i]) != element_type(m, type, i))
            return 0;
        undefined += is_undefined(m, parts[i]);
    }
    if (!count || count != element_count(m, type) || holds_opaque(m, type))
        return 0;
    if (undefined == count)
        return undefined_value(m, type);

    /* Any value will do for an undefined part, and not every driver takes OpUndef here. */
    Id *filled = arena_copy(&m->scratch, parts, count * sizeof *parts);
    for (uint32_t i = 0; i < count; i++) {
        if (is_undefined(m, parts[i]) && !has_null(m, type_of(m, parts[i])))
            return 0;
        filled[i] = is_undefined(m, parts[i]) ? null_constant(m, type_of(m, parts[i])) : parts[i];
    }
    return composite_constant(m, type, filled, count);
}

Id fold_constant_composite(Module *m, const Inst *inst)
{
    if (inst->op == SpvOpCompositeConstruct)
        return constant_from_parts(m, inst->type, inst->args, inst->count);
    if (inst->op != SpvOpCompositeExtract && inst->op != SpvOpCopyObject)
        return 0;
    Id part = is_fixed(m, inst->args[0]) ? inst->args[0] : 0;
    return constant_part(m, part, inst->args + 1, inst->count - 1u);
}

Id fold_constants(Module *m, const Inst *inst)
{
    Id composite = fold_constant_composite(m, inst);
    return composite ? composite : evaluate(m, inst);
}

/* Makes `inst` extract `path` from `whole`. The path may lie within the instruction. */
static Id extract_from(Inst *inst, Id whole, const uint32_t *path, uint32_t count)
{
    if (!count)
        return whole;
    memmove(inst->args + 1, path, count * sizeof *path);
    inst->args[0] = whole;
    inst->count = (uint16_t)(count + 1);
    return inst->id;
}

static uint32_t common_steps(const uint32_t *a, uint32_t a_count, const uint32_t *b,
                             uint32_t b_count)
{
    uint32_t same = 0;
    while (same < a_count && same < b_count && a[same] == b[same])
        same++;
    return same;
}

static Id extract_from_insert(Module *m, Inst *inst)
{
    const uint32_t *path = inst->args + 1;
    uint32_t count = inst->count - 1u;
    const Inst *insert = arg_def(m, inst, 0);
    for (; insert->op == SpvOpCompositeInsert; insert = arg_def(m, insert, 1)) {
        uint32_t inserted = insert->count - 2u;
        uint32_t same = common_steps(path, count, insert->args + 2, inserted);
        if (same == inserted)
            return extract_from(inst, arg(m, insert, 0), path + same, count - same);
        if (same == count)
            break;
    }
    return insert->id == inst->args[0] ? 0 : extract_from(inst, insert->id, path, count);
}

static Id extract_from_copy(Builder *b, Inst *inst, const Inst *copy)
{
    Module *m = b->m;
    Id type = type_of(m, arg(m, copy, 0));
    for (uint32_t i = 1; i < inst->count; i++)
        type = element_type(m, type, inst->args[i]);
    if (!type)
        return 0;
    inst->args[0] = copy->args[0];
    if (type != inst->type) {
        Id part = build(b, SpvOpCompositeExtract, type, inst->args, inst->count)->id;
        rewrite_inst(m, inst, SpvOpCopyLogical, &part, 1);
    }
    return inst->id;
}

static Id extract_from_capture(Builder *b, const Inst *inst, const Inst *capture)
{
    Words indices = {0};
    for (uint32_t i = 1; i < inst->count; i++)
        vec_push(&b->m->scratch, indices, uint_constant(b->m, inst->args[i]));
    return load_part(b, capture, inst->type, indices.items, indices.count);
}

static Id fold_extract(Builder *b, Inst *inst)
{
    Module *m = b->m;
    const Inst *whole = arg_def(m, inst, 0);
    if (is_global(whole) || inst->count < 2)
        return fold_constant_composite(m, inst);
    if (op_of(m, whole->type) == SpvOpTypeVector && whole->op != SpvOpCompositeExtract)
        return fold_vector_extract(m, inst);
    Words path = {0};
    switch (whole->op) {
    case SpvOpCompositeConstruct:
        if (whole->count != element_count(m, whole->type) || inst->args[1] >= whole->count)
            return 0;
        return extract_from(inst, arg(m, whole, inst->args[1]), inst->args + 2, inst->count - 2u);
    case SpvOpCompositeInsert:
        return extract_from_insert(m, inst);
    case SpvOpCompositeExtract:
        /* A component stays an extract from its vector, which shuffles can then take whole. */
        if (op_of(m, whole->type) == SpvOpTypeVector)
            return 0;
        append_words(&m->scratch, &path, whole->args, whole->count);
        append_words(&m->scratch, &path, inst->args + 1, inst->count - 1u);
        rewrite_inst(m, inst, SpvOpCompositeExtract, path.items, path.count);
        return inst->id;
    case SpvOpCopyLogical:
        return extract_from_copy(b, inst, whole);
    case OP_CAPTURE:
        return extract_from_capture(b, inst, whole);
    default:
        return 0;
    }
}

static bool has_same_path(const Inst *extract, const Inst *insert)
{
    uint32_t count = extract->count - 1u;
    return insert->count == count + 2
           && common_steps(extract->args + 1, count, insert->args + 2, count) == count;
}

static Id fold_insert(Module *m, Inst *inst)
{
    const Inst *part = arg_def(m, inst, 0), *whole = arg_def(m, inst, 1);
    if (part->op == SpvOpUndef
        || (part->op == SpvOpCompositeExtract && arg(m, part, 0) == whole->id
            && has_same_path(part, inst)))
        return whole->id;
    if (op_of(m, inst->type) == SpvOpTypeVector)
        return fold_vector(m, inst);
    if (whole->op == SpvOpCompositeInsert && whole->count >= inst->count
        && common_steps(whole->args + 2, whole->count - 2u, inst->args + 2, inst->count - 2u)
               == inst->count - 2u) {
        inst->args[1] = arg(m, whole, 1);
        return inst->id;
    }

    uint32_t count = element_count(m, inst->type);
    bool is_spelled_out = whole->op == SpvOpCompositeConstruct && whole->count == count;
    if (inst->count != 3 || count > LARGEST_REBUILT || inst->args[2] >= count
        || !(is_spelled_out || is_fixed(m, whole->id)))
        return 0;
    Id parts[LARGEST_REBUILT];
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = is_spelled_out ? arg(m, whole, i) : constant_element(m, whole->id, i);
        if (!parts[i])
            return 0;
    }
    parts[inst->args[2]] = part->id;
    rewrite_inst(m, inst, SpvOpCompositeConstruct, parts, count);
    return inst->id;
}

/* The extract that a part is, perhaps under a change of layout. */
static const Inst *source_of_part(const Module *m, Id part)
{
    const Inst *inst = def(m, part);
    inst = inst->op == SpvOpCopyLogical ? arg_def(m, inst, 0) : inst;
    return inst->op == SpvOpCompositeExtract && inst->count > 1 ? inst : NULL;
}

/* A construct of all the parts of another value, in order, is a copy of it. */
static Id fold_rebuilt_value(Builder *b, Inst *inst)
{
    Module *m = b->m;
    const Inst *first = source_of_part(m, inst->args[0]);
    if (!first)
        return 0;
    uint32_t last = first->count - 1u;
    resolve_args(m, first);
    for (uint32_t i = 0; i < inst->count; i++) {
        const Inst *part = source_of_part(m, inst->args[i]);
        if (!part || part->count != first->count || part->args[last] != i
            || arg(m, part, 0) != first->args[0]
            || common_steps(part->args, last, first->args, last) != last)
            return 0;
    }
    Id type = type_of(m, first->args[0]);
    for (uint32_t i = 1; i < last; i++)
        type = element_type(m, type, first->args[i]);
    if (!types_match_logically(m, type, inst->type))
        return 0;
    Id whole =
        last > 1 ? build(b, SpvOpCompositeExtract, type, first->args, last)->id : first->args[0];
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
    Id constant = fold_constant_composite(b->m, inst);
    return constant ? constant : fold_rebuilt_value(b, inst);
}

static Id fold_logical_copy(Builder *b, Inst *inst)
{
    Module *m = b->m;
    const Inst *source = arg_def(m, inst, 0);
    if (source->type == inst->type || source->op == SpvOpUndef)
        return source->op == SpvOpUndef ? undefined_value(m, inst->type) : source->id;
    if (source->op == SpvOpCopyLogical) {
        inst->args[0] = arg(m, source, 0);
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
    Id source = inst->args[0];
    bool adds_mark = has_decoration(m, inst->id, SpvDecorationNonUniform)
                     && !has_decoration(m, source, SpvDecorationNonUniform)
                     && !is_global(def(m, source));
    return is_same_type(m, type_of(m, source), inst->type) && !adds_mark ? source : 0;
}

static Id fold_dynamic_index(Module *m, Inst *inst)
{
    bool is_insert = inst->op == SpvOpVectorInsertDynamic;
    uint32_t index = 0;
    if (!constant_index(m, inst->args[inst->count - 1], &index)
        || index >= element_count(m, type_of(m, inst->args[0])))
        return 0;
    if (is_insert)
        rewrite_inst(m, inst, SpvOpCompositeInsert, WORDS(inst->args[1], inst->args[0], index));
    else
        rewrite_inst(m, inst, SpvOpCompositeExtract, WORDS(inst->args[0], index));
    return inst->id;
}

Id fold_composite(Builder *b, Inst *inst)
{
    switch (inst->op) {
    case SpvOpCompositeExtract:
        return fold_extract(b, inst);
    case SpvOpCompositeInsert:
        return inst->count > 2 ? fold_insert(b->m, inst) : 0;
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
