/* Names and lines, and the records of NonSemantic.Shader.DebugInfo.100. */
#include "generator.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#define DEBUG(name) NonSemanticShaderDebugInfo100Debug##name
#define RECORD(g, name, ...)                                                                       \
    declare(g, SpvOpExtInst, (g)->void_type, WORDS((g)->debug.set, DEBUG(name), __VA_ARGS__))
#define MARK(g, name, ...)                                                                         \
    compute(g, SpvOpExtInst, (g)->void_type, WORDS((g)->debug.set, DEBUG(name), __VA_ARGS__))

static Id string(Generator *g, const char *text)
{
    Id id = new_id(g);
    put_named(g, SECTION_STRINGS, SpvOpString, &id, 1, text);
    return id;
}

void start_debug(Generator *g)
{
    g->debug.file = string(g, "random.hlsl");
    if (!has(g, WITH_DEBUG_RECORDS))
        return;
    g->debug.set = new_id(g);
    put_named(g, SECTION_HEAD, SpvOpExtInstImport, &g->debug.set, 1,
              "NonSemantic.Shader.DebugInfo.100");
    Id one = word_constant(g, 1), dwarf = word_constant(g, 4);
    Id language = word_constant(g, SpvSourceLanguageHLSL);
    g->debug.source = RECORD(g, Source, g->debug.file);
    g->debug.unit = RECORD(g, CompilationUnit, one, dwarf, g->debug.source, language);
    g->debug.expression =
        declare(g, SpvOpExtInst, g->void_type, WORDS(g->debug.set, DEBUG(Expression)));
}

static Id describe_type(Generator *g, const Type *type);

static Id describe_struct(Generator *g, const Type *type)
{
    Id zero = word_constant(g, 0), one = word_constant(g, 1), name = string(g, "s");
    Words operands = {0};
    append_words(g->arena, &operands,
                 WORDS(g->debug.set, DEBUG(TypeComposite), name, one, g->debug.source, one, one,
                       g->debug.unit, name, zero, zero));
    for (uint32_t i = 0; type->kind == STRUCT && i < type->count; i++) {
        Id part = describe_type(g, type->parts[i]), offset = word_constant(g, i * 32);
        Id member = RECORD(g, TypeMember, name, part, g->debug.source, one, one, offset, one, zero);
        vec_push(g->arena, operands, member);
    }
    return declare(g, SpvOpExtInst, g->void_type, operands.items, operands.count);
}

static Id describe_type(Generator *g, const Type *type)
{
    if (type->kind == STRUCT || type->kind == HANDLE)
        return describe_struct(g, type);
    if (type->kind == SCALAR) {
        enum { BOOLEAN = 2, FLOATING = 3, UNSIGNED = 6 };
        Id name = string(g, "t"), bits = word_constant(g, bits_of(type->scalar));
        Id encoding = word_constant(g, is_float(type->scalar) ? FLOATING
                                       : type->scalar == BOOL ? BOOLEAN
                                                              : UNSIGNED);
        return RECORD(g, TypeBasic, name, bits, encoding, word_constant(g, 0));
    }
    Id part = describe_type(g, type->parts[0]), count = word_constant(g, type->count);
    if (type->kind == MATRIX)
        return RECORD(g, TypeMatrix, part, count, filled_with(g, number(g, BOOL, 1), 1));
    return type->kind == VECTOR ? RECORD(g, TypeVector, part, count)
                                : RECORD(g, TypeArray, part, count);
}

void describe_routine(Generator *g, const char *name)
{
    put_named(g, SECTION_NAMES, SpvOpName, &g->routine.id, 1, name);
    if (!g->debug.set)
        return;
    Id text = string(g, name), zero = word_constant(g, 0), line = word_constant(g, ++g->debug.line);
    Id type = RECORD(g, TypeFunction, zero, g->void_type);
    g->at.scope = RECORD(g, Function, text, type, g->debug.source, line, zero, g->debug.unit, text,
                         zero, line);
    MARK(g, Scope, g->at.scope);
    MARK(g, FunctionDefinition, g->at.scope, g->routine.id);
}

void describe_variable(Generator *g, Place place)
{
    const char *name = arena_format(g->arena, "v%u", place.pointer);
    if (has(g, WITH_LINES))
        put_named(g, SECTION_NAMES, SpvOpName, &place.pointer, 1, name);
    if (!g->debug.set)
        return;
    Id text = string(g, name), type = describe_type(g, place.type);
    Id line = word_constant(g, g->debug.line), zero = word_constant(g, 0);
    Id variable =
        RECORD(g, LocalVariable, text, type, g->debug.source, line, zero, g->at.scope, zero);
    MARK(g, Declare, variable, place.pointer, g->debug.expression);
}

void open_scope(Generator *g)
{
    if (!g->debug.set)
        return;
    Id line = word_constant(g, ++g->debug.line);
    g->at.scope = RECORD(g, LexicalBlock, g->debug.source, line, word_constant(g, 0), g->at.scope);
}

void next_line(Generator *g)
{
    g->debug.line++;
    if (g->debug.set) {
        Id line = word_constant(g, g->debug.line), column = word_constant(g, 1);
        MARK(g, Scope, g->at.scope);
        MARK(g, Line, g->debug.source, line, line, column, column);
    } else if (has(g, WITH_LINES)) {
        act(g, SpvOpLine, WORDS(g->debug.file, g->debug.line, 1));
    }
}
