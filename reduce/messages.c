#include "messages.h"

#include "console/console.h"
#include "os/os.h"

#include <errno.h>

enum { OUTPUT_SHOWN = 4000 }; /* bytes from each end of a long output */

static void clear_progress(void)
{
    if (console_is_interactive())
        (void)fputs("\r\033[K", stderr);
}

void show_progress(Words best, uint32_t runs, const char *subject)
{
    if (console_is_interactive())
        (void)fprintf(stderr, "\r\033[K%u bytes after %u test runs; trying %s", bytes_in(best),
                      (unsigned)runs, subject);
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

bool is_stream(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0
           || os_kind_of(path) == OS_DEVICE;
}

void fail_to_write(Arena *arena, const char *path)
{
    runtime_fail(arena->runtime, FAILURE_INPUT, "cannot-write", "cannot write '%s': %s", path,
                 strerror(errno));
}

void write_words(Arena *arena, const char *path, Words module)
{
    if (!os_write_file(path, module.items, bytes_in(module)))
        fail_to_write(arena, path);
}
