#include "check/listing.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

enum { LARGEST_BOUND = 1 << 24 };

void refuse_module(Refusal *refusal, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    refusal->reason = arena_vformat(refusal->arena, format, arguments);
    va_end(arguments);
    longjmp(refusal->escape, 1);
}

const uint32_t *defining_words(const Listing *listing, uint32_t id)
{
    static const uint32_t nothing = 1u << SpvWordCountShift | SpvOpNop;
    uint32_t at = id < listing->bound ? listing->definitions[id] : 0;
    return at ? listing->words + at : &nothing;
}

const char *text_at(const uint32_t *instruction, uint32_t position)
{
    uint32_t length = length_at(instruction);
    if (position >= length)
        return "";
    const char *text = (const char *)(instruction + position);
    return memchr(text, 0, (length - position) * sizeof *instruction) ? text : "";
}

const char *listed_name(const Listing *listing, uint32_t id)
{
    uint32_t at = id ? map_get(&listing->names, id) : 0;
    return at ? text_at(listing->words + at, 2) : NULL;
}

const Annotation *annotations_of(const Listing *listing, uint32_t id, uint32_t member)
{
    uint32_t list = id ? map_get(&listing->annotation_lists, pair_key(id, member)) : 0;
    return list ? listing->annotations.items[list - 1] : NULL;
}

static const Annotation *find_annotation(const Listing *listing, uint32_t id, uint32_t member,
                                         SpvDecoration kind)
{
    const Annotation *found = annotations_of(listing, id, member);
    while (found && found->kind != (uint32_t)kind)
        found = found->next;
    return found;
}

bool is_annotated(const Listing *listing, uint32_t id, uint32_t member, SpvDecoration kind)
{
    return find_annotation(listing, id, member, kind);
}

uint32_t annotation_value(const Listing *listing, uint32_t id, uint32_t member, SpvDecoration kind,
                          uint32_t otherwise)
{
    const Annotation *found = find_annotation(listing, id, member, kind);
    return found && found->count ? *found->values : otherwise;
}

static void annotate(Listing *listing, uint32_t id, Annotation annotation)
{
    Arena *arena = listing->refusal->arena;
    if (!id)
        return;
    annotation.next = annotations_of(listing, id, annotation.member);
    vec_push(arena, listing->annotations, arena_copy(arena, &annotation, sizeof annotation));
    map_set(arena, &listing->annotation_lists, pair_key(id, annotation.member),
            listing->annotations.count);
}

static void list_decoration(Listing *listing, const uint32_t *inst, bool is_on_member)
{
    uint32_t first = is_on_member ? 4 : 3, length = length_at(inst);
    if (length < first)
        return;
    Annotation annotation = {.member = is_on_member ? inst[2] : WHOLE_ID,
                             .kind = inst[first - 1],
                             .values = inst + first,
                             .count = length - first};
    annotate(listing, inst[1], annotation);
    if (annotation.kind == SpvDecorationLinkageAttributes && !is_on_member
        && inst[length - 1] == SpvLinkageTypeExport)
        vec_push(
            listing->refusal->arena, listing->entries,
            (Entry){.name = text_at(inst, first), .model = MODEL_EXPORTED, .function = inst[1]});
}

static void apply_group(Listing *listing, const uint32_t *inst, bool is_on_members)
{
    const Annotation *group = annotations_of(listing, word_at(inst, 1), WHOLE_ID);
    for (uint32_t i = 2; i < length_at(inst); i += is_on_members ? 2 : 1)
        for (const Annotation *each = group; each; each = each->next) {
            Annotation copy = *each;
            copy.member = is_on_members ? word_at(inst, i + 1) : WHOLE_ID;
            if (listing->annotations.count > listing->count * 16)
                refuse_module(listing->refusal, "its decoration groups are too large");
            annotate(listing, inst[i], copy);
        }
}

static void list_entry(Listing *listing, const uint32_t *inst)
{
    const char *name = text_at(inst, 3);
    uint32_t first = 4 + (uint32_t)strlen(name) / 4;
    if (first > length_at(inst))
        refuse_module(listing->refusal, "an OpEntryPoint is cut short");
    vec_push(listing->refusal->arena, listing->entries,
             (Entry){.name = name,
                     .model = inst[1],
                     .function = inst[2],
                     .interface = inst + first,
                     .interface_count = length_at(inst) - first});
}

static void list_mode(Listing *listing, uint32_t at)
{
    for (uint32_t i = 0; i < listing->entries.count; i++)
        if (listing->entries.items[i].function == word_at(listing->words + at, 1))
            vec_push(listing->refusal->arena, listing->entries.items[i].modes, at);
}

static void list_preamble(Listing *listing, uint32_t at)
{
    const uint32_t *inst = listing->words + at;
    switch (opcode_at(inst)) {
    case SpvOpCapability:
        listing->has_native_heaps |= word_at(inst, 1) == SpvCapabilityDescriptorHeapEXT;
        break;
    case SpvOpName:
        if (word_at(inst, 1))
            map_set(listing->refusal->arena, &listing->names, inst[1], at);
        break;
    case SpvOpEntryPoint:
        list_entry(listing, inst);
        break;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        list_mode(listing, at);
        break;
    case SpvOpDecorate:
    case SpvOpDecorateId:
        list_decoration(listing, inst, false);
        break;
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateIdEXT:
        list_decoration(listing, inst, true);
        break;
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate:
        apply_group(listing, inst, opcode_at(inst) == SpvOpGroupMemberDecorate);
        break;
    case SpvOpTypeForwardPointer:
        vec_push(listing->refusal->arena, listing->globals, at);
        break;
    case SpvOpFunction:
        listing->first_function = at;
        break;
    default:
        break;
    }
}

static void list_instruction(Listing *listing, uint32_t at)
{
    const uint32_t *inst = listing->words + at;
    if (!length_at(inst) || length_at(inst) > listing->count - at)
        refuse_module(listing->refusal, "the instruction at word %u has a wrong length", at);
    if (at < listing->first_function)
        list_preamble(listing, at);
    const GrammarEntry *grammar = find_opcode(opcode_at(inst));
    if (!grammar || !(grammar->traits & TRAIT_RESULT))
        return;
    uint32_t id = word_at(inst, grammar->traits & TRAIT_TYPED ? 2 : 1);
    if (!id || id >= listing->bound || listing->definitions[id])
        refuse_module(listing->refusal, "the instruction at word %u has a wrong result id", at);
    listing->definitions[id] = at;
    if (at < listing->first_function)
        vec_push(listing->refusal->arena, listing->globals, at);
}

/* Variables can be exported too. */
static void keep_runnable_entries(Listing *listing)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < listing->entries.count; i++) {
        Entry entry = listing->entries.items[i];
        if (opcode_at(defining_words(listing, entry.function)) == SpvOpFunction)
            listing->entries.items[kept++] = entry;
        else if (entry.model != MODEL_EXPORTED)
            refuse_module(listing->refusal, "entry point '%s' is not a function", entry.name);
    }
    listing->entries.count = kept;
}

Listing *list_module(Refusal *refusal, Words words)
{
    if (words.count < HEADER_WORDS || words.items[0] != SpvMagicNumber)
        refuse_module(refusal, "it is not SPIR-V");
    Listing *listing = arena_new(refusal->arena, Listing);
    *listing = (Listing){.refusal = refusal,
                         .words = words.items,
                         .count = words.count,
                         .bound = words.items[3],
                         .first_function = words.count};
    if (listing->bound > LARGEST_BOUND)
        refuse_module(refusal, "its id bound is above %d", LARGEST_BOUND);
    listing->definitions = arena_array(refusal->arena, uint32_t, listing->bound);
    for (uint32_t at = HEADER_WORDS; at < words.count; at += length_at(words.items + at))
        list_instruction(listing, at);
    keep_runnable_entries(listing);
    return listing;
}

static const char *string_of(const Listing *listing, uint32_t id)
{
    const uint32_t *string = defining_words(listing, id);
    return opcode_at(string) == SpvOpString ? text_at(string, 2) : NULL;
}

static bool is_debug_line(const Listing *listing, const uint32_t *inst)
{
    return opcode_at(inst) == SpvOpExtInst
           && word_at(inst, 4) == NonSemanticShaderDebugInfo100DebugLine
           && ext_set_named(text_at(defining_words(listing, inst[3]), 2)) == SET_SHADER_DEBUG;
}

/* An instruction without a line of its own gets the latest in its function. */
void locate_instruction(const Listing *listing, uint32_t at, CheckSide *side)
{
    const uint32_t *end = listing->words + at;
    for (const uint32_t *inst = listing->words + listing->first_function; inst <= end;
         inst += length_at(inst)) {
        if (opcode_at(inst) == SpvOpFunction) {
            side->function = listed_name(listing, word_at(inst, 2));
        } else if (opcode_at(inst) == SpvOpFunctionEnd) {
            side->file = NULL;
            side->line = 0;
        } else if (opcode_at(inst) == SpvOpLine) {
            side->file = string_of(listing, word_at(inst, 1));
            side->line = word_at(inst, 2);
        } else if (is_debug_line(listing, inst)) {
            side->file = string_of(listing, word_at(defining_words(listing, word_at(inst, 5)), 5));
            side->line = word_at(defining_words(listing, word_at(inst, 6)), 3);
        }
    }
}
