/* Legalizes and optimizes one module in-process, and prints its heap report.
 *
 *     cc embed.c $(pkg-config --cflags --libs spvmend) -o embed
 *     ./embed raw.spv shader.spv */
#include <spvmend.h>
#include <stdio.h>

static void show(void *input_name, const spvmend_diagnostic *diagnostic)
{
    char text[4096];
    (void)spvmend_format_diagnostic(diagnostic, (const char *)input_name, false, text, sizeof text);
    (void)fputs(text, stderr);
}

static bool save(const spvmend_context *context, const char *path)
{
    size_t count = 0;
    const uint32_t *words = spvmend_words(context, &count);
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(words, sizeof *words, count, file) == count;
    if (file && fclose(file) == 0 && written)
        return true;
    perror(path);
    return false;
}

int main(int argc, char **argv)
{
    static char input[16 << 20];
    FILE *file = argc == 3 ? fopen(argv[1], "rb") : NULL;
    if (!file) {
        (void)fputs("usage: embed INPUT OUTPUT\n", stderr);
        return 1;
    }
    size_t size = fread(input, 1, sizeof input, file);
    (void)fclose(file);

    /* Each function takes a NULL context and fails, so one check at the end is enough. */
    spvmend_context *context = spvmend_create(NULL);
    spvmend_set_diagnostic_callback(context, show, argv[1]);
    spvmend_set_memory_limit(context, 256 << 20);
    spvmend_enable_heap_report(context, true);

    const char *flags[] = {"--legalize-hlsl", "--descriptor-heap", "-O"};
    bool done = spvmend_add_flags(context, flags, 3) == SPVMEND_OK
                && spvmend_run(context, input, size) == SPVMEND_OK && save(context, argv[2]);
    if (done)
        (void)puts(spvmend_heap_report(context));
    spvmend_destroy(context);
    return done ? 0 : 1;
}
