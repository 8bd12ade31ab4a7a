/* --help, which comes from the flag tables, and --version. */
#include "console/console.h"

#include <ctype.h>
#include <stdio.h>

enum { HELP_COLUMN = 34, PAGE_WIDTH = 100 };

/* As a sentence, with a capital. */
static void print_wrapped(const char *text, int column)
{
    for (const char *start = text; *text;) {
        int length = (int)strcspn(text, " ");
        if (column >= HELP_COLUMN && column + 1 + length > PAGE_WIDTH) {
            (void)putchar('\n');
            column = 0;
        }
        int gap = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        column += printf("%*s%c%.*s", gap, "", text == start ? toupper(*text) : *text, length - 1,
                         text + 1);
        text += length + strspn(text + length, " ");
    }
    (void)putchar('\n');
}

static void print_flag(void *user, const Option *flag)
{
    const char **group = user;
    if (strcmp(*group, flag->group) != 0)
        (void)printf("\n%s:\n", flag->group);
    *group = flag->group;

    int column = printf("  %s", flag->name);
    if (flag->syntax == VALUE_OPTIONAL)
        column += printf("[=%s]", flag->value_name);
    else if (flag->syntax != VALUE_NONE)
        column += printf("%c%s", strlen(flag->name) == 2 ? ' ' : '=', flag->value_name);
    if (column > HELP_COLUMN - 2) {
        (void)putchar('\n');
        column = 0;
    }
    print_wrapped(flag->help, column);
}

void print_help(const char *introduction, OptionLister *list)
{
    const char *group = "";
    (void)fputs(introduction, stdout);
    list(print_flag, (void *)&group);
}

void print_version(const char *program, const char *version, const char *validator)
{
    (void)printf("%s %s\n", program, version);
    if (validator)
        (void)printf("Validation and assembly text: SPIRV-Tools %s\n", validator);
    else
        (void)puts("Without SPIRV-Tools: no validation, and no assembly text");
}
