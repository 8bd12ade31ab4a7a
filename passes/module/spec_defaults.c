/* --set-spec-const-default-value "ID:VALUE ...". A value is read as its constant's type.
 *
 *     OpDecorate %n SpecId 1
 *     %n = OpSpecConstant %uint 4    =>    %n = OpSpecConstant %uint 100    with "1:100" */
#include "ir/listing.h"
#include "module/module.h"
#include "module/spec_values.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#define BLANKS " \t\n\v\f\r"

typedef struct {
    uint32_t id;
    const char *value; /* not terminated */
    size_t length;
} Pair;

/* Reads one pair and moves past it. False at the end of the text, or before a malformed pair. */
static bool next_pair(const char **text, Pair *pair)
{
    *text += strspn(*text, BLANKS);
    char *colon;
    unsigned long long id = strtoull(*text, &colon, 0);
    if (!isdigit((unsigned char)**text) || *colon != ':' || id > UINT32_MAX)
        return false;
    *pair = (Pair){(uint32_t)id, colon + 1, strcspn(colon + 1, BLANKS ":")};
    if (!pair->length)
        return false;
    *text = pair->value + pair->length;
    return true;
}

const char *check_spec_defaults(const char *pairs)
{
    Pair pair, later;
    while (next_pair(&pairs, &pair))
        for (const char *rest = pairs; next_pair(&rest, &later);)
            if (later.id == pair.id)
                return "it gives one id two values";
    return *pairs ? "it must be pairs such as \"1:100 2:true\", with blanks between them" : NULL;
}

/* Hexadecimal gives the bits of a signed integer, as it does in assembly. */
static bool parse_integer(const char *text, uint32_t width, bool is_signed, uint64_t *bits)
{
    bool is_negative = *text == '-';
    const char *digits = text + (is_negative || *text == '+');
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(digits, &end, 0);
    if (!isdigit((unsigned char)*digits) || *end || errno || !width || width > 64)
        return false;

    uint64_t sign = (uint64_t)1 << (width - 1), all = sign - 1 + sign;
    bool is_hexadecimal = tolower((unsigned char)digits[1]) == 'x';
    if (is_negative ? !is_signed || magnitude > sign
                    : magnitude > (is_signed && !is_hexadecimal ? sign - 1 : all))
        return false;
    *bits = is_negative ? 0 - magnitude : magnitude;
    if (is_signed && *bits & sign)
        *bits |= ~all;
    return true;
}

/* Rounds towards zero, as the assembler does. */
static bool half_bits(float value, uint64_t *bits)
{
    float magnitude = fabsf(value);
    if (!(magnitude < 0x1p16f))
        return false;
    int exponent = magnitude < 0x1p-14f ? -14 : ilogbf(magnitude);
    uint32_t significand = (uint32_t)ldexpf(magnitude, 10 - exponent);
    *bits = (signbit(value) ? 0x8000u : 0) + ((uint32_t)(exponent + 14) << 10) + significand;
    return true;
}

static bool parse_float(const char *text, const Inst *type, uint64_t *bits)
{
    char *end;
    uint32_t width = type->args[AT_TypeFloat_Width];
    if (width == 64) {
        double value = strtod(text, &end);
        memcpy(bits, &value, sizeof value);
        return !*end && isfinite(value);
    }
    float value = strtof(text, &end);
    uint32_t word;
    memcpy(&word, &value, sizeof word);
    if (*end || !isfinite(value))
        return false;
    if (type->count > AT_TypeFloat_FloatingPointEncoding) {
        *bits = word >> 16;
        return type->args[AT_TypeFloat_FloatingPointEncoding] == SpvFPEncodingBFloat16KHR;
    }
    *bits = word;
    return width == 16 ? half_bits(value, bits) : width == 32;
}

/* "#3f800000" is the bits of a constant of any type. Those beyond its width are dropped. */
static bool set_default_bits(Module *m, Inst *constant, const char *digits)
{
    size_t length = strlen(digits);
    uint32_t width = scalar_width(m, constant->type);
    if (!length || length > 16 || digits[strspn(digits, "0123456789abcdefABCDEF")] || width > 64)
        return false;
    uint64_t bits = strtoull(digits, NULL, 16);
    if (op_of(m, constant->type) == SpvOpTypeBool) {
        rewrite_inst(m, constant, bits ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse,
                     constant->args, 0);
        return true;
    }
    if (constant->op != SpvOpSpecConstant)
        return false;
    /* The plain constant has its words in the form that SPIR-V wants. */
    const Inst *plain = def(m, scalar_constant(m, constant->type, bits));
    rewrite_inst(m, constant, SpvOpSpecConstant, plain->args, plain->count);
    return true;
}

static bool set_default(Module *m, Inst *constant, const char *text)
{
    if (*text == '#')
        return set_default_bits(m, constant, text + 1);
    const Inst *type = def(m, constant->type);
    if (constant->op == SpvOpSpecConstantTrue || constant->op == SpvOpSpecConstantFalse) {
        bool value = strcmp(text, "true") == 0;
        if (!value && strcmp(text, "false") != 0)
            return false;
        rewrite_inst(m, constant, value ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse,
                     constant->args, 0);
        return true;
    }
    if (constant->op != SpvOpSpecConstant)
        return false;

    uint64_t bits;
    uint32_t width = scalar_width(m, type->id);
    bool fits = type->op == SpvOpTypeInt
                    ? parse_integer(text, width, is_signed_integer_type(m, type->id), &bits)
                    : type->op == SpvOpTypeFloat && parse_float(text, type, &bits);
    if (fits)
        rewrite_inst(m, constant, SpvOpSpecConstant,
                     (const uint32_t[]){(uint32_t)bits, (uint32_t)(bits >> 32)},
                     width > 32 ? 2 : 1);
    return fits;
}

static const char *values_of_type(Module *m, const Inst *constant)
{
    const Inst *type = def(m, constant->type);
    if (!type)
        malformed(m, "%%%u has a SpecId, but is no constant", constant->id);
    uint32_t width = scalar_width(m, type->id);
    if (type->op == SpvOpTypeBool)
        return "true or false";
    if (type->op == SpvOpTypeInt)
        return arena_format(&m->scratch, "%s integer that fits %u bits",
                            is_signed_integer_type(m, type->id) ? "a signed" : "an unsigned",
                            width);
    if (type->op == SpvOpTypeFloat && width >= 16)
        return arena_format(&m->scratch, "a number that a %u-bit float can hold", width);
    return "its bits in hexadecimal, after a #";
}

void set_spec_value(Module *m, Inst *constant, const char *text)
{
    if (!set_default(m, constant, text))
        report_error(m, constant, "spec-value-wrong-type",
                     "specialization constant %u ('%s') cannot be '%s'; give %s",
                     decoration_value(m, constant->id, SpvDecorationSpecId, 0),
                     display_name(m, constant->id), text, values_of_type(m, constant));
}

const char *list_spec_constants(Module *m)
{
    Listing listing = {0};
    for_each_in(m->globals, inst) {
        if (!has_decoration(m, inst->id, SpvDecorationSpecId))
            continue;
        uint32_t id = decoration_value(m, inst->id, SpvDecorationSpecId, 0);
        const char *name = name_of(m, inst->id);
        if (name && *name)
            add_to_listing(m, &listing, "%u '%s'", id, name);
        else
            add_to_listing(m, &listing, "%u", id);
    }
    return listing_text(m, &listing);
}

void set_spec_defaults(Module *m, const char *pairs)
{
    Map value_starts = {0}; /* by SpecId, as offsets into `pairs` */
    const char *rest = pairs;
    for (Pair pair; next_pair(&rest, &pair);)
        map_set(&m->scratch, &value_starts, pair_key(1, pair.id), (uint32_t)(pair.value - pairs));

    Map present = {0};
    for_each_in(m->globals, inst) {
        if (!has_decoration(m, inst->id, SpvDecorationSpecId))
            continue;
        uint32_t id = decoration_value(m, inst->id, SpvDecorationSpecId, 0);
        map_set(&m->scratch, &present, pair_key(1, id), true);
        uint32_t start = map_get(&value_starts, pair_key(1, id));
        if (start)
            set_spec_value(m, inst,
                           arena_text(&m->scratch, pairs + start, strcspn(pairs + start, BLANKS)));
    }

    for (Pair pair; next_pair(&pairs, &pair);)
        if (!map_get(&present, pair_key(1, pair.id)))
            report_warning(m, NULL, "no-such-constant",
                           "--set-spec-const-default-value names specialization constant %u, which "
                           "the module does not have; its constants are: %s",
                           pair.id, list_spec_constants(m));
}
