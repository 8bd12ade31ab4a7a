/* Runs spvmend, with --check, on random programs under random flags, all in this process.
 *
 * usage: generate FIRST:END FOLDER [PASS_FLAG...]
 *
 * Each seed gets a line of tab-separated fields: the seed, the stage, the verdict, the blocks that
 * were reached, all blocks, the flags, and any message. The verdict is `same`, `cannot-tell`, or
 * the code of an error. FOLDER/SEED.spv gets each program that is not the same.
 *
 * Without flags to choose from, it runs nothing, and writes every program. */
#include "generator.h"

#include "console/console.h"
#include "os/os.h"

#include <stdlib.h>

typedef Vec(const char *) Flags;

typedef struct {
    const char *code, *message;
    Arena *arena;
} FirstError;

static void keep_first_error(void *user, const spvmend_diagnostic *diagnostic)
{
    FirstError *error = user;
    if (diagnostic->severity != SPVMEND_SEVERITY_ERROR || error->code)
        return;
    error->code = arena_format(error->arena, "%s", diagnostic->code);
    error->message =
        arena_text(error->arena, diagnostic->message, strcspn(diagnostic->message, "\n"));
}

static void add_flag(Generator *g, Flags *flags, const char *flag)
{
    vec_push(g->arena, *flags, flag);
}

static Flags choose_flags(Generator *g, char **passes, uint32_t pass_count)
{
    static const char *const options[] = {"--float-math=strict", "--float-math=fast",
                                          "--inline=small",      "--inline=needed",
                                          "--preserve-bindings", "--preserve-interface"};
    static const char *const legalizers[] = {"--legalize-hlsl", "-O0", "--descriptor-heap",
                                             "--descriptor-heap"};
    Flags flags = {0};
    add_flag(g, &flags, "--target-env=vulkan1.3");
    add_flag(g, &flags, "--check");
    add_flag(g, &flags, "--inputs=8");
    if (one_in(g, 8))
        add_flag(g, &flags, "--verify");
    if (one_in(g, 2))
        add_flag(g, &flags, PICK(g, options));
    if (has(g, WITH_RAW_FORM))
        add_flag(g, &flags, PICK(g, legalizers));
    uint32_t count = one_in(g, 2) ? 0 : 1 + roll(g, 12);
    if (count && one_in(g, 2))
        add_flag(g, &flags, "--ssa-rewrite");
    for (uint32_t i = 0; i < count; i++)
        add_flag(g, &flags, passes[roll(g, pass_count)]);
    if (!count || one_in(g, 4))
        add_flag(g, &flags, one_in(g, 3) ? "-Os" : "-O");
    return flags;
}

static bool stays_same(Generator *g, unsigned long seed, Words module, Flags flags)
{
    FirstError error = {.arena = g->arena};
    spvmend_context *context = spvmend_create(NULL);
    spvmend_set_diagnostic_callback(context, keep_first_error, &error);
    if (spvmend_add_flags(context, flags.items, flags.count) == SPVMEND_OK)
        spvmend_run(context, module.items, module.count * sizeof *module.items);
    const spvmend_comparison *found = spvmend_get_comparison(context);
    spvmend_comparison answer =
        found ? *found : (spvmend_comparison){.verdict = SPVMEND_CANNOT_TELL};
    bool is_same = !error.code && answer.verdict == SPVMEND_SAME;
    printf("%lu\t%s\t%s\t%u\t%u\t", seed, stage_title(g),
           error.code ? error.code
           : is_same  ? "same"
                      : "cannot-tell",
           answer.reached, answer.blocks);
    for (uint32_t i = 0; i < flags.count; i++)
        printf(i ? " %s" : "%s", flags.items[i]);
    printf("\t%s\n", error.code ? error.message : answer.reason ? answer.reason : "");
    /* After a crash, the last line tells which seed is to blame. */
    (void)fflush(stdout);
    spvmend_destroy(context);
    return is_same;
}

static bool try_seed(Arena *arena, unsigned long seed, const char *folder, char **passes,
                     uint32_t pass_count)
{
    Generator g = {.arena = arena, .random = {seed}};
    Words module = generate_module(&g);
    if (pass_count && stays_same(&g, seed, module, choose_flags(&g, passes, pass_count)))
        return true;
    return os_write_file(arena_format(arena, "%s/%lu.spv", folder, seed), module.items,
                         module.count * sizeof *module.items);
}

int main(int argc, char **argv)
{
    char *colon = argc < 3 ? NULL : strchr(argv[1], ':');
    if (!colon) {
        (void)fputs("usage: generate FIRST:END FOLDER [PASS_FLAG...]\n", stderr);
        return 2;
    }
    Runtime runtime = console_runtime(NULL);
    if (setjmp(runtime.escape))
        return 1;
    unsigned long end = strtoul(colon + 1, NULL, 10);
    for (unsigned long seed = strtoul(argv[1], NULL, 10); seed < end; seed++) {
        Arena arena = {.runtime = &runtime};
        bool written = try_seed(&arena, seed, argv[2], argv + 3, (uint32_t)argc - 3);
        arena_destroy(&arena);
        if (!written) {
            perror(argv[2]);
            return 1;
        }
    }
    return 0;
}
