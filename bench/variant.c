/* Prepares a module and specializes it, as an engine would, and writes the variant. It prints the
 * seconds of preparing, of the first variant, and of the fastest of many more.
 *
 * usage: variant MODULE.spv OUTPUT.spv PREPARING_FLAG VARIANT_FLAG VALUE_OF_ID_0... */
#include "spvmend.h"

#include "os/os.h"

#include <stdlib.h>

enum { FIRST_VALUE = 5, MOST_VALUES = 64, REPEATS = 50 };

static spvmend_context *create(const char *flag)
{
    const char *flags[] = {"--skip-validation", flag};
    spvmend_context *context = spvmend_create(NULL);
    return spvmend_add_flags(context, flags, *flag ? 2 : 1) == SPVMEND_OK ? context : NULL;
}

int main(int argc, char **argv)
{
    size_t size = 0, count = argc > FIRST_VALUE ? (size_t)argc - FIRST_VALUE : 0;
    char *module = count && count <= MOST_VALUES ? os_read_file(argv[1], 1 << 28, &size) : NULL;
    if (!module)
        return 2;
    spvmend_constant constants[MOST_VALUES];
    for (uint32_t i = 0; i < count; i++)
        constants[i] = (spvmend_constant){i, strtoull(argv[FIRST_VALUE + i], NULL, 0)};
    spvmend_context *preparer = create(argv[3]), *specializer = create(argv[4]);

    const spvmend_prepared *prepared = NULL;
    double start = os_seconds(), best = 0;
    bool succeeded = spvmend_prepare(preparer, module, size, &prepared) == SPVMEND_OK;
    printf("%.9f ", os_seconds() - start);
    for (int round = 0; succeeded && round <= REPEATS; round++) {
        start = os_seconds();
        succeeded = spvmend_specialize(specializer, prepared, constants, count) == SPVMEND_OK;
        double taken = os_seconds() - start;
        best = round && best < taken ? best : taken;
        if (round == 0 || round == REPEATS)
            printf("%.9f ", best);
    }
    const uint32_t *words = spvmend_words(specializer, &count);
    succeeded = succeeded && os_write_file(argv[2], words, count * sizeof *words);
    spvmend_destroy(specializer);
    spvmend_destroy(preparer);
    free(module);
    return !succeeded;
}
