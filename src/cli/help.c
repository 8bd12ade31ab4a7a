/* --help, which comes from the flag tables, and --version. */
#include "cli/command.h"

#include <ctype.h>
#include <stdio.h>

enum { HELP_COLUMN = 34, PAGE_WIDTH = 100 };

static const char introduction[] =
    "spvmend legalizes and optimizes SPIR-V.\n"
    "\n"
    "Usage: spvmend [FLAG...] [INPUT] -o OUTPUT\n"
    "       spvmend [FLAG...] --output-dir=DIR [--jobs=N] FILE|FOLDER|@LIST...\n"
    "\n"
    "  dxc -spirv -fcgl -Vd -T cs_6_6 -fspv-target-env=vulkan1.3 shader.hlsl -Fo raw.spv\n"
    "  spvmend raw.spv --legalize-hlsl --descriptor-heap -O -o shader.spv\n"
    "\n"
    "An input is a binary, assembly text or hex words; without one, or with -, standard input\n"
    "is read. Passes run in the order given, and options hold for all of them. The exit status\n"
    "is 0, or 1 after any error, and a module that fails leaves its output file untouched.\n";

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

static void print_flag(void *user, const spvmend_flag *flag)
{
    const char **group = user;
    if (strcmp(*group, flag->group) != 0)
        (void)printf("\n%s:\n", flag->group);
    *group = flag->group;

    int column = printf("  %s", flag->name);
    if (flag->syntax == SPVMEND_VALUE_OPTIONAL)
        column += printf("[=%s]", flag->value_name);
    else if (flag->syntax != SPVMEND_VALUE_NONE)
        column += printf("%c%s", strlen(flag->name) == 2 ? ' ' : '=', flag->value_name);
    if (column > HELP_COLUMN - 2) {
        (void)putchar('\n');
        column = 0;
    }
    print_wrapped(flag->help, column);
}

void print_help(void)
{
    const char *group = "";
    (void)fputs(introduction, stdout);
    list_all_flags(print_flag, (void *)&group);
}

void print_version(void)
{
    const char *validator = spvmend_validator_version();
    (void)printf("spvmend %s\n", spvmend_version());
    if (validator)
        (void)printf("Validation and assembly text: SPIRV-Tools %s\n", validator);
    else
        (void)puts("Without SPIRV-Tools: no validation, and no assembly text");
}
