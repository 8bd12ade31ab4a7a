#include "console/console.h"

#include "os/os.h"
#include "support/libc_memory.h"
#include "text/terminal.h"

#include <stdlib.h>
#include <string.h>

bool console_is_interactive(void)
{
    const char *terminal = getenv("TERM");
    return os_is_terminal(stderr) && !(terminal && strcmp(terminal, "dumb") == 0);
}

bool console_has_colour(void)
{
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && console_is_interactive();
}

void print_diagnostic(const Diagnostic *diagnostic, const char *input_name)
{
    /* On the stack, because this also reports that memory has run out. */
    char bytes[8192];
    TextBuffer text = {bytes, sizeof bytes, 0};
    put_diagnostic(&text, diagnostic, input_name, console_has_colour());
    (void)fprintf(stderr, "%s%s", bytes, text.length < sizeof bytes ? "" : "...\n");
}

char *harmless_copy(const char *text)
{
    TextBuffer measure = {0};
    put_escaped(&measure, text, "\n");
    TextBuffer copy = {calloc(measure.length + 1, 1), measure.length + 1, 0};
    if (copy.bytes)
        put_escaped(&copy, text, "\n");
    return copy.bytes;
}

void print_harmless(FILE *stream, const char *text)
{
    char *copy = harmless_copy(text);
    (void)fputs(copy ? copy : "(out of memory)\n", stream);
    free(copy);
}

static void report(void *input_name, const Diagnostic *diagnostic)
{
    print_diagnostic(diagnostic, input_name);
}

Runtime console_runtime(const char *input_name)
{
    return (Runtime){.allocate = allocate_from_libc,
                     .release = release_to_libc,
                     .report = report,
                     .user = (void *)input_name};
}
