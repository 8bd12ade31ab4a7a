/* Prints the CPU seconds of one library call on a module, with validation off. This is what an
 * engine pays, and process start-up hides it on small shaders.
 *
 * usage: in-process spvmend|spirv-opt MODULE.spv FLAG... */
#include "spvmend.h"

#include <spirv-tools/libspirv.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* Runs repeat until they fill this, and the fastest counts. */
#define ENOUGH_SECONDS 0.1

typedef struct {
    const uint32_t *words;
    size_t word_count;
    const char **flags;
    size_t flag_count;
} Job;

static bool run_spvmend(const Job *job)
{
    const char *unchecked = "--skip-validation";
    spvmend_context *context = spvmend_create(NULL);
    bool succeeded = spvmend_add_flags(context, job->flags, job->flag_count) == SPVMEND_OK
                     && spvmend_add_flags(context, &unchecked, 1) == SPVMEND_OK
                     && spvmend_run(context, job->words, job->word_count * 4) == SPVMEND_OK;
    spvmend_destroy(context);
    return succeeded;
}

static bool run_spirv_opt(const Job *job)
{
    spv_optimizer_t *optimizer = spvOptimizerCreate(SPV_ENV_VULKAN_1_3);
    spv_optimizer_options options = spvOptimizerOptionsCreate();
    spvOptimizerOptionsSetRunValidator(options, false);
    spv_binary output = NULL;
    bool succeeded =
        spvOptimizerRegisterPassesFromFlags(optimizer, job->flags, job->flag_count)
        && spvOptimizerRun(optimizer, job->words, job->word_count, &output, options) == SPV_SUCCESS;
    spvBinaryDestroy(output);
    spvOptimizerOptionsDestroy(options);
    spvOptimizerDestroy(optimizer);
    return succeeded;
}

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

int main(int argc, char **argv)
{
    static uint32_t words[1 << 25];
    FILE *file = argc > 3 ? fopen(argv[2], "rb") : NULL;
    if (!file)
        return 2;
    Job job = {words, fread(words, 4, sizeof words / 4, file), (const char **)argv + 3,
               (size_t)argc - 3};
    fclose(file);

    bool (*run)(const Job *) = strcmp(argv[1], "spvmend") ? run_spirv_opt : run_spvmend;
    double best = 0;
    for (double start = cpu_seconds(); cpu_seconds() - start < ENOUGH_SECONDS;) {
        double before = cpu_seconds();
        if (!run(&job))
            return 1;
        double taken = cpu_seconds() - before;
        best = best > 0 && best < taken ? best : taken;
    }
    printf("%f\n", best);
    return 0;
}
