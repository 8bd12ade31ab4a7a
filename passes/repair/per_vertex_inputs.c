/* GetAttributeAtVertex makes DXC widen each `nointerpolation` value to an array of three vertices.
 * It widens a struct's member in the type, so for every variable of that type, and it adds the
 * index only to the accesses that it knows of. Any other access means the first vertex:
 *
 *     OpAccessChain %pointer %paint %member %layer           =>   ... %member %zero %layer
 *
 * For a part of such a value, DXC puts the vertex that was asked for last, behind a vertex 0 or
 * not:
 *
 *     OpAccessChain %pointer %paint %member %zero %layer %v  =>   ... %member %v %layer
 *     OpAccessChain %pointer %parameter %layer %v            =>   ... %v %layer */
#include "module/walk.h"
#include "repair/steps.h"

enum { VERTICES = 3 };

static bool has_vertices(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypeArray && element_count(m, type) == VERTICES;
}

static bool is_widened(const Module *m, Id type, Id plain)
{
    return has_vertices(m, type) && element_type(m, type, 0) == plain;
}

static bool widen_operand(Module *m, Inst *inst, uint32_t i, Id wanted)
{
    Id value = arg(m, inst, i);
    if (!is_widened(m, wanted, type_of(m, value)))
        return false;
    Builder b = builder_before(m, inst);
    set_arg(m, inst, i, BUILD(&b, SpvOpCompositeConstruct, wanted, value, value, value));
    return true;
}

static bool widen_members(Module *m, Inst *construct)
{
    bool changed = false;
    for (uint32_t i = 0; op_of(m, construct->type) == SpvOpTypeStruct && i < construct->count; i++)
        changed |= widen_operand(m, construct, i, element_type(m, construct->type, i));
    return changed;
}

/* A bool input is converted from an integer as if it had not been widened. */
static bool convert_first_vertex(Module *m, Inst *test)
{
    if (!is_widened(m, type_of(m, left_operand(m, test)), type_of(m, right_operand(m, test))))
        return false;
    Builder b = builder_before(m, test);
    set_arg(m, test, AT_LEFT, build_extract(&b, left_operand(m, test), 0));
    return true;
}

static void report_buffer(Module *m, const Inst *at)
{
    report_error(
        m, at, "per-vertex-input",
        "DXC widens each 'nointerpolation' member of this struct for GetAttributeAtVertex, "
        "which changes the layout of a buffer that has the same type; give the input a "
        "struct type of its own");
}

/* All the indices that lead from a variable or a parameter to the end of a chain. */
typedef struct {
    Id root;
    Words indices;
    uint32_t vertex_at; /* where the vertex belongs, which is right behind the last member */
    Id vertices;        /* the type that is indexed there */
} Path;

static Path path_of(Module *m, const Inst *chain)
{
    Path path = {0};
    const Inst *root = chain;
    /* No type is deep enough to need more steps, and the chains may be a circle. */
    for (uint32_t n = 0; is_access_chain(root) && n < LIMIT_TYPE_NESTING; n++) {
        Words longer = {0};
        resolve_args(m, root);
        append_words(&m->scratch, &longer, ARGS_FROM(root, AT_AccessChain_Indexes));
        append_words(&m->scratch, &longer, path.indices.items, path.indices.count);
        path.indices = longer;
        root = chain_base_def(m, root);
    }
    path.root = root->id;
    Id type = path.vertices = target_type(m, path.root);
    for (uint32_t i = 0; type && i < path.indices.count; i++) {
        bool is_member = op_of(m, type) == SpvOpTypeStruct;
        type = indexed_type(m, type, path.indices.items + i, 1);
        path.vertex_at = is_member ? i + 1 : path.vertex_at;
        path.vertices = is_member ? type : path.vertices;
    }
    return path;
}

/* The vertex gets a chain of its own, so that none that is mended looks like one of DXC's. */
static bool rebuild_chain(Module *m, Inst *chain, const Path *path, Id vertex, const Id *inner,
                          uint32_t count)
{
    if (indexed_type(m, element_type(m, path->vertices, 0), inner, count)
        != target_type(m, chain->id))
        return false;
    Builder b = builder_before(m, chain);
    Id vertices = build_chain(&b, build_chain(&b, path->root, path->indices.items, path->vertex_at),
                              &vertex, 1);
    replace_inst(m, chain, build_chain(&b, vertices, inner, count));
    return true;
}

static bool mend_chain(Module *m, Inst *chain)
{
    Path path = path_of(m, chain);
    if (!path.indices.count || !has_vertices(m, path.vertices) || !target_type(m, chain->id))
        return false;
    if (!is_local_memory(m, path.root))
        report_buffer(m, chain);
    const Id *rest = path.indices.items + path.vertex_at;
    uint32_t count = path.indices.count - path.vertex_at;
    if (rebuild_chain(m, chain, &path, uint_constant(m, 0), rest, count))
        return true;
    return count >= 2 && rest[0] == uint_constant(m, 0)
           && rebuild_chain(m, chain, &path, rest[count - 1], rest + 1, count - 2);
}

/* An extract from a struct lacks the vertex right behind its last member, as a chain does. */
static bool mend_extract(Module *m, Inst *extract)
{
    Id type = type_of(m, extracted_from(m, extract));
    uint32_t at = AT_CompositeExtract_Indexes;
    for (; at < extract->count && op_of(m, type) == SpvOpTypeStruct; at++)
        type = element_type(m, type, extract->args[at]);
    if (!has_vertices(m, type))
        return false;
    insert_arg(m, extract, at, 0);
    return true;
}

bool mend_per_vertex_access(Module *m, Inst *inst)
{
    if (!has_any_decoration(m, SpvDecorationPerVertexKHR))
        return false;
    switch (inst->op) {
    case SpvOpCompositeConstruct:
        return widen_members(m, inst);
    case SpvOpStore:
        return widen_operand(m, inst, AT_Store_Object, target_type(m, accessed_pointer(m, inst)));
    case SpvOpINotEqual:
        return convert_first_vertex(m, inst);
    case SpvOpAccessChain:
        return mend_chain(m, inst);
    case SpvOpCompositeExtract:
        return mend_extract(m, inst);
    default:
        return false;
    }
}

/* DXC starts a function by copying vertex 0 of each widened parameter to a local of this name. */
static Id copied_parameter(Module *m, const Inst *store)
{
    const Inst *load = stored_value_def(m, store);
    const Inst *chain = load->op == SpvOpLoad ? accessed_pointer_def(m, load) : NULL;
    const char *name = name_of(m, accessed_pointer(m, store));
    if (!chain || !is_access_chain(chain) || chain->count != AT_AccessChain_Indexes + 1
        || (name && !strstr(name, "_perVertexParam0")))
        return 0;
    const Inst *base = chain_base_def(m, chain);
    bool is_first = last_operand(m, chain) == uint_constant(m, 0);
    return is_first && base->op == SpvOpFunctionParameter
                   && has_vertices(m, target_type(m, base->id))
               ? base->id
               : 0;
}

/* These chains are well typed, and read another vertex's part. The vertex 0 that DXC adds to the
 * others is unsigned, and it adds none for an array's element. */
static void move_vertex_first(Module *m, Inst *chain)
{
    uint32_t count = chain->count - AT_AccessChain_Indexes;
    bool is_element = count == 2 && is_array_type(m, element_type(m, chain_base_type(m, chain), 0));
    if (count < 2 || (!is_element && arg(m, chain, AT_AccessChain_Indexes) == uint_constant(m, 0)))
        return;
    require_editable(m, chain, BLOCKS_LEGALIZATION);
    insert_arg(m, chain, AT_AccessChain_Indexes, last_operand(m, chain));
    remove_args(m, chain, AT_AccessChain_Indexes + count, 1);
}

static bool ends_in_name(const char *name, const char *end)
{
    if (!name)
        return false;
    size_t length = strlen(name), tail = strlen(end);
    return length >= tail && strcmp(name + length - tail, end) == 0
           && (length == tail || name[length - tail - 1] == '.');
}

/* DXC declares a struct once more for each layout, and as "type.ConstantBuffer.NAME". */
static void check_other_layouts(Module *m, const Inst *construct)
{
    const char *name = name_of(m, construct->type);
    bool is_widened_struct = false;
    for_each_id_arg(construct, i) {
        const Inst *part = arg_def(m, construct, i);
        is_widened_struct |=
            part->op == SpvOpLoad
            && has_decoration(m, accessed_pointer(m, part), SpvDecorationPerVertexKHR);
    }
    for (const Inst *type = is_widened_struct && name ? m->globals.first : NULL; type;
         type = type->next)
        if (type->op == SpvOpTypeStruct && type->count == construct->count
            && find_member_decoration(m, type->id, 0, SpvDecorationOffset)
            && ends_in_name(name_of(m, type->id), name)) {
            report_buffer(m, construct);
            return;
        }
}

void repair_per_vertex_inputs(Module *m)
{
    if (!has_any_decoration(m, SpvDecorationPerVertexKHR) || !is_raw_dxc_output(m))
        return;
    Map widened = {0};
    for_each_module_inst(m, inst) {
        if (inst->op == SpvOpStore && !inst->block->prev && copied_parameter(m, inst))
            map_set(&m->scratch, &widened, copied_parameter(m, inst), true);
        else if (is_access_chain(inst) && map_get(&widened, chain_base(m, inst)))
            move_vertex_first(m, inst);
        else if (inst->op == SpvOpCompositeConstruct)
            check_other_layouts(m, inst);
    }
}
