#include "crash.h"

#include "support/text.h"

#include <ctype.h>
#include <signal.h>

enum { SHELL_SIGNAL_BASE = 128, LAST_SIGNAL = 64, TOP_FRAMES = 3, LONGEST_LINE = 1000 };

/* Each list is in lower case, and ends with NULL. */
static const char *const assertion_marks[] = {"assert",      "check failed", "unreachable",
                                              "panicked at", "what():",      NULL};
static const char *const error_marks[] = {"error", "fatal", "fail", "unsupported", NULL};
static const char *const sanitizer_marks[] = {"sanitizer:", ": runtime error:", NULL};
/* A sanitizer and a Rust panic end in an ordinary exit. */
static const char *const deadly_marks[] = {"sanitizer:", ": runtime error:", "panicked at", NULL};
/* What a wrapper's shell adds about its child. */
static const char *const shell_marks[] = {
    " aborted  ", "core dumped", "segmentation fault", "illegal instruction", "trace/b", NULL};
/* The frames of the C library and the sanitizer, which top many different crashes. */
static const char *const runtime_marks[] = {
    " in __", " in raise", " in abort", " in gsignal", " in pthread_kill", "libc.so", NULL};

static bool has_mark(const char *line, const char *const *marks)
{
    char lower[LONGEST_LINE + 1] = "";
    for (size_t i = 0; i < LONGEST_LINE && line[i]; i++)
        lower[i] = (char)tolower((unsigned char)line[i]);
    while (*marks && !strstr(lower, *marks))
        marks++;
    return *marks != NULL;
}

static bool is_digit(char character)
{
    return isdigit((unsigned char)character);
}

static bool ends_with(const char *start, const char *end, const char *suffix)
{
    size_t length = strlen(suffix);
    return (size_t)(end - start) >= length && memcmp(end - length, suffix, length) == 0;
}

/* Whether a number after this text is a place in the program: `lower.c:77`, `, line 77` or
 * `driver+0x4f2`. Two assertions may differ in nothing else. */
static bool introduces_place(const char *start, const char *end)
{
    if (ends_with(start, end, ", line "))
        return true;
    if (ends_with(start, end, "+"))
        return memchr(start, '(', (size_t)(end - start)) != NULL;
    if (!ends_with(start, end, ":") || ends_with(start, end, ".spv:"))
        return false;
    const char *extension = end - 1;
    while (extension > start && isalpha((unsigned char)extension[-1]))
        extension--;
    return extension < end - 1 && ends_with(start, extension, ".");
}

static size_t number_length(const char *text)
{
    if (starts_with(text, "0x"))
        return 2 + strspn(text + 2, "0123456789abcdefABCDEF");
    return strspn(text, "0123456789");
}

/* Numbers and `%ids` become N, and paths lose their folders. */
static const char *steady_text(Arena *arena, const char *line)
{
    char *start = arena_take(arena, strlen(line) + 1), *end = start;
    while (*line) {
        size_t length = 1;
        if (*line == '/') {
            while (end > start && !strchr(" '\"`(", end[-1]))
                end--;
        } else if (is_digit(*line) && introduces_place(start, end)) {
            length = number_length(line);
            end = (char *)memcpy(end, line, length) + length;
        } else if (is_digit(*line) || (*line == '%' && line[1] != ' ')) {
            length = *line == '%' ? strcspn(line, " ,:)]'\"") : number_length(line);
            *end++ = 'N';
        } else if (*line != ' ' || !ends_with(start, end, " ")) {
            *end++ = *line;
        }
        line += length;
    }
    *end = '\0';
    return start;
}

static const char *joined(Arena *arena, const char *first, const char *second)
{
    return arena_format(arena, "%s%s%s", first, *first && *second ? "; " : "", second);
}

/* Of each kind of line the last counts, as it is the nearest to the death. */
typedef struct {
    const char *assertion, *sanitizer, *error, *last, *frames;
    uint32_t frame_count;
    bool is_deadly;
} LastWords;

static void read_line(Arena *arena, LastWords *words, const char *line)
{
    if (line[0] == '#' && is_digit(line[1])) {
        if (!has_mark(line, runtime_marks) && words->frame_count++ < TOP_FRAMES)
            words->frames = joined(arena, words->frames, steady_text(arena, line));
        return;
    }
    if (has_mark(line, shell_marks) || starts_with(line, "Aborted"))
        return;
    words->is_deadly |= has_mark(line, deadly_marks);
    words->last = line;
    if (has_mark(line, sanitizer_marks))
        words->sanitizer = line;
    else if (has_mark(line, assertion_marks))
        words->assertion = line;
    else if (has_mark(line, error_marks))
        words->error = line;
}

static LastWords read_last_words(Arena *arena, const char *output)
{
    LastWords words = {"", "", "", "", "", 0, false};
    while (*(output += strspn(output, " \t\r\n"))) {
        size_t length = strcspn(output, "\r\n");
        read_line(arena, &words,
                  arena_text(arena, output, length < LONGEST_LINE ? length : LONGEST_LINE));
        output += length;
    }
    return words;
}

Crash read_crash(Arena *arena, OsExit exit, const char *output)
{
    LastWords words = read_last_words(arena, output);
    /* A shell turns its child's signal into an exit status. */
    if (!exit.crashed && exit.code > SHELL_SIGNAL_BASE
        && exit.code <= SHELL_SIGNAL_BASE + LAST_SIGNAL)
        exit = (OsExit){true, exit.code - SHELL_SIGNAL_BASE};

    Crash crash = {NULL, "", ""};
    if (exit.crashed)
        crash.ending =
            arena_format(arena, exit.code > 0 ? "signal %u" : "exception %#x", (unsigned)exit.code);
    else if (exit.code && words.is_deadly)
        crash.ending = arena_format(arena, "status %d", exit.code);

    crash.evidence =
        joined(arena, steady_text(arena, words.assertion), steady_text(arena, words.sanitizer));
    crash.evidence = joined(arena, crash.evidence, words.frames);
    /* A bad access comes unannounced, so what was printed before it is only a log. */
    if (!*crash.evidence && exit.code != SIGSEGV)
        crash.guess = steady_text(arena, *words.error ? words.error : words.last);
    return crash;
}

const char *describe_crash(Arena *arena, Crash crash)
{
    return joined(arena, joined(arena, crash.ending, crash.evidence), crash.guess);
}
