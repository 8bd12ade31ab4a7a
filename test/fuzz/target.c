/* Runs any bytes through the readers and a pipeline, with validation off.
 *
 * The header's generator word, which hardly anything else reads, chooses the flags. A finding is
 * therefore an ordinary module, and SHOW_FLAGS=1 prints the flags that go with it. */
#include "fuzz.h"
#include "spvmend.h"
#include "support/runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FLAGS = 256, MEMORY_LIMIT = 256 << 20 };

static spvmend_flag known_flags[MAX_FLAGS];
static uint32_t known_count;
static bool shows_flags;

/* A flag takes the first of these that it accepts, from a random start. */
static const char *const values[] = {
    "1",   "2",     "3",        "20",       "128",        "0:0",      "0:1",       "1:0",
    "0:3", "0:0:4", "adjacent", "table:31", "offset:48",  "binding",  "vulkan1.1", "vulkan1.3",
    "add", "0.5",   "remove",   "spv1.3",   "UBO:std430", "B:scalar",
};

static const char *const pipelines[][2] = {
    {"-O"}, {"-Os"}, {"--legalize-hlsl"}, {"--legalize-hlsl", "-O"}, {"--descriptor-heap", "-O"},
};

static void remember_flag(void *user, const spvmend_flag *flag)
{
    (void)user;
    if (known_count == MAX_FLAGS)
        abort();
    known_flags[known_count++] = *flag;
}

static bool add_flag(spvmend_context *context, const char *flag)
{
    bool is_added = spvmend_add_flags(context, &flag, 1) == SPVMEND_OK;
    if (is_added && shows_flags)
        fprintf(stderr, "flag: %s\n", flag);
    return is_added;
}

static void add_random_flag(spvmend_context *context, Random *random)
{
    const spvmend_flag *flag = &known_flags[below(random, known_count)];
    if (flag->syntax == SPVMEND_VALUE_NONE
        || (flag->syntax == SPVMEND_VALUE_OPTIONAL && below(random, 2))) {
        add_flag(context, flag->name);
        return;
    }
    uint32_t start = below(random, COUNT_OF(values));
    for (uint32_t i = 0; i < COUNT_OF(values); i++) {
        char text[128];
        snprintf(text, sizeof text, "%s=%s", flag->name, values[(start + i) % COUNT_OF(values)]);
        if (add_flag(context, text))
            return;
    }
}

static void choose_flags(spvmend_context *context, uint32_t seed)
{
    Random random = {seed};
    add_flag(context, "--skip-validation");
    for (uint32_t steps = 1 + below(&random, 4); steps; steps--) {
        if (below(&random, 3)) {
            add_random_flag(context, &random);
            continue;
        }
        const char *const *pipeline = pipelines[below(&random, COUNT_OF(pipelines))];
        for (uint32_t i = 0; i < 2 && pipeline[i]; i++)
            add_flag(context, pipeline[i]);
    }
    spvmend_enable_heap_report(context, below(&random, 2));
}

static void check_diagnostic(void *user, const spvmend_diagnostic *diagnostic)
{
    char text[4096];
    spvmend_format_diagnostic(diagnostic, "input", false, text, sizeof text);
    if (strchr(text, '\x1b'))
        abort();
    if (shows_flags)
        fputs(text, stderr);
    *(bool *)user |= diagnostic->severity == SPVMEND_SEVERITY_ERROR;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!known_count) {
        spvmend_list_flags(remember_flag, NULL);
        shows_flags = getenv("SHOW_FLAGS");
    }
    uint32_t seed = 0;
    if (size >= GENERATOR_OFFSET + sizeof seed)
        memcpy(&seed, data + GENERATOR_OFFSET, sizeof seed);

    spvmend_context *context = spvmend_create(NULL);
    choose_flags(context, seed);
    bool has_error = false;
    spvmend_set_diagnostic_callback(context, check_diagnostic, &has_error);
    spvmend_set_memory_limit(context, MEMORY_LIMIT);
    bool has_failed = spvmend_run(context, data, size) != SPVMEND_OK;
    /* Either there is an error and no output, or the reverse. */
    if (has_failed != has_error || has_failed == (spvmend_words(context, NULL) != NULL))
        abort();
    spvmend_destroy(context);
    return 0;
}
