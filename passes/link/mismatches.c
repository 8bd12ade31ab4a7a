/* Reports the inputs that a stage reads and the stage before does not supply. An output may have
 * more components than its input, as Vulkan's maintenance4 allows. */
#include "link/boundary.h"

#include "ir/listing.h"

enum { DEEPEST_TYPE_NAME = 4, MOST_NAMED_MEMBERS = 8 };

/* Such as "float32x3[2]". */
static const char *type_name(Module *m, Id type, uint32_t depth)
{
    Arena *arena = &m->scratch;
    uint32_t op = op_of(m, type), count = element_count(m, type);
    if (op == SpvOpTypeInt || op == SpvOpTypeFloat) {
        const char *kind = is_signed_integer_type(m, type) ? "int" : "uint";
        return arena_format(arena, "%s%u", op == SpvOpTypeFloat ? "float" : kind,
                            scalar_width(m, type));
    }
    if (op == SpvOpTypeBool)
        return "bool";
    if (depth == DEEPEST_TYPE_NAME || !element_type(m, type, 0))
        return "...";
    const char *name = type_name(m, element_type(m, type, 0), depth + 1);
    if (is_array_type(m, type))
        return count ? arena_format(arena, "%s[%u]", name, count)
                     : arena_format(arena, "%s[]", name);
    if (op != SpvOpTypeStruct)
        return arena_format(arena, "%sx%u", name, count);
    for (uint32_t i = 1; i < count && i < MOST_NAMED_MEMBERS; i++)
        name =
            arena_format(arena, "%s, %s", name, type_name(m, element_type(m, type, i), depth + 1));
    return arena_format(arena, "{%s%s}", name, count > MOST_NAMED_MEMBERS ? ", ..." : "");
}

/* Such as "'normal' (float32x3 at location 1)". */
static const char *describe_port(Module *m, const Port *port)
{
    Arena *arena = &m->scratch;
    const StagePart *part = port->part;
    const char *name = display_name(m, port->variable->inst->id);
    const char *member = part->parent ? member_name(m, part->parent->type, part->index) : NULL;
    if (member)
        name = arena_format(arena, "%s.%s", name, member);
    const char *place = port->space == SPACE_PAYLOAD
                            ? arena_format(arena, "as member %u of the payload", port->number)
                            : arena_format(arena, "at location %u", port->number);
    if (port->component)
        place = arena_format(arena, "%s, component %u", place, port->component);
    const char *rate = port->traits & PORT_PATCH           ? "per-patch "
                       : port->traits & PORT_PER_PRIMITIVE ? "per-primitive "
                                                           : "";
    return arena_format(arena, "'%s' (%s%s %s)", name, rate, type_name(m, part->type, 0), place);
}

/* Lengths that are specialization constants count as equal. */
static bool are_alike(const Module *m, Id type, const Module *other_module, Id other,
                      uint32_t *budget)
{
    uint32_t count = element_count(m, type), other_count = element_count(other_module, other);
    if (op_of(m, type) != op_of(other_module, other)
        || scalar_width(m, type) != scalar_width(other_module, other)
        || is_signed_integer_type(m, type) != is_signed_integer_type(other_module, other)
        || (count != other_count && !(is_array_type(m, type) && (!count || !other_count))))
        return false;
    uint32_t kinds = op_of(m, type) == SpvOpTypeStruct ? count : count || is_array_type(m, type);
    for (uint32_t i = 0; i < kinds && *budget; i++) {
        --*budget;
        if (!are_alike(m, element_type(m, type, i), other_module,
                       element_type(other_module, other, i), budget))
            return false;
    }
    return true;
}

static bool fits(const Boundary *b, const Port *input, const Port *output)
{
    const Module *consumer = b->inputs.m, *producer = b->outputs.m;
    Id wanted = input->part->type, given = output->part->type;
    if (has_location(input)) {
        wanted = component_type(consumer, wanted);
        given = component_type(producer, given);
    }
    /* Structs may share their members' types, so a walk could take for ever. */
    uint32_t budget = 4096;
    return !((input->traits ^ output->traits) & PORT_PER_PRIMITIVE)
           && are_alike(consumer, wanted, producer, given, &budget);
}

static const Inst *place_of(const Port *output)
{
    return output->first_write ? output->first_write : output->variable->inst;
}

static void report_unwritten(const Boundary *b, const Port *input)
{
    Module *m = turn_to(b->consumer);
    report_error(m, input->first_read, "input-not-written",
                 "the %s shader reads %s, which the %s shader does not write; write it there, or "
                 "stop reading it",
                 name_of_stage(b->consumer), describe_port(m, input), name_of_stage(b->producer));
}

static void note_outputs(const Boundary *b)
{
    Module *m = turn_to(b->producer);
    Listing outputs = {0};
    for_each_port(&b->outputs, port) if (port->space != SPACE_BUILT_INS)
        add_to_listing(m, &outputs, "%s", describe_port(m, port));
    report_note(m, NULL, "the outputs of the %s shader are: %s", name_of_stage(b->producer),
                listing_text(m, &outputs));
}

static void report_other_type(const Boundary *b, const Port *input, const Port *output)
{
    Module *m = turn_to(b->consumer);
    report_error(m, input->first_read, "stage-types-differ",
                 "the %s shader reads %s, but the %s shader has another type there; declare the "
                 "two alike",
                 name_of_stage(b->consumer), describe_port(m, input), name_of_stage(b->producer));
    m = turn_to(b->producer);
    report_note(m, place_of(output), "the %s shader writes %s", name_of_stage(b->producer),
                describe_port(m, output));
}

static bool check_port(const Boundary *b, const Port *input)
{
    const Port *first = facing_lane(&b->outputs, b->inputs.m, input, 0).port;
    if (!first) {
        report_unwritten(b, input);
        note_outputs(b);
        return false;
    }
    for (uint32_t lane = 0; lane < input->lanes; lane++) {
        const Port *output = facing_lane(&b->outputs, b->inputs.m, input, lane).port;
        if (!output || !fits(b, input, output)) {
            report_other_type(b, input, output ? output : first);
            return false;
        }
    }
    return true;
}

static bool is_ever_written(const Boundary *b, const StageVariable *output)
{
    for_each_port_in(&b->outputs, &output->root, port) if (port->written) return true;
    return false;
}

/* It is usual to fill only some elements of an array, so a variable may be written in part. */
static void check_variable(const Boundary *b, const StageVariable *variable)
{
    const Port *unwritten = NULL;
    for_each_port_in(&b->inputs, &variable->root, input)
    {
        if (!input->read || input->space == SPACE_BUILT_INS)
            continue;
        if (!check_port(b, input))
            return;
        const Port *output = facing_lane(&b->outputs, b->inputs.m, input, 0).port;
        if (!unwritten && !output->written && !is_ever_written(b, output->variable))
            unwritten = input;
    }
    if (!unwritten)
        return;
    report_unwritten(b, unwritten);
    Module *m = turn_to(b->producer);
    const Port *output = facing_lane(&b->outputs, b->inputs.m, unwritten, 0).port;
    report_note(m, place_of(output), "the %s shader declares %s, and never gives it a value",
                name_of_stage(b->producer), describe_port(m, output));
}

void check_boundary(const Boundary *boundary)
{
    for (uint32_t i = 0; i < boundary->inputs.variables.count; i++)
        check_variable(boundary, boundary->inputs.variables.items[i]);
}
