#include "ir/decorations.h"
#include "ir/diagnostics.h"
#include "ir/side_table.h"

void module_init(Module *m, Runtime *runtime, const Settings *settings)
{
    *m = (Module){.runtime = runtime, .settings = *settings};
    m->arena.runtime = m->scratch.runtime = m->id_arena.runtime = runtime;

    /* Index 0 of each table stands for none. */
    reserve_ids(m, 1);
    vec_push(&m->arena, m->names, (Names){0});
    vec_push(&m->arena, m->lines, (Line){0});
    vec_push(&m->arena, m->frames, (Frame){0});
    vec_push(&m->arena, m->calls, (CallSite){0});
    vec_push(&m->arena, m->decoration_sets, arena_new(&m->arena, DecorationSet));
}

void module_destroy(Module *m)
{
    destroy_tables(m);
    arena_destroy(&m->arena);
    arena_destroy(&m->scratch);
    arena_destroy(&m->id_arena);
}

static void *moved_array(Arena *arena, const void *items, size_t size, uint32_t count,
                         uint32_t capacity)
{
    void *moved = arena_take(arena, capacity * size);
    return count ? memcpy(moved, items, count * size) : moved;
}

void grow_ids(Module *m, uint32_t bound)
{
    if (bound > UINT32_MAX / 64)
        runtime_fail(m->runtime, FAILURE_MEMORY, "out-of-memory", "out of memory");
    /* Inlining most often makes a few times as many ids as the input has. */
    uint32_t capacity = bound < 1u << 16 ? bound * (m->bound > 1 ? 2 : 4) : bound + bound / 2;
    Arena old = m->id_arena;
    Arena larger = {.runtime = m->runtime};
    arena_add_chunk(&larger,
                    capacity * (sizeof *m->ids + sizeof *m->forwards + sizeof *m->ops) + 64);
    m->id_arena = larger;
    m->ids = moved_array(&m->id_arena, m->ids, sizeof *m->ids, m->bound, capacity);
    m->forwards = moved_array(&m->id_arena, m->forwards, sizeof *m->forwards, m->bound, capacity);
    m->ops = moved_array(&m->id_arena, m->ops, sizeof *m->ops, m->bound, capacity);
    m->id_capacity = capacity;
    arena_destroy(&old);
}

void reserve_ids(Module *m, uint32_t bound)
{
    if (bound > m->id_capacity)
        grow_ids(m, bound);
    if (bound > m->bound) {
        size_t added = bound - m->bound;
        memset(m->ids + m->bound, 0, added * sizeof *m->ids);
        memset(m->forwards + m->bound, 0, added * sizeof *m->forwards);
        memset(m->ops + m->bound, 0, added * sizeof *m->ops);
        m->bound = bound;
    }
}

Id follow_forwarding(const Module *m, Id id)
{
    Id last = id;
    for (uint32_t steps = 0; m->forwards[last]; steps++) {
        if (steps > m->bound)
            malformed(m, "a value is defined in terms of itself");
        last = m->forwards[last];
    }
    while (id != last) {
        Id next = m->forwards[id];
        m->forwards[id] = last;
        id = next;
    }
    return last;
}

void append_text(Arena *arena, Words *words, const char *text)
{
    uint32_t count = text_words(text);
    vec_reserve(arena, *words, words->count + count);
    words->items[words->count + count - 1] = 0;
    memcpy(words->items + words->count, text, strlen(text) + 1);
    words->count += count;
}

Names *names_of(const Module *m, Id id)
{
    return &m->names.items[m->ids[id].names];
}

const char *name_of(const Module *m, Id id)
{
    return names_of(m, id)->text;
}

static Names *own_names(Module *m, Id id)
{
    if (!m->ids[id].names) {
        if (m->names.count >> 24)
            malformed(m, "it has too many names");
        m->ids[id].names = m->names.count & 0xffffff;
        vec_push(&m->arena, m->names, (Names){0});
    }
    return names_of(m, id);
}

void set_name(Module *m, Id id, const char *text)
{
    if (text || m->ids[id].names)
        own_names(m, id)->text = text;
}

const char *member_name(const Module *m, Id type, uint32_t member)
{
    for (const MemberName *name = names_of(m, type)->members; name; name = name->next)
        if (name->member == member)
            return name->text;
    return NULL;
}

void add_member_name(Module *m, Id type, uint32_t member, const char *text)
{
    MemberName *name = arena_new(&m->arena, MemberName);
    *name = (MemberName){.member = member, .text = text};
    Names *names = own_names(m, type);
    *(names->members ? &names->last_member->next : &names->members) = name;
    names->last_member = name;
}

void require_version(Module *m, uint32_t minor)
{
    if (m->version < SPIRV_VERSION(1, minor))
        m->version = SPIRV_VERSION(1, minor);
}

bool is_from_glslang(const Module *m)
{
    /* From the Khronos registry. */
    enum { GLSLANG = 8, SHADERC = 13 };
    return m->generator >> 16 == GLSLANG || m->generator >> 16 == SHADERC;
}

bool is_entry_point(const Module *m, const Function *fn)
{
    /* The first look finds it, unless entry points were removed since the module was read. */
    uint32_t count = fn->entry_number ? m->entry_points.count : 0;
    for (uint32_t i = 0; i < count; i++)
        if (m->entry_points.items[(fn->entry_number - 1 + i) % count].function == fn->header.id)
            return true;
    return false;
}

bool has_linkage(const Module *m, Id id)
{
    return has_decoration(m, id, SpvDecorationLinkageAttributes);
}

uint32_t function_size(const Function *fn)
{
    uint32_t size = 2 + fn->params.count;
    for_each_block(fn, block) {
        size += block->merge ? 2 : 1;
        for_each_inst(block, inst)
            size += !is_debug(inst);
    }
    return size;
}

uint32_t code_size(const Module *m)
{
    uint32_t size = 0;
    for_each_function(m, fn)
        size += function_size(fn);
    return size;
}
