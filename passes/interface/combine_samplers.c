/* Turns the image at a binding into a combined image sampler, which takes the place of the sampler
 * at the same binding. The sampler's variable stays, for dead-code removal to find.
 *
 *     %i = OpLoad %image %texture            =>    %c = OpLoad %sampled_image %texture
 *     %s = OpLoad %sampler %linear
 *     %c = OpSampledImage %sampled_image %i %s */
#include "analysis/uses.h"
#include "interface/common.h"
#include "ir/listing.h"

#include <ctype.h>

/* Reads the next "SET:BINDING". False at the end, and at text that is no pair. */
static bool next_binding(const char **text, uint32_t pair[2])
{
    while (isspace((unsigned char)**text))
        (*text)++;
    return parse_number_pair(text, 0, pair);
}

const char *check_binding_list(const char *bindings)
{
    uint32_t pair[2];
    const char *rest = bindings;
    while (next_binding(&rest, pair))
        continue;
    return *rest || !*bindings ? "expected SET:BINDING pairs, such as \"0:1 0:2\"" : NULL;
}

/* HLSL's t, s and u registers may all share a binding. The image that suits best is the one. */
typedef enum { SUITS_NOT_AT_ALL, SUITS_NO_SAMPLER, SUITS_AS_TEXEL_BUFFER, SUITS_WELL } Suitability;

typedef struct {
    uint32_t set, binding;
    bool is_in_module;
    Suitability best;
    bool is_settled; /* it has an image that is combined already */
    Inst *image, *sampler;
    Id combined_type; /* once the image is found to be loaded */
} Pair;

typedef struct {
    Module *m;
    Vec(Pair) pairs;
    /* The pair, from 1, of each variable and of what is loaded or copied from one. */
    Map pair_of_image, pair_of_sampler;
    InstVec maybe_unused;
} Combiner;

static void add_to_pair(Combiner *c, uint32_t number, Inst *variable, bool is_image)
{
    Module *m = c->m;
    Pair *pair = &c->pairs.items[number - 1];
    Inst **place = is_image ? &pair->image : &pair->sampler;
    if (*place)
        fail(m, variable, "sampled-image-ambiguous",
             "'%s' and '%s' share a binding, so it is unclear which to combine; give one of them "
             "another binding",
             display_name(m, (*place)->id), display_name(m, variable->id));
    require_editable(m, variable, BLOCKS_INTERFACE);
    *place = variable;
    map_set(&m->scratch, is_image ? &c->pair_of_image : &c->pair_of_sampler, variable->id, number);
}

static Suitability suitability(const Module *m, const Inst *variable)
{
    switch (bound_kind(m, variable)) {
    case DESCRIPTOR_SAMPLED_IMAGE:
    case DESCRIPTOR_COMBINED_IMAGE_SAMPLER:
        return SUITS_WELL;
    case DESCRIPTOR_UNIFORM_TEXEL_BUFFER:
        return m->version < SPIRV_VERSION(1, 6) ? SUITS_AS_TEXEL_BUFFER : SUITS_NO_SAMPLER;
    case DESCRIPTOR_STORAGE_IMAGE:
    case DESCRIPTOR_STORAGE_TEXEL_BUFFER:
    case DESCRIPTOR_INPUT_ATTACHMENT:
        return SUITS_NO_SAMPLER;
    default:
        return SUITS_NOT_AT_ALL;
    }
}

/* `variables` are all those at the pair's binding. */
static void fill_pair(Combiner *c, uint32_t number, const BoundVariable *variables, uint32_t count)
{
    Module *m = c->m;
    Pair *pair = &c->pairs.items[number - 1];
    pair->is_in_module = true;
    for (uint32_t i = 0; i < count; i++)
        if (suitability(m, variables[i].variable) > pair->best)
            pair->best = suitability(m, variables[i].variable);

    for (uint32_t i = 0; i < count; i++) {
        Inst *variable = variables[i].variable;
        uint32_t op = op_of(m, target_type(m, variable->id));
        if (op == SpvOpTypeSampler)
            add_to_pair(c, number, variable, false);
        else if (op == SpvOpTypeImage && suitability(m, variable) == pair->best)
            add_to_pair(c, number, variable, true);
        else if (op == SpvOpTypeSampledImage)
            pair->is_settled = true;
    }
}

static void check_pair(Module *m, const Pair *pair)
{
    if (!pair->is_in_module)
        report_warning(m, NULL, "no-such-binding",
                       "--convert-to-sampled-image names binding %u:%u, which the module does not "
                       "have; its bindings are: %s",
                       pair->set, pair->binding, list_bindings(m));
    else if (pair->image || pair->is_settled)
        return;
    else if (pair->sampler)
        report_error(m, pair->sampler, "sampled-image-no-image",
                     "the sampler '%s' has no image at its binding to be combined with; bind "
                     "both to the same place",
                     display_name(m, pair->sampler->id));
    else
        report_warning(m, NULL, "sampled-image-nothing-to-combine",
                       "binding %u:%u stays as it is, because it holds no single image; the "
                       "module's bindings are: %s",
                       pair->set, pair->binding, list_bindings(m));
}

static void find_pairs(Combiner *c, const char *bindings)
{
    Module *m = c->m;
    Map numbers = {0};
    for (uint32_t place[2]; next_binding(&bindings, place);) {
        if (map_get(&numbers, binding_key(place[0], place[1])))
            continue;
        vec_push(&m->scratch, c->pairs, (Pair){.set = place[0], .binding = place[1]});
        map_set(&m->scratch, &numbers, binding_key(place[0], place[1]), c->pairs.count);
    }
    if (!c->pairs.count)
        return;

    BoundVariables bound = find_bound_variables(m);
    for (uint32_t first = 0, end; first < bound.count; first = end) {
        uint64_t place = binding_key_of(m, bound.items[first].variable->id);
        end = first + 1;
        while (end < bound.count && binding_key_of(m, bound.items[end].variable->id) == place)
            end++;
        if (map_get(&numbers, place))
            fill_pair(c, map_get(&numbers, place), &bound.items[first], end - first);
    }
    for (uint32_t i = 0; i < c->pairs.count; i++)
        check_pair(m, &c->pairs.items[i]);
    stop_if_errors(m);
}

static Id combined_type(Module *m, Pair *pair)
{
    if (pair->combined_type)
        return pair->combined_type;

    const Inst *image = def(m, target_type(m, pair->image->id));
    if (pair->best == SUITS_NO_SAMPLER)
        fail(m, pair->image, "sampled-image-not-sampled",
             "'%s' is a storage image or a texel buffer, which cannot have a sampler; take its "
             "binding off the list",
             display_name(m, pair->image->id));
    return pair->combined_type = intern_global(m, SpvOpTypeSampledImage, 0, &image->id, 1, 0);
}

/* What was the image is now taken from the combined descriptor. */
static void rewrite_load(Combiner *c, Inst *load, Pair *pair)
{
    Module *m = c->m;
    Builder b = builder_before(m, load);
    Inst *combined = build(&b, SpvOpLoad, combined_type(m, pair), load->args, load->count);
    set_decorations(m, combined->id, decorations(m, load->id));
    rewrite_inst(m, load, SpvOpImage, &combined->id, 1);
    vec_push(&m->scratch, c->maybe_unused, combined);
}

static void rewrite_sampled_image(Combiner *c, Inst *inst)
{
    Module *m = c->m;
    uint32_t number = map_get(&c->pair_of_sampler, arg(m, inst, AT_SampledImage_Sampler));
    if (!number)
        return;

    Pair *pair = &c->pairs.items[number - 1];
    if (!pair->image)
        return;
    if (map_get(&c->pair_of_image, arg(m, inst, AT_SampledImage_Image)) != number)
        fail(m, inst, "sampled-image-shared-sampler",
             "the sampler '%s' is combined with '%s', but samples another image here; use a "
             "separate sampler",
             display_name(m, pair->sampler->id), display_name(m, pair->image->id));
    set_type(m, inst, combined_type(m, pair));
    rewrite_inst(m, inst, SpvOpLoad, &pair->image->id, 1);
}

/* Passes the pair of an operand on to what is loaded or copied from it, and returns its number. */
static uint32_t inherit_pair(Combiner *c, Map *pair_of, Inst *inst)
{
    Module *m = c->m;
    uint32_t number = map_get(pair_of, only_operand(m, inst));
    if (number) {
        require_editable(m, inst, BLOCKS_INTERFACE);
        map_set(&m->scratch, pair_of, inst->id, number);
    }
    return number;
}

static void rewrite_use(Combiner *c, Inst *inst)
{
    Module *m = c->m;
    if (inst->op == SpvOpSampledImage) {
        rewrite_sampled_image(c, inst);
    } else if (inst->op == SpvOpLoad || inst->op == SpvOpCopyObject) {
        uint32_t image = inherit_pair(c, &c->pair_of_image, inst);
        if (image && is_pointer_type(m, inst->type)) {
            replace_inst(m, inst, only_operand(m, inst));
            return;
        }
        if (image && inst->op == SpvOpLoad)
            rewrite_load(c, inst, &c->pairs.items[image - 1]);
        if (image || inherit_pair(c, &c->pair_of_sampler, inst))
            vec_push(&m->scratch, c->maybe_unused, inst);
    }
}

/* An image that is only ever passed by pointer can stay as it is. One that is also loaded cannot.
 */
static void check_pointer_uses(const Combiner *c, const Inst *user)
{
    Module *m = c->m;
    for_each_id_arg(user, i) {
        Id id = arg(m, user, i);
        uint32_t number = op_of(m, id) == SpvOpVariable ? map_get(&c->pair_of_image, id) : 0;
        if (number && c->pairs.items[number - 1].combined_type)
            fail(m, user, "interface-used-whole",
                 "'%s' must change its type, but %s needs it as it is; inline the functions that "
                 "it is passed to",
                 display_name(m, id), opcode_name(user->op));
    }
}

void convert_to_sampled_image(Module *m, const char *bindings)
{
    Combiner c = {.m = m};
    find_pairs(&c, bindings);
    if (!c.pair_of_image.count)
        return;

    for_each_function(m, fn) {
        InstVec code = code_in_order(m, fn);
        c.maybe_unused.count = 0;
        for (uint32_t i = 0; i < code.count; i++)
            rewrite_use(&c, code.items[i]);
        remove_if_unused(m, fn, &c.maybe_unused);
    }
    for_each_module_inst(m, inst)
        if (inst->op != SpvOpLoad && !is_debug(inst))
            check_pointer_uses(&c, inst);

    for (uint32_t i = 0; i < c.pairs.count; i++) {
        const Pair *pair = &c.pairs.items[i];
        if (pair->combined_type)
            set_type(m, pair->image,
                     pointer_type(m, storage_class(m, pair->image->type), pair->combined_type));
    }
}
