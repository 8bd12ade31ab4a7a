/* Runs mutants of each file through the fuzz target, without libFuzzer.
 *
 * usage: sweep SEED ROUNDS FINDING FILE...
 *
 * libFuzzer steers by counters that depend on the machine, so even a seeded run tries other inputs
 * elsewhere. Here the seed and a file's name decide its mutants. Each is written to FINDING before
 * it runs, so a crash leaves it there. */
#include "fuzz.h"
#include "os/os.h"
#include "support/containers.h"

#include <stdlib.h>

enum { LARGEST_INPUT = 24000 };

static Random byte_choices;

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size)
{
    (void)max_size;
    data[below(&byte_choices, (uint32_t)size)] = (uint8_t)below(&byte_choices, 256);
    return size;
}

static bool run_mutant(const char *original, size_t size, Random *random, const char *finding)
{
    static uint8_t mutant[LARGEST_INPUT];
    memcpy(mutant, original, size);
    byte_choices = (Random){below(random, UINT32_MAX)};
    uint32_t flags = random_generator(random);
    memcpy(mutant + GENERATOR_OFFSET, &flags, sizeof flags);
    for (uint32_t steps = below(random, 4); steps; steps--)
        size = LLVMFuzzerCustomMutator(mutant, size, sizeof mutant, below(random, UINT32_MAX));
    return os_write_file(finding, mutant, size) && LLVMFuzzerTestOneInput(mutant, size) == 0;
}

static bool sweep(const char *path, uint32_t seed, uint32_t rounds, const char *finding)
{
    for (const char *name = os_base_name(path); *name; name++)
        seed = hash_word(seed, (unsigned char)*name);
    Random random = {seed};
    size_t size = 0;
    char *original = os_read_file(path, LARGEST_INPUT, &size);
    bool done = original && size >= GENERATOR_OFFSET + sizeof(uint32_t);
    for (uint32_t round = 0; done && round < rounds; round++)
        done = run_mutant(original, size, &random, finding);
    free(original);
    return done;
}

int main(int argc, char **argv)
{
    if (argc < 5) {
        (void)fputs("usage: sweep SEED ROUNDS FINDING FILE...\n", stderr);
        return 2;
    }
    uint32_t seed = (uint32_t)strtoul(argv[1], NULL, 10);
    uint32_t rounds = (uint32_t)strtoul(argv[2], NULL, 10);
    for (int i = 4; i < argc; i++)
        if (!sweep(argv[i], seed, rounds, argv[3])) {
            perror(argv[i]);
            return 1;
        }
    (void)printf("%u mutants of each of %d files ran\n", rounds, argc - 4);
    return remove(argv[3]) != 0;
}
