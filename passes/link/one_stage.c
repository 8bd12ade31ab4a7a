/* The two halves of removing dead outputs, for a host that takes a pipeline's stages one at a time
 * and carries the list of what is read from each to the one before. They know whole locations. */
#include "link/boundary.h"

#include "module/stages.h"
#include "optimize/engine.h"
#include "text/words.h"

#define BLANKS " ,\t\n"

enum { BUILT_INS_PASSED = SpvBuiltInCullDistance + 1 };

typedef struct {
    bool locations[MOST_LOCATIONS], built_ins[BUILT_INS_PASSED];
} LiveSet;

static void add_live_port(const Module *m, const Port *port, LiveSet *live)
{
    for (uint32_t lane = 0; has_location(port) && lane < port->lanes; lane++)
        live->locations[lane_location(m, port, lane)] |= port->read >> lane & 1;
    if (port->space == SPACE_BUILT_INS && is_passed_built_in(port->number))
        live->built_ins[port->number] |= port->read != 0;
}

LiveInputs find_live_inputs(Module *m, Arena *arena)
{
    EntryPoint *entry = only_entry_point(m, "finding live inputs");
    ArenaMark mark = arena_mark(&m->scratch);
    Interface inputs = survey_interface(m, entry, SIDE_INPUTS);
    LiveSet live = {0};
    for_each_port(&inputs, port) add_live_port(m, port, &live);
    arena_rewind(&m->scratch, mark);

    LiveInputs found = {0};
    for (uint32_t location = 0; location < MOST_LOCATIONS; location++)
        if (live.locations[location] || !inputs.is_understood)
            vec_push(arena, found.locations, location);
    /* The rasterizer reads the built-ins on behalf of a fragment shader. */
    bool reads_all = entry->model == SpvExecutionModelFragment || !inputs.is_understood;
    for (uint32_t built_in = 0; built_in < BUILT_INS_PASSED; built_in++)
        if (is_passed_built_in(built_in) && (reads_all || live.built_ins[built_in]))
            vec_push(arena, found.built_ins, built_in);
    return found;
}

static bool take_built_in(const char **text, LiveSet *live)
{
    for (uint32_t built_in = 0; built_in < BUILT_INS_PASSED; built_in++) {
        const char *name =
            is_passed_built_in(built_in) ? enumerant_name(KIND_BuiltIn, built_in) : 0;
        if (name && strncmp(*text, name, strlen(name)) == 0) {
            *text += strlen(name);
            live->built_ins[built_in] = true;
            return true;
        }
    }
    return false;
}

static bool parse_live_list(const char *text, LiveSet *live)
{
    while (*(text += strspn(text, BLANKS))) {
        uint32_t location = MOST_LOCATIONS;
        if (!take_built_in(&text, live) && !take_unsigned(&text, &location))
            return false;
        if (*text && !strchr(BLANKS, *text))
            return false;
        if (location < MOST_LOCATIONS)
            live->locations[location] = true;
    }
    return true;
}

const char *check_live_list(const char *list)
{
    return parse_live_list(list, &(LiveSet){0})
               ? NULL
               : "it must list locations, Position, PointSize, ClipDistance or CullDistance";
}

static uint32_t listed_lanes(const Module *m, const Port *port, const LiveSet *live)
{
    if (!has_location(port))
        return port->space == SPACE_PAYLOAD || !is_passed_built_in(port->number)
               || live->built_ins[port->number];
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < port->lanes; lane++)
        lanes |= (uint32_t)live->locations[lane_location(m, port, lane)] << lane;
    return lanes;
}

void eliminate_dead_outputs(Module *m, const char *list)
{
    EntryPoint *entry = only_entry_point(m, "--eliminate-dead-outputs");
    Stages stage = stage_of_model(entry->model);
    if (!(stage
          & (STAGE_VERTEX | STAGE_TESSELLATION_CONTROL | STAGE_TESSELLATION_EVALUATION
             | STAGE_GEOMETRY | STAGE_MESH)))
        fail(m, NULL, "no-next-stage",
             "--eliminate-dead-outputs is for a stage whose outputs go to another, but this is a "
             "%s shader; leave the flag out",
             stage_name(stage));
    LiveSet live = {0};
    parse_live_list(list, &live);
    Interface outputs = survey_interface(m, entry, SIDE_OUTPUTS);
    for_each_port(&outputs, port) port->wanted = listed_lanes(m, port, &live);
    if (outputs.is_understood && remove_dead_stores(&outputs))
        for_each_function(m, fn)
            optimize_function(m, fn, FEATURE_FOLD | FEATURE_DEAD_CODE);
}
