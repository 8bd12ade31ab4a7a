/* DXC writes a mesh output only where the entry function, or one that repeats `vertices`, assigns
 * it. A helper's plain `out` parameter gets a local stand-in, which is never copied out.
 *
 *     %p = OpAccessChain %stand_in %i %member   =>   the same, and
 *          OpStore %p %value                         OpStore (OpAccessChain %output %i) %value
 *
 * Copying the stand-in out at the end would race with the other invocations, so each store to it is
 * repeated on the output. The stand-ins' members match the outputs in order. */
#include "legalize/derivation.h"
#include "legalize/layouts.h"
#include "optimize/steps.h"
#include "repair/steps.h"

/* A member of a stand-in's element that is no struct, or the element of the indices. */
typedef struct {
    Id type;
    uint32_t length; /* of the stand-in */
    Id output;       /* 0 where the module does not tell */
} Leaf;

typedef struct {
    Module *m;
    Function *wrapper;
    Vec(Leaf) leaves;
    Map first_leaves; /* from a stand-in to the position + 1 of its first leaf */
    Map leaf_counts;  /* by struct */
    Words outputs;    /* but for those below */
    Words distances;  /* DXC gathers all clip distances in one output, and all cull distances */
    Id indices;
    bool flips_y;
} Mesh;

static void find_outputs(Mesh *mesh, const EntryPoint *entry)
{
    Module *m = mesh->m;
    for_each_in(m->globals, inst) {
        if (!is_variable_in(inst, SpvStorageClassOutput)
            || op_of(m, target_type(m, inst->id)) != SpvOpTypeArray
            || !contains_word(entry->interface.items, entry->interface.count, inst->id))
            continue;
        switch (built_in_of(m, inst->id)) {
        case SpvBuiltInClipDistance:
        case SpvBuiltInCullDistance:
            vec_push(&m->scratch, mesh->distances, inst->id);
            break;
        case SpvBuiltInPrimitivePointIndicesEXT:
        case SpvBuiltInPrimitiveLineIndicesEXT:
        case SpvBuiltInPrimitiveTriangleIndicesEXT:
        case SpvBuiltInPrimitiveIndicesNV:
            mesh->indices = inst->id;
            break;
        default:
            vec_push(&m->scratch, mesh->outputs, inst->id);
        }
    }
}

static void add_leaves(Mesh *mesh, Id type, uint32_t length)
{
    Module *m = mesh->m;
    if (op_of(m, type) != SpvOpTypeStruct) {
        vec_push(&m->scratch, mesh->leaves, ((Leaf){.type = type, .length = length}));
        return;
    }
    uint32_t first = mesh->leaves.count;
    for (uint32_t i = 0, count = parts_to_spell_out(m, NULL, type); i < count; i++)
        add_leaves(mesh, element_type(m, type, i), length);
    map_set(&m->scratch, &mesh->leaf_counts, type, mesh->leaves.count - first);
}

static uint32_t leaf_count(const Mesh *mesh, Id type)
{
    return op_of(mesh->m, type) == SpvOpTypeStruct ? map_get(&mesh->leaf_counts, type) : 1;
}

static bool fits_output(Module *m, const Leaf *leaf, Id output)
{
    Id array = target_type(m, output), element = element_type(m, array, 0);
    return element_count(m, array) == leaf->length
           && (element == leaf->type || differ_in_layout(m, element, leaf->type));
}

/* For each of the first `count` leaves, the output that it gets when all are taken as early as they
 * fit, or else as late. NULL if some output is left over. */
static const Id *match_outputs(Mesh *mesh, uint32_t count, bool from_end)
{
    Id *matched = arena_array(&mesh->m->scratch, Id, count);
    uint32_t taken = 0, total = mesh->outputs.count;
    for (uint32_t n = 0; n < count && taken < total; n++) {
        uint32_t leaf = from_end ? count - 1 - n : n;
        Id output = mesh->outputs.items[from_end ? total - 1 - taken : taken];
        if (fits_output(mesh->m, &mesh->leaves.items[leaf], output)) {
            matched[leaf] = output;
            taken++;
        }
    }
    return taken == total ? matched : NULL;
}

/* The leaves that no output takes are distances. Their places are known only if there is one. */
static void assign_outputs(Mesh *mesh)
{
    Module *m = mesh->m;
    uint32_t count = mesh->leaves.count;
    const Id *early = match_outputs(mesh, count, false), *late = match_outputs(mesh, count, true);
    bool has_one_distance = mesh->distances.count == 1 && count == mesh->outputs.count + 1;
    if (!early || !late || (count != mesh->outputs.count && !mesh->distances.count))
        return;
    for (uint32_t n = 0; n < count; n++) {
        Leaf *leaf = &mesh->leaves.items[n];
        if (early[n] == late[n])
            leaf->output = early[n];
        if (early[n] || late[n] || !has_one_distance)
            continue;
        Id all = element_type(m, target_type(m, mesh->distances.items[0]), 0);
        if (element_count(m, all) == component_count(m, leaf->type)
            && element_type(m, all, 0) == component_type(m, leaf->type))
            leaf->output = mesh->distances.items[0];
    }
}

/* Only the outputs of a mesh shader are arrays. */
static bool is_stand_in(const Module *m, Id argument)
{
    return is_variable_in(def(m, argument), SpvStorageClassFunction)
           && op_of(m, target_type(m, argument)) == SpvOpTypeArray;
}

static void add_stand_ins(Mesh *mesh, const Inst *call, bool wants_structs)
{
    Module *m = mesh->m;
    for (uint32_t i = 0; i < called_function(m, call)->params.count; i++) {
        Id argument = call_argument(m, call, i), array = target_type(m, argument);
        if (!is_stand_in(m, argument)
            || (op_of(m, element_type(m, array, 0)) == SpvOpTypeStruct) != wants_structs)
            continue;
        map_set(&m->scratch, &mesh->first_leaves, argument, mesh->leaves.count + 1);
        add_leaves(mesh, element_type(m, array, 0), element_count(m, array));
        if (!wants_structs && mesh->indices
            && fits_output(m, &vec_last(mesh->leaves), mesh->indices))
            vec_last(mesh->leaves).output = mesh->indices;
    }
}

/* Under -fvk-invert-y, DXC negates y in each position that it stores itself. */
static bool stores_flipped_position(const Module *m, const Inst *inst)
{
    if (inst->op != SpvOpStore
        || built_in_of(m, root_of(m, accessed_pointer(m, inst))->id) != SpvBuiltInPosition)
        return false;
    const Inst *insert = stored_value_def(m, inst);
    const Inst *negated =
        insert->op == SpvOpCompositeInsert ? inserted_object_def(m, insert) : NULL;
    const Inst *y = negated && negated->op == SpvOpFNegate ? only_operand_def(m, negated) : NULL;
    return y && y->op == SpvOpCompositeExtract && extracted_from(m, y) == inserted_into(m, insert);
}

static bool records_flipping(const Module *m)
{
    for_each_in(m->processes, process)
        if (strstr(arg_text(process, AT_ModuleProcessed_Process), "-fvk-invert-y"))
            return true;
    return m->settings.source.inverts_y;
}

/* `path` selects a component of the position, or is empty. */
static Id flip_y(Builder *b, Id value, Words path)
{
    Module *m = b->m;
    Id type = type_of(m, value);
    if (path.count) {
        Id is_y = BUILD(b, SpvOpIEqual, bool_type(m), path.items[0],
                        scalar_constant(m, type_of(m, path.items[0]), 1));
        return build_select(b, is_y, BUILD(b, SpvOpFNegate, type, value), value);
    }
    Id y = build_extract(b, value, 1);
    return BUILD(b, SpvOpCompositeInsert, type, BUILD(b, SpvOpFNegate, type_of(m, y), y), value, 1);
}

/* A store that is being repeated. */
typedef struct {
    Mesh *mesh;
    Builder b;
    Id element; /* the index of the vertex or primitive */
    Words path; /* the indices that lead on into a leaf */
    bool is_lost;
} Write;

static void write_leaf(Write *w, const Leaf *leaf, Id value)
{
    Module *m = w->mesh->m;
    w->is_lost |= !leaf->output;
    if (!leaf->output)
        return;
    Id pointer = build_chain(&w->b, build_chain(&w->b, leaf->output, &w->element, 1), w->path.items,
                             w->path.count);
    if (w->mesh->flips_y && built_in_of(m, leaf->output) == SpvBuiltInPosition)
        value = flip_y(&w->b, value, w->path);
    if (w->path.count
        || !contains_word(w->mesh->distances.items, w->mesh->distances.count, leaf->output)) {
        build_store(&w->b, pointer, change_layout(&w->b, value, target_type(m, pointer)));
        return;
    }
    for (uint32_t i = 0, count = component_count(m, leaf->type); i < count; i++)
        build_store(&w->b, build_chain(&w->b, pointer, WORDS(uint_constant(m, i))),
                    count > 1 ? build_extract(&w->b, value, i) : value);
}

static void write_part(Write *w, uint32_t leaf, Id type, Id value)
{
    Module *m = w->mesh->m;
    if (op_of(m, type) != SpvOpTypeStruct) {
        write_leaf(w, &w->mesh->leaves.items[leaf], value);
        return;
    }
    for (uint32_t i = 0, count = parts_to_spell_out(m, w->b.before, type); i < count; i++) {
        write_part(w, leaf, element_type(m, type, i), build_extract(&w->b, value, i));
        leaf += leaf_count(w->mesh, element_type(m, type, i));
    }
}

/* Follows `indices`, which start with the element's, through the structs of a stand-in. */
static void write_element(Write *w, uint32_t leaf, Id type, Words indices, Id value)
{
    Module *m = w->mesh->m;
    uint32_t taken = 1, member = 0;
    for (; taken < indices.count && op_of(m, type) == SpvOpTypeStruct; taken++) {
        if (!constant_index(m, indices.items[taken], &member) || member >= element_count(m, type))
            malformed(m, "a mesh output has no such member");
        for (uint32_t i = 0; i < member; i++)
            leaf += leaf_count(w->mesh, element_type(m, type, i));
        type = element_type(m, type, member);
    }
    w->element = indices.items[0];
    w->path = (Words){.items = indices.items + taken, .count = indices.count - taken};
    write_part(w, leaf, type, value);
}

/* DXC assigns a swizzle by storing the whole vector, with the other components loaded from the
 * stand-in. The output may have newer ones, so only the assigned components go there. */
static bool write_swizzle(Write *w, uint32_t leaf, Id type, Words indices, const Inst *store)
{
    Module *m = w->mesh->m;
    const Inst *shuffle = stored_value_def(m, store);
    const Inst *old =
        shuffle->op == SpvOpVectorShuffle ? arg_def(m, shuffle, AT_VectorShuffle_Vector1) : NULL;
    if (!old || old->op != SpvOpLoad || accessed_pointer(m, old) != accessed_pointer(m, store))
        return false;
    vec_push(&m->scratch, indices, 0);
    for (uint32_t i = 0; i < component_count(m, shuffle->type); i++) {
        if (shuffle->args[AT_VectorShuffle_Components + i] == i)
            continue;
        vec_last(indices) = uint_constant(m, i);
        write_element(w, leaf, type, indices, build_extract(&w->b, shuffle->id, i));
    }
    return true;
}

static void repeat_store(Mesh *mesh, Inst *store)
{
    Module *m = mesh->m;
    Derivation place = derivation_of(m, accessed_pointer(m, store));
    uint32_t first_leaf = map_get(&mesh->first_leaves, place.root->id);
    if (!first_leaf--)
        return;
    Words indices = indices_of(m, place);
    Write w = {.mesh = mesh, .b = builder_before(m, store)};
    Id array = target_type(m, place.root->id), type = element_type(m, array, 0),
       value = stored_value(m, store);
    if (indices.count && !write_swizzle(&w, first_leaf, type, indices, store))
        write_element(&w, first_leaf, type, indices, value);
    for (uint32_t i = 0, count = indices.count ? 0 : parts_to_spell_out(m, store, array); i < count;
         i++) {
        w.element = uint_constant(m, i);
        write_part(&w, first_leaf, type, build_extract(&w.b, value, i));
    }
    if (w.is_lost)
        report_error(m, store, "mesh-output-lost",
                     "DXC drops what a helper writes to a mesh output through an 'out' parameter, "
                     "and the module does not tell which output this is; return the value from the "
                     "helper, and assign the output in the entry function");
}

static void repeat_stores(Mesh *mesh)
{
    Module *m = mesh->m;
    InstVec stores = {0};
    for_each_inst_of(mesh->wrapper, inst) {
        mesh->flips_y |= stores_flipped_position(m, inst);
        if (inst->op == SpvOpStore)
            vec_push(&m->scratch, stores, inst);
        for (uint32_t i = AT_FunctionCall_Arguments;
             inst->op == SpvOpFunctionCall && i < inst->count; i++)
            if (map_get(&mesh->first_leaves, root_of(m, arg(m, inst, i))->id))
                report_error(m, inst, "mesh-output-lost",
                             "DXC drops what a helper writes to a mesh output through an 'out' "
                             "parameter, and this one cannot be inlined; return the value from "
                             "the helper, and assign the output in the entry function");
    }
    for (uint32_t n = 0; n < stores.count; n++)
        repeat_store(mesh, stores.items[n]);
}

static bool writes_stand_in(const Module *m, const Inst *call, const Map *assigned)
{
    const InstVec *parameters = &called_function(m, call)->params;
    for (uint32_t i = 0; i < parameters->count; i++)
        if (is_stand_in(m, call_argument(m, call, i))
            && map_get(assigned, parameters->items[i]->id))
            return true;
    return false;
}

/* Lets each function that is given a part of a stand-in be inlined, from the callers down. */
static void allow_inlining(const Mesh *mesh)
{
    Module *m = mesh->m;
    FunctionVec order = functions_reached_from(m, &mesh->wrapper, 1);
    Map given = {0};
    for (uint32_t n = order.count; n--;)
        for_each_inst_of(order.items[n], inst)
            for (uint32_t i = AT_FunctionCall_Arguments;
                 inst->op == SpvOpFunctionCall && i < inst->count; i++) {
                Id root = root_of(m, arg(m, inst, i))->id;
                if (!map_get(&mesh->first_leaves, root) && !map_get(&given, root))
                    continue;
                Function *callee = called_function(m, inst);
                set_dont_inline(m, callee, false);
                map_set(&m->scratch, &given,
                        callee->params.items[i - AT_FunctionCall_Arguments]->id, true);
            }
}

void connect_mesh_outputs(Module *m)
{
    if (!has_capability(m, SpvCapabilityMeshShadingEXT)
        && !has_capability(m, SpvCapabilityMeshShadingNV))
        return;
    Map assigned = assigned_parameters(m);
    Vec(Mesh) meshes = {0};
    for (uint32_t i = 0; i < m->entry_points.count; i++) {
        const EntryPoint *entry = &m->entry_points.items[i];
        bool is_mesh =
            entry->model == SpvExecutionModelMeshEXT || entry->model == SpvExecutionModelMeshNV;
        const Inst *call = is_mesh ? source_call(m, entry) : NULL;
        if (!call || !writes_stand_in(m, call, &assigned))
            continue;
        require_editable(m, call, BLOCKS_LEGALIZATION);
        Mesh mesh = {.m = m, .wrapper = call->block->function, .flips_y = records_flipping(m)};
        find_outputs(&mesh, entry);
        add_stand_ins(&mesh, call, true);
        assign_outputs(&mesh);
        add_stand_ins(&mesh, call, false);
        allow_inlining(&mesh);
        vec_push(&m->scratch, meshes, mesh);
    }
    /* A helper may serve ordinary locals too, so only its inlined copies tell what it writes. */
    Engine engine = start_engine(m);
    if (meshes.count)
        inline_functions(&engine, FEATURE_INLINE, false);
    for (uint32_t n = 0; n < meshes.count; n++)
        repeat_stores(&meshes.items[n]);
}
