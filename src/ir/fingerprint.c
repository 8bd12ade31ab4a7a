/* Hashes a module's words in a form that hides how they came about.
 *
 * Ids are numbered as they are met. Declarations, names and decorations are "loose": their order
 * follows that of the shader's source, dead code and all. Each leaves only a mark in its place,
 * which keeps the layout of the sections, and follows the rest in the order of its id's number.
 * Nothing is dropped, so equal forms mean equal modules.
 *
 * This works on words and not on the IR, so that what stands in for a validation covers the writer
 * too. */
#include "ir/fingerprint.h"

#include "ir/operands.h"

/* The marks have a length of 0, so no instruction starts like one. */
typedef enum { PART_FIXED, PART_DECLARATION, PART_NAME, PART_DECORATION } Part;

typedef struct {
    uint32_t at; /* of its first word */
    Part part;
    Id owner;      /* the id that a loose one declares or annotates */
    uint32_t next; /* the owner's next loose instruction, counted from 1 */
} Entry;

typedef struct {
    uint32_t number;      /* 0 until it is met */
    uint32_t defined_at;  /* 0 until then */
    uint32_t first, last; /* its loose instructions, counted from 1 */
    Id type, in_module;   /* the second only for an import */
} IdFacts;

typedef struct {
    Module *m;
    Words words;
    bool *is_id; /* for each word */
    Vec(Entry) entries;
    IdFacts *ids;
    Words met, form;
} Survey;

static uint32_t length_at(const Survey *s, uint32_t at)
{
    return s->words.items[at] >> 16;
}

static uint32_t op_at(const Survey *s, uint32_t at)
{
    return s->words.items[at] & 0xffff;
}

static Part part_of(uint32_t op, uint32_t traits, bool is_past_globals)
{
    switch (op) {
    case SpvOpName:
    case SpvOpMemberName:
        return PART_NAME;
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateIdEXT:
    case SpvOpMemberDecorateString:
        return PART_DECORATION;
    default:
        break;
    }
    bool declares = traits & (TRAIT_TYPE | TRAIT_CONSTANT) || op == SpvOpVariable
                    || op == SpvOpUntypedVariableKHR || op == SpvOpUndef;
    return declares && traits & TRAIT_RESULT && !is_past_globals ? PART_DECLARATION : PART_FIXED;
}

/* The instruction that defines `id`, if that has been listed and has this opcode. */
static const uint32_t *definition(const Survey *s, Id id, uint32_t op)
{
    uint32_t at = id < s->words.items[HEADER_BOUND] ? s->ids[id].defined_at : 0;
    return at && op_at(s, at) == op ? s->words.items + at : NULL;
}

/* The module's id for an import of the words, which the writer may have renumbered; or 0. */
static Id import_in_module(Survey *s, Id id)
{
    const uint32_t *words = definition(s, id, SpvOpExtInstImport);
    if (words && !s->ids[id].in_module)
        for_each_in(s->m->imports, import)
            if (strcmp(arg_text(import, 0), (const char *)(words + 2)) == 0)
                s->ids[id].in_module = import->id;
    return words ? s->ids[id].in_module : 0;
}

/* The layouts of a switch and of an extended instruction depend on their first operand, which
 * classify_operands would look up in the module. */
static bool classify_view(Survey *s, Inst *view)
{
    if (view->op == SpvOpSwitch && view->count >= 2) {
        Id selector = view->args[AT_Switch_Selector];
        Id type = selector < s->words.items[HEADER_BOUND] ? s->ids[selector].type : 0;
        const uint32_t *integer = definition(s, type, SpvOpTypeInt);
        if (!integer)
            return false;
        view->tail = integer[2 + AT_TypeInt_Width] > 32 ? TAIL_WIDE_CASES : TAIL_CASES;
        uint32_t stride = view->tail == TAIL_WIDE_CASES ? 3 : 2;
        view->id_mask = 1;
        for (uint32_t i = 1; i < 32; i += stride)
            view->id_mask |= 1u << i;
        return true;
    }
    if ((view->op == SpvOpExtInst || view->op == SpvOpExtInstWithForwardRefsKHR) && view->count) {
        uint32_t *args = arena_copy(&s->m->scratch, view->args, view->count * sizeof *args);
        args[AT_ExtInst_Set] = import_in_module(s, args[AT_ExtInst_Set]);
        view->args = args;
        if (!args[AT_ExtInst_Set])
            return false;
    }
    return classify_operands(s->m, view) == OPERANDS_FINE;
}

/* Fills `is_id` for one instruction. False if the grammar cannot tell, or an id is out of range. */
static bool find_ids(Survey *s, uint32_t at, uint32_t lead)
{
    const uint32_t *words = s->words.items + at;
    uint32_t length = length_at(s, at);
    if (length < lead)
        return false;
    Inst view = {.op = (uint16_t)op_at(s, at), .count = (uint16_t)(length - lead)};
    view.args = words + lead;
    if (!classify_view(s, &view))
        return false;
    for (uint32_t i = 1; i < length; i++) {
        s->is_id[at + i] = i < lead || is_id_arg(&view, i - lead);
        if (s->is_id[at + i] && words[i] >= s->words.items[HEADER_BOUND])
            return false;
    }
    return true;
}

/* False if some word is not understood, or an id is defined twice. */
static bool list_instructions(Survey *s)
{
    bool is_past_globals = false;
    for (uint32_t at = HEADER_WORDS; at < s->words.count; at += length_at(s, at)) {
        uint32_t op = op_at(s, at);
        const GrammarEntry *grammar = find_opcode(op);
        if (!grammar || length_at(s, at) > s->words.count - at)
            return false;
        bool has_result = grammar->traits & TRAIT_RESULT, is_typed = grammar->traits & TRAIT_TYPED;
        uint32_t lead = 1u + has_result + is_typed;
        if (!find_ids(s, at, lead))
            return false;

        is_past_globals |= op == SpvOpFunction;
        Entry entry = {.at = at, .part = part_of(op, grammar->traits, is_past_globals)};
        if (has_result) {
            entry.owner = s->words.items[at + lead - 1];
            if (s->ids[entry.owner].defined_at)
                return false;
            s->ids[entry.owner].defined_at = at;
            s->ids[entry.owner].type = is_typed ? s->words.items[at + 1] : 0;
        } else if (entry.part != PART_FIXED) {
            entry.owner = s->words.items[at + 1];
        }
        vec_push(&s->m->scratch, s->entries, entry);
    }
    return true;
}

/* Whether every id in a declaration or decoration is defined no later than its owner. */
static bool looks_only_back(const Survey *s, const Entry *entry)
{
    for (uint32_t at = entry->at; at < entry->at + length_at(s, entry->at); at++)
        if (s->is_id[at] && s->ids[s->words.items[at]].defined_at > s->ids[entry->owner].defined_at)
            return false;
    return true;
}

/* Order matters where an id is used before its definition, and to whatever else stands among the
 * loose instructions: a line, a debug record, a forward pointer or a decoration group. */
static bool order_matters(const Survey *s)
{
    bool is_among_loose = false;
    for (uint32_t i = 0; i < s->entries.count; i++) {
        const Entry *entry = &s->entries.items[i];
        if (op_at(s, entry->at) == SpvOpFunction)
            break;
        is_among_loose |= entry->part == PART_DECLARATION || entry->part == PART_DECORATION;
        if (entry->part == PART_FIXED
                ? is_among_loose || op_at(s, entry->at) == SpvOpDecorationGroup
                : !looks_only_back(s, entry))
            return true;
    }
    return false;
}

static void meet(Survey *s, Id id)
{
    if (s->ids[id].number)
        return;
    vec_push(&s->m->scratch, s->met, id);
    s->ids[id].number = s->met.count;
}

static void add_instruction(Survey *s, uint32_t at)
{
    for (uint32_t end = at + length_at(s, at); at < end; at++) {
        uint32_t word = s->words.items[at];
        if (s->is_id[at])
            meet(s, word);
        s->form.items[s->form.count++] = s->is_id[at] ? s->ids[word].number : word;
    }
}

static void set_aside(Survey *s, uint32_t index)
{
    Entry *entry = &s->entries.items[index];
    IdFacts *owner = &s->ids[entry->owner];
    *(owner->last ? &s->entries.items[owner->last - 1].next : &owner->first) = index + 1;
    owner->last = index + 1;
    s->form.items[s->form.count++] = entry->part;
}

/* Adds the loose instructions of the ids that have been met, from `*done` on. That meets more. */
static void add_loose(Survey *s, uint32_t *done)
{
    for (; *done < s->met.count; ++*done)
        for (uint32_t n = s->ids[s->met.items[*done]].first; n; n = s->entries.items[n - 1].next)
            add_instruction(s, s->entries.items[n - 1].at);
}

static void build_form(Survey *s)
{
    Arena *scratch = &s->m->scratch;
    vec_reserve(scratch, s->form, s->words.count + s->entries.count);
    append_words(scratch, &s->form, s->words.items, HEADER_WORDS);
    /* No module has this bound, so no form equals the plain words of another module. */
    s->form.items[HEADER_BOUND] = UINT32_MAX;

    bool keeps_order = order_matters(s);
    for (uint32_t i = 0; i < s->entries.count; i++) {
        if (keeps_order || s->entries.items[i].part == PART_FIXED)
            add_instruction(s, s->entries.items[i].at);
        else
            set_aside(s, i);
    }
    uint32_t done = 0;
    add_loose(s, &done);
    /* What nothing uses comes last, in the module's own order. */
    for (uint32_t i = 0; i < s->entries.count; i++) {
        if (s->entries.items[i].part != PART_FIXED)
            meet(s, s->entries.items[i].owner);
        add_loose(s, &done);
    }
}

/* Most words are small, and hashing costs by the byte. So each takes seven bits to a byte, with the
 * top bit set where more follow. */
static void hash_packed(Arena *scratch, Words words, uint8_t hash[SHA256_BYTES])
{
    uint8_t *start = arena_take(scratch, (size_t)words.count * 5), *end = start;
    for (uint32_t i = 0; i < words.count; i++) {
        uint32_t word = words.items[i];
        for (; word > 0x7f; word >>= 7)
            *end++ = (uint8_t)(word | 0x80);
        *end++ = (uint8_t)word;
    }
    sha256(start, (size_t)(end - start), hash);
}

void fingerprint_words(Module *m, Words words, uint8_t fingerprint[SHA256_BYTES])
{
    ArenaMark mark = arena_mark(&m->scratch);
    Survey s = {.m = m,
                .words = words,
                .is_id = arena_array(&m->scratch, bool, words.count),
                .ids = arena_array(&m->scratch, IdFacts, words.items[HEADER_BOUND])};
    /* Any word of what we do not understand could be an id, so then all stay as they are. */
    if (!m->has_unknown && list_instructions(&s)) {
        build_form(&s);
        words = s.form;
    }
    hash_packed(&m->scratch, words, fingerprint);
    arena_rewind(&m->scratch, mark);
}
