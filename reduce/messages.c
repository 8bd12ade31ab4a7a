#include "messages.h"

#include "console/console.h"
#include "os/os.h"

enum { OUTPUT_SHOWN = 4000 }; /* bytes from each end of a long output */

/* Seconds between lines of progress in a log. The gap doubles, as a long run needs fewer. */
enum { FIRST_GAP = 2, LONGEST_GAP = 64 };

static void clear_progress(void)
{
    if (console_is_interactive())
        (void)fputs("\r\033[K", stderr);
}

void show_progress(unsigned bytes, unsigned runs, const char *subject)
{
    static double last_line, gap = FIRST_GAP;
    bool is_live = console_is_interactive();
    if (last_line <= 0)
        last_line = os_seconds();
    if (!is_live && os_seconds() < last_line + gap)
        return;
    last_line = os_seconds();
    gap = gap < LONGEST_GAP ? 2 * gap : gap;
    clear_progress();
    (void)fprintf(stderr, "%u bytes after %u test runs; trying %s%s", bytes, runs, subject,
                  is_live ? "" : "\n");
}

static void report(void *user, const Diagnostic *diagnostic)
{
    clear_progress();
    print_diagnostic(diagnostic, user ? user : "spvmend-reduce");
}

Runtime program_runtime(void)
{
    Runtime runtime = console_runtime(NULL);
    runtime.report = report;
    return runtime;
}

void say(Severity severity, const char *code, const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    report(NULL, &(Diagnostic){.severity = severity, .code = code, .message = message});
}

void say_line(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *line = arena_vformat(arena, format, arguments);
    va_end(arguments);
    clear_progress();
    print_harmless(stderr, line);
    (void)fputc('\n', stderr);
}

void show_test_output(Arena *arena, const char *text)
{
    size_t length = strlen(text);
    while (length && text[length - 1] == '\n')
        length--;
    say(SEVERITY_NOTE, NULL, "%s", length ? "it printed:" : "it printed nothing");
    if (length > (size_t)2 * OUTPUT_SHOWN)
        say_line(arena, "%.*s\n[...]\n%.*s", OUTPUT_SHOWN, text, OUTPUT_SHOWN,
                 text + length - OUTPUT_SHOWN);
    else if (length)
        say_line(arena, "%.*s", (int)length, text);
}
