/* In its native mode, DXC's atomics take a storage image from the index that was last assigned in
 * the same function. That is out of date after an `out` or `inout` call.
 *
 *     %image = the heap at (OpLoad %r.descriptor.index)
 *     %texel = OpUntypedImageTexelPointerEXT %image       =>   %texel = OpImageTexelPointer %r
 *
 * The image's own variable is always up to date. */
#include "repair/heap_indices.h"
#include "repair/steps.h"

static bool stores_image(const Module *m, const Inst *inst)
{
    return inst && inst->op == SpvOpStore
           && op_of(m, stored_value_def(m, inst)->type) == SpvOpTypeImage;
}

/* An assignment stores the index and then the image. An initializer stores the image first. */
static const Inst *image_store_beside(const Module *m, const Inst *store)
{
    if (stores_image(m, next_code(store)))
        return next_code(store);
    const Inst *before = previous_code(store);
    if (before && before == stored_value_def(m, store))
        before = previous_code(before);
    return stores_image(m, before) ? before : NULL;
}

/* Only atomics use an image's index. One on a plain heap subscript loads the image as well, so its
 * texel pointer does not come right after the chain. */
static const Inst *index_of_texel_pointer(const Module *m, const Inst *inst)
{
    const Inst *chain = inst->op == SpvOpUntypedImageTexelPointerEXT
                            ? arg_def(m, inst, AT_UntypedImageTexelPointerEXT_Image)
                            : NULL;
    const Inst *index = chain && chain == previous_code(inst) ? heap_index_of(m, chain) : NULL;
    return index ? index_source(m, index) : NULL;
}

static void point_into_variable(Module *m, Inst *texel, Id variable)
{
    Id component = arg(m, def(m, target_type(m, variable)), IMAGE_COMPONENT);
    rewrite_inst(m, texel, SpvOpImageTexelPointer,
                 WORDS(variable, operand_named(m, texel, ROLE_Coordinate),
                       operand_named(m, texel, ROLE_Sample)));
    set_type(m, texel, pointer_type(m, SpvStorageClassImage, component));
}

void repair_heap_images(Module *m)
{
    if (!may_have(m, SpvOpUntypedImageTexelPointerEXT))
        return;
    Map variables = {0};
    for_each_editable_inst(m, inst) {
        const Inst *store = stores_index(m, inst) ? image_store_beside(m, inst) : NULL;
        if (store && !map_get(&variables, accessed_pointer(m, inst)))
            map_set(&m->scratch, &variables, accessed_pointer(m, inst), accessed_pointer(m, store));
        const Inst *index = index_of_texel_pointer(m, inst);
        Id variable = index ? map_get(&variables, index->id) : 0;
        if (variable && op_of(m, target_type(m, variable)) == SpvOpTypeImage)
            point_into_variable(m, inst, variable);
    }
}
