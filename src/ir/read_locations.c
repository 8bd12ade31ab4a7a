/* Turns line and scope markers into locations. */
#include "ir/constants.h"
#include "ir/diagnostics.h"
#include "ir/location.h"
#include "ir/reader.h"
#include "ir/types.h"

Location current_location(Reader *r)
{
    if (r->line_changed)
        r->location.line = r->line.file || r->line.source ? add_line(r->m, r->line) : 0;
    r->line_changed = false;
    return r->location;
}

void start_function_locations(Reader *r, Id function)
{
    r->frames = r->calls = (Map){0};
    r->location.frame = r->function_frame = add_frame(r->m, 0, function, 0);
}

void end_block_locations(Reader *r)
{
    r->line = (Line){0};
    r->line_changed = true;
    r->location.frame = r->function_frame;
}

static uint32_t frame_for(Reader *r, Id scope, uint32_t call)
{
    uint32_t frame = map_get(&r->frames, pair_key(scope, call));
    if (!frame) {
        frame = add_frame(r->m, scope, r->fn->header.id, call);
        map_set(&r->m->scratch, &r->frames, pair_key(scope, call), frame);
    }
    return frame;
}

/* The call site for a DebugInlinedAt that the input already has. */
static uint32_t call_site_for(Reader *r, Id record)
{
    Module *m = r->m;
    InstVec chain = {0};
    SideTable *seen = open_table(m);
    while (record && !map_get(&r->calls, record)) {
        Inst *inst = def(m, record);
        if (!inst || !is_debug_record(inst, DEBUG_INLINED_AT) || !note_once(seen, record))
            break;
        vec_push(&m->scratch, chain, inst);
        record =
            inst->count > AT_DebugInlinedAt_Inlined ? inst->args[AT_DebugInlinedAt_Inlined] : 0;
    }
    close_table(m, seen);
    uint32_t call = record ? map_get(&r->calls, record) : 0;
    while (chain.count) {
        const Inst *inst = vec_pop(chain);
        Location location = {
            add_line(m, (Line){.line = number_at(m, inst, AT_DebugInlinedAt_Line)}),
            frame_for(r, inst->args[AT_DebugInlinedAt_Scope], call)};
        call = add_call_site(m, location);
        m->calls.items[call].record = inst->id;
        map_set(&m->scratch, &r->calls, inst->id, call);
    }
    return call;
}

static bool read_debug_marker(Reader *r, const Inst *inst)
{
    Module *m = r->m;
    uint32_t number = inst->args[AT_ExtInst_Instruction];
    if (number == DEBUG_SCOPE && r->fn) {
        uint32_t call = call_site_for(
            r, inst->count > AT_DebugScope_InlinedAt ? inst->args[AT_DebugScope_InlinedAt] : 0);
        r->location.frame = frame_for(r, inst->args[AT_DebugScope_Scope], call);
    } else if (number == DEBUG_NO_SCOPE) {
        r->location.frame = r->function_frame;
    } else if (number == DEBUG_LINE && ext_set_of(m, inst) == SET_SHADER_DEBUG) {
        r->line.source = inst->args[AT_DebugLine_Source];
        r->line.first_line = number_at(m, inst, AT_DebugLine_LineStart);
        r->line.last_line = number_at(m, inst, AT_DebugLine_LineEnd);
        r->line.first_column = number_at(m, inst, AT_DebugLine_ColumnStart);
        r->line.last_column = number_at(m, inst, AT_DebugLine_ColumnEnd);
        r->line_changed = true;
    } else if (number == DEBUG_NO_LINE) {
        r->line.source = 0;
        r->line_changed = true;
    } else {
        return number == DEBUG_SCOPE;
    }
    return true;
}

bool read_marker(Reader *r, const Inst *inst)
{
    if (inst->op != SpvOpLine && inst->op != SpvOpNoLine)
        return is_debug(inst) && read_debug_marker(r, inst);
    bool ends = inst->op == SpvOpNoLine;
    r->line.file = ends ? 0 : inst->args[AT_Line_File];
    r->line.line = ends ? 0 : inst->args[AT_Line_Line];
    r->line.column = ends ? 0 : inst->args[AT_Line_Column];
    r->line_changed = true;
    return true;
}
