#include "ir/print.h"

#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/types.h"

#include <ctype.h>
#include <inttypes.h>

typedef struct {
    Module *m;
    Vec(char) text;
} Printer;

static PRINTF_LIKE(2, 3) void put(Printer *p, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (const char *next = arena_vformat(&p->m->scratch, format, arguments); *next; next++)
        vec_push(&p->m->scratch, p->text, *next);
    va_end(arguments);
}

/* Text from the module must not break a line or reach a terminal as a command. */
static void put_plainly(Printer *p, const char *text)
{
    for (; *text; text++)
        put(p, "%c", *text > 0 && isalnum(*text) ? *text : '_');
}

/* Numbers and their types are spelled out, as in u32x4 and u32(7), so that a function can be read
 * without the globals. */
static void put_id(Printer *p, Id id)
{
    const Module *m = p->m;
    uint64_t bits;
    id = resolve(m, id);
    if (constant_bits(m, id, &bits)) {
        put_id(p, type_of(m, id));
        put(p, bits < 1 << 16 ? "(%" PRIu64 ")" : "(0x%" PRIx64 ")", bits);
    } else if (op_of(m, id) == SpvOpTypeVector) {
        put_id(p, component_type(m, id));
        put(p, "x%u", component_count(m, id));
    } else if (scalar_width(m, id)) {
        put(p, "%s%u",
            op_of(m, id) == SpvOpTypeFloat  ? "f"
            : is_signed_integer_type(m, id) ? "i"
                                            : "u",
            scalar_width(m, id));
    } else if (op_of(m, id) == SpvOpTypeBool || op_of(m, id) == SpvOpTypeVoid) {
        put(p, op_of(m, id) == SpvOpTypeBool ? "bool" : "void");
    } else {
        put(p, name_of(m, id) ? "%%%u." : "%%%u", id);
        put_plainly(p, name_of(m, id) ? name_of(m, id) : "");
    }
}

static void put_operands(Printer *p, const Inst *inst)
{
    uint8_t *kinds = arena_array(&p->m->scratch, uint8_t, inst->count);
    scan_operands(p->m, inst, kinds);
    for (uint32_t i = 0; i < inst->count; i++) {
        const GrammarEntry *named = NULL;
        if (kinds[i] == KIND_LiteralExtInstInteger)
            named = find_extended(ext_set_of(p->m, inst), inst->args[i]);
        else if (category_of(kinds[i]) == CATEGORY_VALUE)
            named = find_enumerant(kinds[i], inst->args[i]);
        put(p, " ");
        if (is_id_arg(inst, i))
            put_id(p, inst->args[i]);
        else if (named)
            put(p, "%s", grammar_name(named->name));
        else
            put(p, "%u", inst->args[i]);
    }
}

static void put_inst(Printer *p, const Inst *inst)
{
    static const char own_names[][12] = {"Unknown", "TypeHandle", "Capture",
                                         "Use",     "Lost",       "Misfit"};
    _Static_assert(COUNT_OF(own_names) == OP_LIMIT - OP_UNKNOWN, "each of our opcodes has a name");
    put(p, "    ");
    if (inst->id) {
        put_id(p, inst->id);
        put(p, " = ");
    }
    put(p, "%s%s", inst->op < OP_UNKNOWN ? opcode_name(inst->op) : own_names[inst->op - OP_UNKNOWN],
        inst->type ? " " : "");
    if (inst->type)
        put_id(p, inst->type);
    put_operands(p, inst);
    const DecorationSet *set = decoration_set(p->m, inst->id);
    for (const Decoration *item = set->items; set->count && item < set->items + set->count;
         item++) {
        put(p, item->member == NO_MEMBER ? " ;" : " ; %u:", item->member);
        put(p, " %s", enumerant_name(KIND_Decoration, item->kind));
        for (uint32_t i = 0; i < item->count; i++)
            put(p, " %u", item->args[i]);
    }
    put(p, "\n");
}

static const char *finish(Printer *p)
{
    vec_push(&p->m->scratch, p->text, '\0');
    return p->text.items;
}

const char *print_globals(Module *m)
{
    Printer p = {.m = m};
    put(&p, "globals\n");
    for_each_in(m->globals, inst)
        put_inst(&p, inst);
    return finish(&p);
}

const char *print_function(Module *m, const Function *fn)
{
    Printer p = {.m = m};
    put(&p, "function ");
    put_id(&p, fn->header.id);
    put(&p, "\n");
    for (uint32_t i = 0; i < fn->params.count; i++)
        put_inst(&p, fn->params.items[i]);
    for_each_block(fn, block) {
        put(&p, "  %%%u:", block->label.id);
        if (block->merge)
            put(&p, " merge %%%u", block->merge->label.id);
        if (block->continue_target)
            put(&p, " continue %%%u", block->continue_target->label.id);
        put(&p, "\n");
        for_each_inst(block, inst)
            put_inst(&p, inst);
    }
    return finish(&p);
}
