#include "input/input.h"

#include "input/hex.h"
#include "support/limits.h"

enum { MAGIC = 0x07230203, SWAPPED_MAGIC = 0x03022307, HEADER_BYTES = 20 };

/* How much of a text is searched for signs of what it is. */
enum { SAMPLE_BYTES = 64 << 10 };

typedef struct {
    const char *sign;
    bool anywhere; /* or only at the start */
    const char *code, *message;
} Impostor;

#define DXIL_LISTING "this is a listing of DXIL or DXBC, not SPIR-V; compile with dxc -spirv"
#define C_HEADER "this is a C header that holds SPIR-V; pass the binary, or only the hex numbers"

/* What users hand over by mistake, known by the marks that the tool which wrote it leaves. The
 * first match wins. Source code has no such marks, and falls to the last row. */
static const Impostor impostors[] = {
    {"DXBC", false, "dxil-input",
     "this is a DXIL or DXBC container, not SPIR-V; compile with dxc -spirv"},
    {"BC\xc0\xde", false, "dxil-input",
     "this is DXIL or other LLVM bitcode, not SPIR-V; compile with dxc -spirv"},
    {"target triple = \"dxil", true, "dxil-input", DXIL_LISTING},
    {"; Input signature:", true, "dxil-input", DXIL_LISTING},
    {"; shader hash:", true, "dxil-input", DXIL_LISTING},
    {"HLSL Shader Compiler", true, "dxil-input", DXIL_LISTING},
    {"0x44, 0x58, 0x42, 0x43", true, "dxil-input", DXIL_LISTING},
    {"\n; SPIR-V", true, "not-spirv", C_HEADER},
    {"0x03, 0x02, 0x23, 0x07", true, "not-spirv", C_HEADER},
    {"0x07230203", true, "not-spirv", C_HEADER},
    {"// Module Version", true, "not-spirv",
     "this is glslang's listing, which no assembler reads; pass the binary that its -o writes"},
    {"\xff\xfe", false, "utf16-input",
     "this is UTF-16 text, as PowerShell's > writes it; save it as UTF-8, or let the tool that "
     "made it write the file itself"},
    {"", false, "not-spirv",
     "this is not SPIR-V: expected a binary module, assembly text or hex words. Compile HLSL with "
     "dxc -spirv -fcgl -Vd -T PROFILE FILE -Fo raw.spv, and GLSL with glslang -V FILE -o raw.spv"},
};

static size_t size_of(Span span)
{
    return (size_t)(span.end - span.at);
}

static bool span_starts_with(Span text, const char *prefix)
{
    return size_of(text) >= strlen(prefix) && memcmp(text.at, prefix, strlen(prefix)) == 0;
}

static _Noreturn void refuse_impostor(Arena *arena, Span input)
{
    size_t size = size_of(input) < SAMPLE_BYTES ? size_of(input) : SAMPLE_BYTES;
    const char *sample = arena_text(arena, input.at, size);
    const Impostor *row = impostors;
    while (row->anywhere ? !strstr(sample, row->sign) : !span_starts_with(input, row->sign))
        row++;
    runtime_fail(arena->runtime, FAILURE_INPUT, row->code, "%s", row->message);
}

/* The first word, or 0. */
static uint32_t magic_of(Span input)
{
    uint32_t magic = 0;
    if (size_of(input) >= sizeof magic)
        memcpy(&magic, input.at, sizeof magic);
    return magic;
}

static bool is_binary(Span input)
{
    return magic_of(input) == MAGIC || magic_of(input) == SWAPPED_MAGIC;
}

static Words decode_binary(Arena *arena, Span input)
{
    size_t size = size_of(input);
    if (size < HEADER_BYTES || size % sizeof(uint32_t))
        runtime_fail(arena->runtime, FAILURE_INPUT, "cut-module",
                     "the module is cut short: its %u bytes end inside %s; write it again, in "
                     "binary mode",
                     (unsigned)size, size < HEADER_BYTES ? "the header" : "a word");
    if (!is_binary(input))
        refuse_impostor(arena, input);

    uint32_t count = (uint32_t)(size / sizeof(uint32_t));
    bool swapped = magic_of(input) == SWAPPED_MAGIC;
    bool usable = !swapped && (uintptr_t)input.at % sizeof(uint32_t) == 0;
    uint32_t *words = usable ? (void *)input.at : arena_copy(arena, input.at, size);
    for (uint32_t i = 0; swapped && i < count; i++) {
        uint32_t word = words[i];
        words[i] = word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
    }
    return (Words){words, count, count};
}

/* Skips blanks and assembly comments, and notes a disassembler's version comment. */
static Span skip_preamble(Span text, uint32_t *minor)
{
    static const char version[] = "; Version: 1.";
    for (bool in_comment = false; text.at < text.end; text.at++) {
        char character = *text.at;
        if (span_starts_with(text, version) && size_of(text) >= sizeof version) {
            uint32_t digit = (uint32_t)(text.at[sizeof version - 1] - '0');
            *minor = digit <= 9 ? digit : *minor;
        }
        in_comment = character == ';' || (in_comment && character != '\n');
        if (!in_comment && !(character && strchr(" \t\r\n", character)))
            break;
    }
    return text;
}

static bool starts_instruction(Span code)
{
    if (span_starts_with(code, "Op"))
        return size_of(code) > 2 && code.at[2] >= 'A' && code.at[2] <= 'Z';
    return span_starts_with(code, "%") || span_starts_with(code, "!");
}

/* A comment ends only at a line feed, so in text without any it would swallow all the rest. */
static Span with_line_feeds(Arena *arena, Span text)
{
    if (memchr(text.at, '\n', size_of(text)))
        return text;
    char *copy = arena_text(arena, text.at, size_of(text));
    for (char *at = strchr(copy, '\r'); at; at = strchr(at, '\r'))
        *at = '\n';
    return (Span){copy, copy + size_of(text)};
}

Diagnostic input_too_large(void)
{
    _Static_assert(LIMIT_MODULE_BYTES == 128 << 20, "the message names the limit");
    return (Diagnostic){.severity = SEVERITY_ERROR,
                        .code = "size-limit",
                        .message = "the input is past the size limit of 128 MiB; split the module"};
}

Words decode_input(Tools *tools, Arena *arena, const void *bytes, size_t size,
                   const Environment *environment)
{
    if (size > LIMIT_MODULE_BYTES) {
        Diagnostic diagnostic = input_too_large();
        runtime_report(arena->runtime, &diagnostic);
        runtime_escape(arena->runtime, FAILURE_INPUT);
    }
    const char *start = size ? bytes : "";
    Span input = {start, start + size};
    if (is_binary(input))
        return decode_binary(arena, input);

    if (span_starts_with(input, "\xef\xbb\xbf"))
        input.at += 3;
    input = with_line_feeds(arena, input);
    if (is_hex_text(input))
        return decode_binary(arena, decode_hex(arena, input));

    uint32_t minor = environment ? environment->spirv_minor : 6;
    Span code = skip_preamble(input, &minor);
    if (code.at == code.end)
        runtime_fail(arena->runtime, FAILURE_INPUT, "empty-input",
                     "the input is empty; check the step that should have written it");
    if (!starts_instruction(code))
        refuse_impostor(arena, input);
    Words words = assemble_text(tools, arena, input.at, size_of(input));
    words.items[1] = 1u << 16 | minor << 8;
    return words;
}
