/* A driver may assume that two memory objects do not overlap, unless both are Aliased (SPIR-V
 * 2.18.2). Each OpBufferPointerEXT is such an object, and so is each of the arrays with which DXC
 * emulates one heap, although any two may reach the same slot.
 *
 *     %a = OpBufferPointerEXT %words %slot          OpDecorate %a Aliased
 *     %b = OpBufferPointerEXT %bytes %slot    =>    OpDecorate %b Aliased
 *
 * The images of a native heap all come from one variable, so they need nothing. */
#include "heap/steps.h"

/* Memory objects that may overlap each other. */
typedef struct {
    InstVec objects;
    bool repeats; /* one of them may run many times, or be copied by a later pass */
    bool holds_images, is_written;
} Group;

typedef struct {
    Module *m;
    Vec(Group) groups;
    Map group_of;      /* from an object to its group's number, counted from 1 */
    Map by_binding[2]; /* the same from a binding, for buffers and for images */
    Map cleaned;       /* the structs that have no Restrict member left */
} Aliasing;

enum { NATIVE_GROUP = 1 };

static Group *join(Aliasing *a, uint32_t number, Inst *object)
{
    if (number > a->groups.count)
        vec_push(&a->m->scratch, a->groups, (Group){0});
    Group *group = &a->groups.items[number - 1];
    vec_push(&a->m->scratch, group->objects, object);
    map_set(&a->m->scratch, &a->group_of, object->id, number);
    return group;
}

static void group_bound_view(Aliasing *a, const View *view)
{
    Module *m = a->m;
    bool is_image =
        view->kind == DESCRIPTOR_STORAGE_IMAGE || view->kind == DESCRIPTOR_STORAGE_TEXEL_BUFFER;
    if (!is_image && view->kind != DESCRIPTOR_STORAGE_BUFFER)
        return;
    /* The complement keeps set 0, binding 0 from being the key that a map cannot hold. */
    uint64_t key = ~pair_key(view->set, view->binding);
    Map *numbers = &a->by_binding[is_image];
    uint32_t number = map_get(numbers, key) ? map_get(numbers, key) : a->groups.count + 1;
    map_set(&m->scratch, numbers, key, number);
    join(a, number, view->variable)->holds_images = is_image;
}

static void group_buffer_pointers(Aliasing *a, Function *fn)
{
    Module *m = a->m;
    bool is_called = !is_entry_point(m, fn);
    analyze_cfg(m, fn);
    for_each_block(fn, block)
        for_each_inst(block, inst)
            if (inst->op == SpvOpBufferPointerEXT
                && storage_class(m, inst->type) == SpvStorageClassStorageBuffer)
                join(a, NATIVE_GROUP, inst)->repeats |= is_called || block->cfg.loop;
}

/* Whatever else takes a pointer may write through it, or hand it to something that does. */
static bool only_reads_pointers(const Inst *inst)
{
    return inst->op == SpvOpLoad || inst->op == SpvOpArrayLength
           || inst->op == SpvOpUntypedArrayLengthKHR || is_derivation_step(inst) || is_debug(inst);
}

static void note_written_pointers(Aliasing *a, const Inst *inst)
{
    Module *m = a->m;
    for_each_id_arg(inst, i) {
        Id operand = arg(m, inst, i);
        if (!is_pointer_type(m, type_of(m, operand)))
            continue;
        uint32_t number = map_get(&a->group_of, root_of(m, operand)->id);
        if (number)
            a->groups.items[number - 1].is_written = true;
    }
}

static void find_writes(Aliasing *a)
{
    bool images_are_written = false;
    for_each_module_inst(a->m, inst) {
        images_are_written |= inst->op == SpvOpImageWrite || inst->op == SpvOpImageTexelPointer
                              || inst->op == OP_UNKNOWN;
        if (!only_reads_pointers(inst))
            note_written_pointers(a, inst);
    }
    for (uint32_t i = 0; i < a->groups.count; i++)
        a->groups.items[i].is_written |= a->groups.items[i].holds_images && images_are_written;
}

static void allow_overlap(Aliasing *a, const Group *group)
{
    Module *m = a->m;
    for (uint32_t i = 0; i < group->objects.count; i++) {
        const Inst *object = group->objects.items[i];
        undecorate(m, object->id, SpvDecorationRestrict);
        /* A bound buffer that shares the struct only loses a promise, which is safe. */
        remove_restrict_from_members(m, pointee_type(m, object->type), &a->cleaned);
        if (group->is_written)
            decorate(m, object->id, SpvDecorationAliased);
    }
}

void allow_heap_aliasing(Module *m)
{
    Aliasing a = {.m = m};
    vec_push(&m->scratch, a.groups, (Group){0});
    View view;
    for_each_in(m->globals, inst)
        if (find_view(m, inst, &view))
            group_bound_view(&a, &view);
    for_each_function(m, fn)
        if (fn->first && may_have(m, SpvOpBufferPointerEXT))
            group_buffer_pointers(&a, fn);

    bool knows_writes = false;
    for (uint32_t i = 0; i < a.groups.count; i++) {
        if (a.groups.items[i].objects.count < 2 && !a.groups.items[i].repeats)
            continue;
        if (!knows_writes)
            find_writes(&a);
        knows_writes = true;
        allow_overlap(&a, &a.groups.items[i]);
    }
}
