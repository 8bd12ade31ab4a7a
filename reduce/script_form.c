#include "script_form.h"

#include "os/os.h"
#include "outputs.h"
#include "support/text.h"

enum { LARGEST_SCRIPT = 1 << 20 };

static const char *misform_of(Arena *arena, const char *path, bool is_program)
{
    OsFacts facts = os_inspect(path);
    size_t size = 0;
    const char *text = facts.kind == OS_FILE && facts.size <= LARGEST_SCRIPT
                           ? read_into(arena, path, &size)
                           : NULL;
    if (!text)
        return NULL;
    const char *extension = strrchr(os_base_name(path), '.');
    const char *first_line = arena_text(arena, text, strcspn(text, "\n"));
    /* Other interpreters take these forms, unless it is the system that has to find them. */
    bool is_for_shell =
        (starts_with(text, "#!") && strstr(first_line, "sh"))
        || (extension && (strcmp(extension, ".sh") == 0 || strcmp(extension, ".bash") == 0));
    if (!is_for_shell && !is_program)
        return NULL;

    if (starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff"))
        return "is UTF-16 text, which no shell reads; save it as UTF-8 with LF line endings";
    if (strchr(first_line, '\r'))
        return "has Windows line endings (CRLF), so each line's last word ends in a carriage "
               "return; save it with LF endings, or run dos2unix on it";
    if (starts_with(text, "\xef\xbb\xbf"))
        return "starts with a byte-order mark (BOM), which hides its #! line; save it without one";
    return NULL;
}

void check_script_forms(Arena *arena, Command command)
{
    bool is_unix = os_shell_quote == '\'';
    if (!is_unix)
        return;
    Strings words = command.words;
    for (const char *at = command.shell_text; at && *(at += strspn(at, " !'\""));) {
        size_t length = strcspn(at, " '\"");
        vec_push(arena, words, arena_text(arena, at, length));
        at += length;
    }
    for (uint32_t i = 0; i < words.count; i++) {
        const char *misform = misform_of(arena, words.items[i],
                                         i == 0 && os_base_name(words.items[0]) != words.items[0]);
        if (misform)
            runtime_fail(arena->runtime, FAILURE_INPUT, "cannot-run-test", "the script '%s' %s",
                         words.items[i], misform);
    }
}
