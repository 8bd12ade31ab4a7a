/* Compares what the two sides did on one input. Bits that agree settle it at once. Where they do
 * not, the first module runs again and again with the freedoms that any compiler has, and a
 * difference counts only if it is far beyond what those do to that place. */
#include "check/floats.h"
#include "check/interface.h"
#include "check/trial.h"

#include <float.h>

enum { DOUBTING_RUNS = 24, MARGIN = 8, LONGEST_RUN = 1 << 26 };

static const Address *address_of(const Trial *trial, const Place *place)
{
    return &trial->world.resources.items[place->resource].address;
}

bool is_observed(const Trial *trial, const Place *place)
{
    const Address *address = address_of(trial, place);
    /* In a chain, what one shader hands to the next shows in what that one does. */
    if (address->kind == RESOURCE_PAYLOAD && trial->stage_count > 1)
        return address->binding != SpvStorageClassTaskPayloadWorkgroupEXT;
    if (address->kind != RESOURCE_OUTPUT)
        return address->kind != RESOURCE_WORKGROUP && address->kind != RESOURCE_INPUT;
    uint32_t model = trial->sides[0][address->element].entry->model;
    if (model == SpvExecutionModelGeometry)
        return false;
    if (address->element + 1 == trial->stage_count)
        return !has_lane(trial->outcomes[RUN_FIRST].discarded, address->set);
    if (trial->sides[0][address->element + 1].entry->model == SpvExecutionModelFragment)
        return reaches_hardware(place->offset);
    return !is_passed_on(place->offset);
}

/* What a run leaves at a place. Memory keeps what it had, but an output is undefined until set. */
Content final_content(const Trial *trial, const Place *place, RunKind run)
{
    Content content = place->contents[run];
    ResourceKind kind = address_of(trial, place)->kind;
    bool is_opcode = kind == RESOURCE_EFFECTS && !(place->offset & width_mask(EFFECT_SHIFT));
    if (content.written == UINT8_MAX || is_opcode)
        return content;
    if (kind == RESOURCE_OUTPUT || kind == RESOURCE_EFFECTS) {
        content.undefined = UINT8_MAX;
        return content;
    }
    uint64_t initial =
        place->has_initial ? place->initial : (uint32_t)mix(place->key, trial->world.seed);
    for (uint32_t byte = 0; byte < 8; byte++)
        if (!(content.written >> byte & 1))
            content.bits |= initial & (uint64_t)0xff << byte * 8;
    return content;
}

static double float_distance(const Trial *trial, uint32_t width, uint64_t a, uint64_t b)
{
    double x = float_value(width, a), y = float_value(width, b);
    if (a == b || (isnan(x) && isnan(y)))
        return 0;
    if (x == y)
        return trial->agreement.options->floats == CHECK_FLOATS_STRICT ? DBL_MIN : 0;
    return isfinite(x - y) ? fabs(x - y) : INFINITY;
}

static uint64_t whole_double(const Trial *trial, const Place *place, RunKind run)
{
    bool is_low = place->contents[RUN_FIRST].form == FORM_LOW;
    const Place *other =
        known_place(&trial->world, place->resource, is_low ? place->offset + 4 : place->offset - 4);
    uint32_t own = (uint32_t)final_content(trial, place, run).bits;
    uint32_t rest = other ? (uint32_t)final_content(trial, other, run).bits : 0;
    return is_low ? pair_key(rest, own) : pair_key(own, rest);
}

/* How far a run is from the first at a place, in the bytes that the first defines. */
static double distance(const Trial *trial, const Place *place, RunKind run)
{
    if (!place->contents[RUN_FIRST].written && !place->contents[run].written)
        return 0;
    Content a = final_content(trial, place, RUN_FIRST), b = final_content(trial, place, run);
    if (b.undefined & ~a.undefined)
        return INFINITY;
    for (uint32_t byte = 0; a.undefined >> byte; byte++) {
        uint64_t ignored = a.undefined >> byte & 1 ? (uint64_t)0xff << byte * 8 : 0;
        a.bits &= ~ignored;
        b.bits &= ~ignored;
    }
    if (a.bits == b.bits)
        return 0;
    switch (a.written ? a.form : b.form) {
    case FORM_HALVES:
        return fmax(float_distance(trial, 16, a.bits & 0xffff, b.bits & 0xffff),
                    float_distance(trial, 16, a.bits >> 16, b.bits >> 16));
    case FORM_FLOAT:
        return float_distance(trial, 32, a.bits, b.bits);
    case FORM_DOUBLE:
        return float_distance(trial, 64, a.bits, b.bits);
    case FORM_LOW:
    case FORM_HIGH:
        return a.written ? float_distance(trial, 64, whole_double(trial, place, RUN_FIRST),
                                          whole_double(trial, place, run))
                         : INFINITY;
    default:
        return (double)(a.bits > b.bits ? a.bits - b.bits : b.bits - a.bits);
    }
}

typedef Vec(const Place *) Places;

static Places differing_places(Trial *trial)
{
    Places found = {0};
    for (uint32_t i = 0; i < trial->world.places.count; i++) {
        const Place *place = trial->world.places.items[i];
        if ((place->contents[RUN_FIRST].written || place->contents[RUN_SECOND].written)
            && is_observed(trial, place) && distance(trial, place, RUN_SECOND) > 0)
            vec_push(trial->arena, found, place);
    }
    return found;
}

/* Whether it finishes cleanly. The low bits of its seed choose signs of zero and the lanes' order.
 */
static bool run_doubting(Trial *trial, uint32_t round)
{
    forget_run(&trial->world, RUN_DOUBT);
    RunPlan plan = {.run = RUN_DOUBT,
                    .step_limit = trial->outcomes[RUN_FIRST].steps * 2 + 1000,
                    .doubt = mix(round, 0) << 4 | (round * 10 & 14) | 1};
    Outcome outcome = run_side(trial, plan);
    return !outcome.fault && outcome.end == END_FINISHED;
}

/* Removes the places that the first module itself is unsure of. False if it is unsure of all. */
static bool doubt(Trial *trial, Places *places)
{
    Outcome first = trial->outcomes[RUN_FIRST];
    for (uint32_t round = 0; first.is_doubtful && places->count && round < DOUBTING_RUNS; round++) {
        if (!run_doubting(trial, round))
            return false;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < places->count; i++) {
            const Place *place = places->items[i];
            if (distance(trial, place, RUN_DOUBT) * MARGIN < distance(trial, place, RUN_SECOND))
                places->items[kept++] = place;
        }
        places->count = kept;
    }
    return true;
}

/* Whether every doubting run finishes cleanly, and by the same path as far as its length shows. */
static bool is_steady(Trial *trial)
{
    Outcome first = trial->outcomes[RUN_FIRST];
    for (uint32_t round = 0; first.is_doubtful && round < DOUBTING_RUNS; round++)
        if (!run_doubting(trial, round) || trial->outcomes[RUN_DOUBT].steps != first.steps)
            return false;
    return true;
}

static const char *lost_qualifier(const Place *place)
{
    const Content *a = &place->contents[RUN_FIRST], *b = &place->contents[RUN_SECOND];
    uint32_t lost = a->accessor ? ~a->lacks & b->lacks : 0;
    if (b->volatiles < a->volatiles)
        return "Volatile";
    return lost & CELL_COHERENT ? "Coherent" : lost & CELL_ALIASED ? "Aliased" : NULL;
}

static bool find_loss(const Trial *trial, CheckReport *report)
{
    const World *world = &trial->world;
    for (uint32_t i = 0; i < world->resources.count; i++) {
        const Marking *markings = world->resources.items[i].markings;
        const uint32_t at[] = {markings[RUN_FIRST].marked_at, markings[RUN_SECOND].unmarked_at};
        if (at[0] && at[1] && !markings[RUN_FIRST].has_uniform_access) {
            describe_loss(trial, &world->resources.items[i], "NonUniform", at, report);
            return true;
        }
    }
    for (uint32_t i = 0; i < world->places.count; i++) {
        const Place *place = world->places.items[i];
        ResourceKind kind = address_of(trial, place)->kind;
        bool is_shared =
            kind == RESOURCE_STORAGE || kind == RESOURCE_IMAGE || kind == RESOURCE_DEVICE;
        if (is_shared && lost_qualifier(place)) {
            const uint32_t at[] = {place->contents[RUN_FIRST].accessor,
                                   place->contents[RUN_SECOND].accessor};
            describe_loss(trial, &world->resources.items[place->resource], lost_qualifier(place),
                          at, report);
            return true;
        }
    }
    return false;
}

static Outcome run_second(Trial *trial, uint64_t undefined_bits)
{
    Outcome first = trial->outcomes[RUN_FIRST];
    RunPlan plan = {
        .run = RUN_SECOND, .step_limit = first.steps * 8 + 20000, .undefined_bits = undefined_bits};
    Outcome second = run_side(trial, plan);
    if (second.end != END_ENDLESS || first.fault)
        return second;
    forget_run(&trial->world, RUN_SECOND);
    plan.step_limit =
        plan.step_limit * 64 < LONGEST_RUN ? plan.step_limit * 64 : plan.step_limit + LONGEST_RUN;
    return run_side(trial, plan);
}

static Finding judge_second(Trial *trial, uint64_t undefined_bits, CheckReport *report)
{
    Outcome first = trial->outcomes[RUN_FIRST], second = run_second(trial, undefined_bits);
    if (second.end == END_UNSUPPORTED) {
        report->reason = describe_run(trial, RUN_SECOND);
        return FINDING_UNSUPPORTED;
    }
    Places places = second.end == END_FINISHED ? differing_places(trial) : (Places){0};
    bool is_exact = !places.count,
         has_stopped = second.end == END_ENDLESS || second.is_out_of_bounds;
    if (first.fault)
        return is_exact && second.end == END_FINISHED ? FINDING_SAME : FINDING_NONE;
    if (is_exact && !has_stopped)
        return find_loss(trial, report) ? FINDING_DIFFERENT : FINDING_SAME;
    bool may_overflow = trial->agreement.options->floats == CHECK_FLOATS_FAST;
    if ((may_overflow && second.overflowed) || !doubt(trial, &places))
        return FINDING_NONE;
    if (places.count)
        describe_place(trial, *places.items, report);
    else if (!has_stopped)
        return FINDING_ROUNDED;
    else if (!is_steady(trial))
        return FINDING_NONE;
    else if (second.end == END_ENDLESS)
        describe_stop(trial, "does not end", second.end_at, report);
    else
        describe_stop(trial, second.fault, second.fault_at, report);
    return FINDING_DIFFERENT;
}

Finding judge_input(Trial *trial, uint64_t step_limit, CheckReport *report)
{
    Outcome first = run_side(trial, (RunPlan){.run = RUN_FIRST, .step_limit = step_limit});
    if (first.end == END_ENDLESS)
        return FINDING_ENDLESS;
    if (first.end == END_UNSUPPORTED) {
        report->reason = describe_run(trial, RUN_FIRST);
        return FINDING_UNSUPPORTED;
    }
    Finding finding = judge_second(trial, 0, report);
    if (finding != FINDING_SAME || first.fault || !trial->outcomes[RUN_SECOND].used_unset)
        return finding;
    /* Only the second depends on a value that it never set, and zero happened to suit it. */
    forget_run(&trial->world, RUN_SECOND);
    return judge_second(trial, 1, report);
}
