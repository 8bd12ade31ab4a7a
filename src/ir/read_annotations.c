/* Gathers each id's decorations, so that its set is interned once and not once per decoration. */
#include "ir/decorations.h"
#include "ir/diagnostics.h"
#include "ir/edit.h"
#include "ir/reader.h"

typedef Vec(Decoration) DecorationVec;

typedef struct {
    Id target;
    DecorationVec decorations;
} Target;

typedef struct {
    Module *m;
    Vec(Target) targets;
    Map positions; /* from id to position + 1 */
    uint32_t total;
} Gathering;

static void gather(Gathering *g, Id target, Decoration decoration)
{
    Arena *scratch = &g->m->scratch;
    if (!target || target >= g->m->bound)
        malformed(g->m, "a decoration names %%%u, which is out of bounds", target);
    if (++g->total > LIMIT_MODULE_BYTES / 16)
        malformed(g->m, "its decoration groups expand past the size limit");
    if (!map_get(&g->positions, target)) {
        vec_push(scratch, g->targets, (Target){.target = target});
        map_set(scratch, &g->positions, target, g->targets.count);
    }
    DecorationVec *list = &g->targets.items[map_get(&g->positions, target) - 1].decorations;
    vec_push(scratch, *list, decoration);
}

static void gather_direct(Gathering *g, const Inst *inst)
{
    bool on_member = inst->op == SpvOpMemberDecorate || inst->op == SpvOpMemberDecorateString
                     || inst->op == SpvOpMemberDecorateIdEXT;
    bool takes_ids = inst->op == SpvOpDecorateId || inst->op == SpvOpMemberDecorateIdEXT;
    bool takes_text = inst->op == SpvOpDecorateString || inst->op == SpvOpMemberDecorateString;
    uint32_t at = on_member ? 2 : 1;
    Decoration decoration = {
        .member = on_member ? inst->args[1] : NO_MEMBER,
        .kind = inst->args[at],
        .form = takes_ids    ? FORM_IDS
                : takes_text ? FORM_STRINGS
                             : FORM_LITERALS,
        .count = (uint16_t)(inst->count - at - 1),
        .args = inst->args + at + 1,
    };
    for (uint32_t i = 0; takes_ids && i < decoration.count; i++)
        if (decoration.args[i] >= g->m->bound || !def(g->m, decoration.args[i]))
            malformed(g->m, "a decoration uses %%%u, which is never defined", decoration.args[i]);
    gather(g, inst->args[0], decoration);
}

static void gather_group(Gathering *g, const Inst *inst)
{
    uint32_t position = map_get(&g->positions, inst->args[0]);
    if (!position)
        return;
    DecorationVec group = g->targets.items[position - 1].decorations;
    bool on_members = inst->op == SpvOpGroupMemberDecorate;
    for (uint32_t i = 1; i < inst->count; i += on_members ? 2 : 1)
        for (uint32_t n = 0; n < group.count; n++) {
            Decoration decoration = group.items[n];
            decoration.member = on_members ? inst->args[i + 1] : NO_MEMBER;
            gather(g, inst->args[i], decoration);
        }
}

static bool applies_group(const Inst *inst)
{
    return inst->op == SpvOpGroupDecorate || inst->op == SpvOpGroupMemberDecorate;
}

void apply_annotations(Reader *r)
{
    Module *m = r->m;
    Gathering g = {.m = m};
    vec_reserve(&m->scratch, g.targets, r->annotations.count);
    for (uint32_t i = 0; i < r->annotations.count; i++) {
        const Inst *inst = r->annotations.items[i];
        if (inst->op == SpvOpDecorationGroup)
            undefine_id(m, inst->id);
        else if (!applies_group(inst))
            gather_direct(&g, inst);
    }
    for (uint32_t i = 0; i < r->annotations.count; i++)
        if (applies_group(r->annotations.items[i]))
            gather_group(&g, r->annotations.items[i]);
    for (uint32_t i = 0; i < g.targets.count; i++) {
        const Target *t = &g.targets.items[i];
        set_decorations(m, t->target,
                        intern_decorations(m, t->decorations.items, t->decorations.count));
    }
}
