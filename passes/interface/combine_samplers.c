/* Turns the image at a binding into a combined image sampler, which takes the place of the sampler
 * at the same binding. The sampler's variable stays, for dead-code removal to find. */
#include "interface/common.h"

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

typedef struct {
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
    require_editable(m, variable);
    *place = variable;
    map_set(&m->scratch, is_image ? &c->pair_of_image : &c->pair_of_sampler, variable->id, number);
}

static void find_pairs(Combiner *c, const char *bindings)
{
    Module *m = c->m;
    Map numbers = {0};
    for (uint32_t place[2]; next_binding(&bindings, place);) {
        vec_push(&m->scratch, c->pairs, (Pair){0});
        map_set(&m->scratch, &numbers, binding_key(place[0], place[1]), c->pairs.count);
    }

    if (!c->pairs.count)
        return;

    for_each_in(m->globals, inst) {
        uint32_t number = is_bound(m, inst) ? map_get(&numbers, binding_key_of(m, inst->id)) : 0;
        uint32_t kind = number ? op_of(m, target_type(m, inst->id)) : SpvOpNop;
        if (kind == SpvOpTypeImage || kind == SpvOpTypeSampler)
            add_to_pair(c, number, inst, kind == SpvOpTypeImage);
    }

    for (uint32_t i = 0; i < c->pairs.count; i++) {
        const Pair *pair = &c->pairs.items[i];
        if (pair->sampler && !pair->image)
            report_error(m, pair->sampler, "sampled-image-no-image",
                         "the sampler '%s' has no image at its binding to be combined with; bind "
                         "both to the same place",
                         display_name(m, pair->sampler->id));
    }
    stop_if_errors(m);
}

static Id combined_type(Module *m, Pair *pair)
{
    if (pair->combined_type)
        return pair->combined_type;

    const Inst *image = def(m, target_type(m, pair->image->id));
    DescriptorKind kind = descriptor_kind(m, image->id);
    if (kind != DESCRIPTOR_SAMPLED_IMAGE
        && (kind != DESCRIPTOR_UNIFORM_TEXEL_BUFFER || m->version >= SPIRV_VERSION(1, 6)))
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
    uint32_t number = map_get(&c->pair_of_sampler, arg(m, inst, 1));
    if (!number)
        return;

    Pair *pair = &c->pairs.items[number - 1];
    if (map_get(&c->pair_of_image, arg(m, inst, 0)) != number)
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
    uint32_t number = map_get(pair_of, arg(m, inst, 0));
    if (number) {
        require_editable(m, inst);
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
            replace_inst(m, inst, arg(m, inst, 0));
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
    for_each_function(m, fn)
        for_each_block(fn, block)
            for_each_inst(block, inst)
                if (inst->op != SpvOpLoad && !is_debug(inst))
                    check_pointer_uses(&c, inst);

    for (uint32_t i = 0; i < c.pairs.count; i++) {
        const Pair *pair = &c.pairs.items[i];
        if (pair->combined_type)
            set_type(m, pair->image,
                     pointer_type(m, storage_class(m, pair->image->type), pair->combined_type));
    }
}
