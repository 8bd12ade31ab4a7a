/* HLSL lets a cbuffer hold resources. The data keeps the block's binding, and each resource, in the
 * order of declaration, takes the lowest binding of the set that no variable has. */
#include "check/program.h"

typedef struct {
    Program *program;
    Map taken;
    uint32_t set, next;
    uint64_t *end; /* of the variable's table so far */
} Assigner;

static uint64_t binding_key(uint32_t set, uint32_t binding)
{
    return pair_key(set | 1u << 31, binding);
}

static void assign(Assigner *assigner, const Shape *shape)
{
    if (!shape->descriptors)
        return;
    if (shape->leaf->sort == SORT_STRUCT) {
        for (uint32_t i = 0; i < shape->length; i++)
            assign(assigner, shape->fields ? shape->fields[i].shape : shape->element);
        return;
    }
    while (map_get(&assigner->taken, binding_key(assigner->set, assigner->next)))
        assigner->next++;
    map_set(assigner->program->arena, &assigner->taken, binding_key(assigner->set, assigner->next),
            1);
    for (uint32_t i = 0; i < shape->descriptors; i++)
        *assigner->end++ = pair_key(assigner->next, i);
}

void assign_spare_bindings(Program *program)
{
    enum { MOST_RESOURCES = 1 << 16 };
    Assigner assigner = {.program = program};
    for (uint32_t i = 0; i < program->variables.count; i++) {
        const Variable *variable = &program->variables.items[i];
        map_set(program->arena, &assigner.taken, binding_key(variable->set, variable->binding), 1);
    }
    for (uint32_t i = 0; i < program->variables.count; i++) {
        Variable *variable = &program->variables.items[i];
        const Shape *block = variable->shape;
        if (!block->leaf->is_block || !block->descriptors)
            continue;
        if (!block->is_block || block->descriptors > MOST_RESOURCES)
            refuse_module(program->listing->refusal,
                          "it has an array of blocks that hold resources");
        variable->spare_bindings = assigner.end =
            arena_array(program->arena, uint64_t, block->descriptors);
        assigner.set = variable->set;
        assigner.next = 0;
        assign(&assigner, block);
    }
}
