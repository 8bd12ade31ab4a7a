#include "ports.h"

/* What the walk knows of an id. A type or a variable inherits from the ids in its definition. */
typedef struct {
    Key form, place;
    bool is_built_in, holds_position, is_written;
    Id root; /* for a pointer, the variable that it leads into */
} Facts;

typedef struct {
    Listing listing;
    Map numbers;
    Vec(Facts) facts;
} Walk;

/* The pointer lasts until the next call. */
static Facts *facts_of(Walk *walk, Id id)
{
    Arena *arena = walk->listing.arena;
    if (!map_get(&walk->numbers, pair_key(1, id))) {
        vec_push(arena, walk->facts, (Facts){0});
        map_set(arena, &walk->numbers, pair_key(1, id), walk->facts.count);
    }
    return &walk->facts.items[map_get(&walk->numbers, pair_key(1, id)) - 1];
}

/* Those that a device needs in any case are in device_needs.c. */
static bool shapes_interface(uint32_t decoration)
{
    switch (decoration) {
    case SpvDecorationDescriptorSet:
    case SpvDecorationBinding:
    case SpvDecorationLocation:
    case SpvDecorationComponent:
    case SpvDecorationBuiltIn:
    case SpvDecorationBlock:
    case SpvDecorationBufferBlock:
    case SpvDecorationOffset:
    case SpvDecorationArrayStride:
    case SpvDecorationMatrixStride:
    case SpvDecorationRowMajor:
    case SpvDecorationColMajor:
    case SpvDecorationFlat:
    case SpvDecorationNoPerspective:
    case SpvDecorationCentroid:
    case SpvDecorationSample:
        return true;
    default:
        return false;
    }
}

/* Keys are summed, because decorations come in any order. */
static void read_decoration(Walk *walk, const Statement *s)
{
    uint32_t at = operand_word(s, ROLE_Decoration), kind = word_of(s, at);
    if (!shapes_interface(kind))
        return;
    uint32_t member = operand_of(s, ROLE_Member), value = word_of(s, at + 1);
    Facts *facts =
        facts_of(walk, operand_of(s, s->op == SpvOpDecorate ? ROLE_Target : ROLE_StructureType));
    Key key = extend_key(extend_key(kind, member), value);
    facts->form += key;
    facts->is_built_in |= kind == SpvDecorationBuiltIn;
    facts->holds_position |= kind == SpvDecorationBuiltIn && value == SpvBuiltInPosition;
    if (kind == SpvDecorationBuiltIn && s->op != SpvOpDecorate)
        facts->place = kind; /* Blocks of built-ins feed each other, whatever they hold. */
    else if (!member
             && (kind == SpvDecorationLocation || kind == SpvDecorationBuiltIn
                 || (kind == SpvDecorationComponent && value)))
        facts->place += key;
}

static void read_definition(Walk *walk, const Statement *s)
{
    Facts own = *facts_of(walk, s->id);
    own.form = extend_key(own.form, s->op);
    /* A buffer address is a number, and what it points to may not be defined yet. */
    bool is_address = s->op == SpvOpTypePointer
                      && operand_of(s, ROLE_StorageClass) == SpvStorageClassPhysicalStorageBuffer;
    uint32_t result_at = s->type ? 2 : 1;
    uint32_t end = s->op == SpvOpVariable ? operand_word(s, ROLE_Initializer) : s->count;
    const uint8_t *roles = roles_of(&walk->listing, s);
    for (uint32_t i = 1; i < end && i < s->count && !is_address; i++) {
        Facts part = roles[i] == WORD_ID ? *facts_of(walk, s->words[i]) : (Facts){0};
        if (i != result_at)
            own.form = extend_key(own.form, roles[i] == WORD_ID ? part.form : s->words[i]);
        own.place = own.place ? own.place : part.place;
        own.is_built_in |= part.is_built_in;
        own.holds_position |= part.holds_position;
    }
    own.root = s->op == SpvOpVariable || s->op == SpvOpUntypedVariableKHR ? s->id : 0;
    own.is_written = end < s->count;
    *facts_of(walk, s->id) = own;
}

static void read_code(Walk *walk, const Statement *s)
{
    if (s->op == SpvOpLoad || set_used_by(&walk->listing, s) == SET_SHADER_DEBUG)
        return;
    const Statement *type = definition_of(&walk->listing, s->type);
    bool gives_pointer = type && type->op == SpvOpTypePointer;
    const uint8_t *roles = roles_of(&walk->listing, s);
    for (uint32_t i = 1; i < s->count; i++) {
        Id root = roles[i] == WORD_ID ? facts_of(walk, s->words[i])->root : 0;
        if (root && gives_pointer)
            facts_of(walk, s->id)->root = root;
        else if (root)
            facts_of(walk, root)->is_written = true;
    }
}

static void read_entry_point(Walk *walk, const Statement *s, Interface *interface)
{
    uint32_t model = operand_of(s, ROLE_ExecutionModel), name = operand_word(s, ROLE_Name);
    bool has_name = name < s->count && roles_of(&walk->listing, s)[name] == WORD_TEXT;
    interface->model = interface->entry_points.count ? interface->model : model;
    vec_push(walk->listing.arena, interface->entry_points,
             extend_key(key_of_text(has_name ? text_of(s, name) : ""), model));
}

Interface find_interface(Arena *arena, Words module)
{
    Interface interface = {0};
    Walk walk = {.listing = read_listing(arena, module)};
    const Statement *statements = walk.listing.statements.items;
    for (uint32_t i = 0; i < walk.listing.statements.count; i++) {
        const Statement *s = &statements[i];
        if (s->op == SpvOpEntryPoint)
            read_entry_point(&walk, s, &interface);
        else if (s->op == SpvOpDecorate || s->op == SpvOpMemberDecorate)
            read_decoration(&walk, s);
        else if (s->function)
            read_code(&walk, s);
        else if (s->id)
            read_definition(&walk, s);
    }
    for (uint32_t i = 0; i < walk.listing.statements.count; i++) {
        const Statement *s = &statements[i];
        const Facts *facts = facts_of(&walk, s->id);
        uint32_t storage = operand_of(s, ROLE_StorageClass);
        if (s->id && facts->root == s->id && is_outer_storage(storage))
            vec_push(arena, interface.ports,
                     (Port){storage, facts->form, facts->place, facts->is_built_in,
                            facts->holds_position, facts->is_written});
    }
    return interface;
}
