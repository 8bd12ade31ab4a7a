/* Drives spvmend_prepare and spvmend_specialize for the tests. All variants are made at once, on
 * several threads, and each goes to FOLDER/N.spv.
 *
 * usage: specialize MODULE FOLDER PREPARING_FLAG VARIANT_FLAG ID:BITS,ID:BITS... ... */
#include "spvmend.h"

#include "os/os.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { FIRST_VARIANT = 5, MOST_CONSTANTS = 16, THREADS = 3 };

typedef struct {
    const spvmend_prepared *prepared;
    int argc;
    char **argv;
    atomic_int next, failures;
} Work;

static void print_code(void *user, const spvmend_diagnostic *diagnostic)
{
    (void)user;
    (void)fprintf(stderr, "%s [%s]\n", diagnostic->message,
                  diagnostic->code ? diagnostic->code : "");
}

static spvmend_context *create(const char *flag)
{
    spvmend_context *context = spvmend_create(NULL);
    spvmend_set_diagnostic_callback(context, print_code, NULL);
    if (spvmend_add_flags(context, &flag, *flag != '\0') != SPVMEND_OK)
        abort();
    return context;
}

static bool make_variant(const Work *work, spvmend_context *context, int number)
{
    spvmend_constant constants[MOST_CONSTANTS];
    size_t count = 0;
    for (char *text = work->argv[FIRST_VARIANT + number]; *text && count < MOST_CONSTANTS;
         count++) {
        constants[count].id = (uint32_t)strtoul(text, &text, 0);
        constants[count].bits = strtoull(text + 1, &text, 0);
        text += *text == ',';
    }
    if (spvmend_specialize(context, work->prepared, constants, count) != SPVMEND_OK)
        return false;
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%d.spv", work->argv[2], number);
    const uint32_t *words = spvmend_words(context, &count);
    return os_write_file(path, words, count * sizeof *words);
}

static void make_variants(void *user)
{
    Work *work = user;
    spvmend_context *context = create(work->argv[4]);
    for (int number; (number = work->next++) < work->argc - FIRST_VARIANT;)
        work->failures += !make_variant(work, context, number);
    spvmend_destroy(context);
}

int main(int argc, char **argv)
{
    size_t size = 0;
    char *module = argc > FIRST_VARIANT ? os_read_file(argv[1], 1 << 28, &size) : NULL;
    if (!module)
        return 2;
    Work work = {.argc = argc, .argv = argv};
    spvmend_context *context = create(argv[3]);
    if (spvmend_prepare(context, module, size, &work.prepared) == SPVMEND_OK)
        os_run_threads(THREADS, make_variants, &work);
    spvmend_destroy(context);
    free(module);
    return !work.prepared || work.failures;
}
