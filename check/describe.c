/* Puts what a trial found into words. */
#include "check/floats.h"
#include "check/interface.h"
#include "check/trial.h"

typedef unsigned long long Printed;

static const char *descriptor_text(const Trial *trial, Address address)
{
    static const char kinds[][16] = {"buffer", "uniform buffer", "image", "sampler", "scene"};
    if (address.set != IN_HEAP)
        return arena_format(
            trial->arena, "the %s at set %u, binding %u%s", kinds[address.kind], address.set,
            address.binding,
            address.element ? arena_format(trial->arena, ", element %llu", (Printed)address.element)
                            : "");
    CheckHeap heap = address.binding == CHECK_SAMPLERS ? CHECK_SAMPLERS : CHECK_RESOURCES;
    uint64_t stride = slot_stride(machine_of(trial, 0, 0)->program, heap);
    return arena_format(trial->arena, "the %s %s slot %llu of the heap", kinds[address.kind],
                        address.element % stride ? "partway into" : "in",
                        (Printed)(address.element / stride));
}

static const char *resource_text(const Trial *trial, Address address)
{
    switch (address.kind) {
    case RESOURCE_STORAGE:
    case RESOURCE_UNIFORM:
    case RESOURCE_IMAGE:
    case RESOURCE_SAMPLER:
    case RESOURCE_SCENE:
        return descriptor_text(trial, address);
    case RESOURCE_PAYLOAD:
        return arena_format(trial->arena, "the %s variable",
                            enumerant_name(KIND_StorageClass, address.binding));
    case RESOURCE_ARGUMENT:
        return arena_format(trial->arena, "argument %u", address.binding + 1);
    default:
        return "device memory";
    }
}

static const char *spot_text(Arena *arena, uint64_t spot)
{
    uint32_t vertex = (uint32_t)(spot >> SPOT_VERTEX_SHIFT), component = spot & SPOT_COMPONENTS;
    const char *of = vertex ? arena_format(arena, " of element %u", vertex) : "";
    if (spot & SPOT_BUILT_IN)
        return arena_format(arena, "output %s[%u]%s",
                            enumerant_name(KIND_BuiltIn, built_in_of(spot)),
                            component & ((1u << SPOT_BUILT_IN_SHIFT) - 1), of);
    return arena_format(arena, "output location %u, component %u%s", component / 4, component % 4,
                        of);
}

static const char *effect_text(const Trial *trial, const Place *place)
{
    Arena *arena = trial->arena;
    uint64_t number = place->offset >> EFFECT_SHIFT,
             part = place->offset & width_mask(EFFECT_SHIFT);
    if (!part)
        return arena_format(arena, "effect %llu", (Printed)number);
    const Place *head = known_place(&trial->world, place->resource, number << EFFECT_SHIFT);
    return arena_format(arena, "%s of effect %llu (%s)",
                        part & EFFECT_OUTPUTS ? spot_text(arena, (uint32_t)part)
                                              : arena_format(arena, "scalar %llu", (Printed)part),
                        (Printed)number, opcode_name((uint32_t)head->contents[RUN_FIRST].bits));
}

static const char *place_text(const Trial *trial, const Place *place)
{
    Arena *arena = trial->arena;
    Address address = trial->world.resources.items[place->resource].address;
    Printed offset = place->offset;
    const char *lane = address.set ? arena_format(arena, " in invocation %u", address.set) : "";
    switch (address.kind) {
    case RESOURCE_OUTPUT:
        return arena_format(arena, "%s%s", spot_text(arena, offset), lane);
    case RESOURCE_EFFECTS:
        return arena_format(arena, "%s%s", effect_text(trial, place), lane);
    case RESOURCE_IMAGE:
        return arena_format(arena, "component %llu of texel (%llu, %llu, %llu) of %s",
                            offset / 4 % 8, offset >> 5 & 0x3fff, offset >> 19 & 0x3fff,
                            offset >> 33 & 0xfff, resource_text(trial, address));
    default:
        return arena_format(arena, "%s %llu of %s",
                            address.kind == RESOURCE_PAYLOAD ? "scalar" : "byte", offset,
                            resource_text(trial, address));
    }
}

static const char *value_text(const Trial *trial, const Place *place, RunKind run)
{
    Arena *arena = trial->arena;
    Content content = final_content(trial, place, run);
    bool is_effect = trial->world.resources.items[place->resource].address.kind == RESOURCE_EFFECTS;
    if (is_effect && !(place->offset & width_mask(EFFECT_SHIFT)))
        return content.written ? opcode_name((uint32_t)content.bits) : "absent";
    if (!content.written)
        return content.undefined ? "not written" : "left as it was";
    if (content.undefined & ~(run == RUN_SECOND ? place->contents[RUN_FIRST].undefined : 0))
        return "undefined";
    if (content.form == FORM_FLOAT || content.form == FORM_DOUBLE)
        return arena_format(arena, "%.*g", content.form == FORM_FLOAT ? 9 : 17,
                            float_value(content.form == FORM_FLOAT ? 32 : 64, content.bits));
    if (content.form == FORM_HALVES && content.written == UINT8_MAX)
        return arena_format(arena, "%.5g", float_value(16, content.bits));
    if (content.form == FORM_INTEGER && content.bits < 10)
        return arena_format(arena, "%llu", (Printed)content.bits);
    return arena_format(arena, "%llu (0x%llx)", (Printed)content.bits, (Printed)content.bits);
}

/* In a chain, nothing says which stage an instruction is in. */
static void locate(const Trial *trial, uint32_t side, uint32_t at, CheckReport *report)
{
    if (at && trial->stage_count == 1)
        locate_instruction(trial->sides[side]->listing, at, &report->sides[side]);
}

void describe_place(const Trial *trial, const Place *place, CheckReport *report)
{
    report->place = place_text(trial, place);
    for (uint32_t side = 0; side < 2; side++) {
        report->sides[side].value = value_text(trial, place, (RunKind)side);
        locate(trial, side, place->contents[side].writer, report);
    }
}

void describe_loss(const Trial *trial, const Resource *resource, const char *qualifier,
                   const uint32_t at[2], CheckReport *report)
{
    report->is_lost_qualifier = true;
    report->place =
        arena_format(trial->arena, "an access to %s", resource_text(trial, resource->address));
    report->sides[0].value = qualifier;
    report->sides[1].value = at[1] ? arena_format(trial->arena, "not %s", qualifier) : "absent";
    for (uint32_t side = 0; side < 2; side++)
        locate(trial, side, at[side], report);
}

void describe_stop(const Trial *trial, const char *value, uint32_t at, CheckReport *report)
{
    report->place = "the run";
    report->sides[0].value = "well defined";
    report->sides[1].value = arena_format(trial->arena, "one that %s", value);
    locate(trial, 1, at, report);
}

static const char *where_text(Arena *arena, CheckSide side)
{
    if (side.line)
        return arena_format(arena, " (%s%s%u)", side.file ? side.file : "line ",
                            side.file ? ":" : "", side.line);
    return side.function ? arena_format(arena, " (in '%s')", side.function) : "";
}

void describe_difference(const Trial *trial, CheckReport *report)
{
    Arena *arena = trial->arena;
    report->verdict = CHECK_DIFFERENT;
    report->entry_point = trial->sides[0][trial->stage_count - 1].entry->name;
    report->seed = trial->world.seed;
    report->reason = arena_format(arena,
                                  "in entry point '%s' with seed %llu, %s is %s%s in the first "
                                  "module, but %s%s in the second",
                                  report->entry_point, (Printed)report->seed, report->place,
                                  report->sides[0].value, where_text(arena, report->sides[0]),
                                  report->sides[1].value, where_text(arena, report->sides[1]));
}

const char *describe_run(const Trial *trial, RunKind run)
{
    Arena *arena = trial->arena;
    Outcome outcome = trial->outcomes[run];
    const Listing *listing = trial->sides[run == RUN_SECOND][trial->stopped_stages[run]].listing;
    uint32_t at = outcome.end == END_FINISHED ? outcome.fault_at : outcome.end_at;
    uint32_t op = opcode_at(listing->words + at);
    const char *what = outcome.end == END_ENDLESS ? "does not end" : outcome.fault;
    if (outcome.end == END_UNSUPPORTED)
        what = find_opcode(op)
                   ? arena_format(arena, "has an %s that is not modelled", opcode_name(op))
                   : arena_format(arena, "has the unknown opcode %u", op);
    CheckSide side = {0};
    locate_instruction(listing, at, &side);
    return arena_format(arena, "the %smodule %s%s",
                        trial->side_count == 1 ? ""
                        : run == RUN_SECOND    ? "second "
                                               : "first ",
                        what, where_text(arena, side));
}

static bool has_mode(const Subject *subject, const uint32_t *mode)
{
    for (uint32_t i = 0; i < subject->entry->modes.count; i++) {
        const uint32_t *own = subject->listing->words + subject->entry->modes.items[i];
        if (*own == *mode && memcmp(own + 2, mode + 2, (length_at(mode) - 2) * sizeof *mode) == 0)
            return true;
    }
    return false;
}

/* A literal execution mode of the first that the second lacks, or NULL. */
static const uint32_t *lost_mode(const Subject *first, const Subject *second)
{
    for (uint32_t i = 0; i < first->entry->modes.count; i++) {
        const uint32_t *mode = first->listing->words + first->entry->modes.items[i];
        if (opcode_at(mode) == SpvOpExecutionMode && length_at(mode) > 2
            && mode[2] != SpvExecutionModeLocalSize && !has_mode(second, mode))
            return mode;
    }
    return NULL;
}

static const char *size_text(Arena *arena, const Subject *subject)
{
    uint32_t size[3];
    group_size(subject->machines[0]->program, subject->entry, size);
    return arena_format(arena, "%u x %u x %u", size[0], size[1], size[2]);
}

bool describe_declarations(const Trial *trial, const Subject *first, const Subject *second,
                           CheckReport *report)
{
    Arena *arena = trial->arena;
    CheckSide sides[2] = {{.value = "present"}, {.value = "absent"}};
    const char *place = "its declaration";
    if (second->entry && lost_mode(first, second)) {
        place = arena_format(arena, "execution mode %s",
                             enumerant_name(KIND_ExecutionMode, lost_mode(first, second)[2]));
        sides[1].value = "absent or changed";
    } else if (second->entry) {
        place = "the size of a group";
        sides[0].value = size_text(arena, first);
        sides[1].value = size_text(arena, second);
        if (strcmp(sides[0].value, sides[1].value) == 0)
            return false;
    }
    report->verdict = CHECK_DIFFERENT;
    report->entry_point = first->entry->name;
    report->place = place;
    memcpy(report->sides, sides, sizeof sides);
    report->reason = arena_format(
        arena, "in entry point '%s', %s is %s in the first module, but %s in the second",
        report->entry_point, place, sides[0].value, sides[1].value);
    return true;
}
