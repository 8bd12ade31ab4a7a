#include "cli/plan.h"

#include "cli/files.h"

#include <errno.h>
#include <stdlib.h>

typedef struct {
    Command *command;
    Plan *plan;
    Strings folders; /* still to be listed */
    const char *folder;
    size_t root_length;
} Walk;

static bool has_suffix(const char *name, const char *suffix)
{
    size_t length = strlen(name), wanted = strlen(suffix);
    return length >= wanted && os_compare_names(name + length - wanted, suffix) == 0;
}

/* With a separator at its end. */
static const char *as_folder(Arena *arena, const char *path)
{
    return *os_base_name(path) ? arena_format(arena, "%s/", path) : path;
}

static bool visit_entry(void *user, const char *name)
{
    Walk *walk = user;
    Arena *arena = walk->command->arena;
    const char *path = arena_format(arena, "%s%s", walk->folder, name);
    if (os_kind_of(path) == OS_FOLDER) {
        /* A link could form a cycle, and the output folder holds an earlier run's results. */
        if (!os_is_link(path) && !os_same_file(path, walk->command->output_folder))
            vec_push(arena, walk->folders, as_folder(arena, path));
    } else if (has_suffix(name, ".spv") || has_suffix(name, ".spvasm")) {
        vec_push(arena, *walk->plan, (Job){.input = path, .name = path + walk->root_length});
    }
    return true;
}

static void add_input(Command *command, Plan *plan, const char *path)
{
    if (strcmp(path, "-") == 0)
        refuse(command, "conflicting-arguments",
               "standard input has no name to go by in --output-dir; use -o, or @- for a list");
    if (os_kind_of(path) != OS_FOLDER) {
        vec_push(command->arena, *plan, (Job){.input = path, .name = os_base_name(path)});
        return;
    }
    const char *root = as_folder(command->arena, path);
    Walk walk = {.command = command, .plan = plan, .root_length = strlen(root)};
    vec_push(command->arena, walk.folders, root);
    while (walk.folders.count) {
        walk.folder = vec_pop(walk.folders);
        if (!os_list_folder(walk.folder, visit_entry, &walk))
            refuse(command, "cannot-read", "cannot list '%s': %s", walk.folder, strerror(errno));
    }
}

static int compare_jobs(const void *a, const void *b)
{
    const Job *first = a, *second = b;
    int order = os_compare_names(first->name, second->name);
    return order ? order : strcmp(first->input, second->input);
}

/* From the resolved path of a file to the number of a job that uses it, counted from 1. Links
 * count, but hard links do not: an output takes the place of one name, and leaves the others. */
typedef struct {
    WordTable paths;
    Words jobs;
} Users;

static uint32_t *user_of(Arena *arena, Users *users, File file)
{
    uint32_t count = (uint32_t)(strlen(file.resolved) / sizeof(uint32_t) + 1);
    Words words = {arena_array(arena, uint32_t, count), count, count};
    memcpy(words.items, file.resolved, strlen(file.resolved));
    uint32_t number = intern_words(arena, &users->paths, words);
    if (number == users->jobs.count)
        vec_push(arena, users->jobs, 0);
    return &users->jobs.items[number];
}

static void check_outputs(Command *command, const Plan *plan)
{
    Arena *arena = command->arena;
    const char *folder = as_folder(arena, command->output_folder);
    ReservedFiles reserved = reserve_files(command);
    bool lists_pipelines = vec_last(*plan).pipeline != NULL;
    Users readers = {0}, writers = {0};
    File *inputs = arena_array(arena, File, plan->count);
    for (uint32_t i = 0; i < plan->count; i++) {
        inputs[i] = input_file(command, plan->items[i].input);
        *user_of(arena, &readers, inputs[i]) = i + 1;
    }
    for (uint32_t i = 0; i < plan->count; i++) {
        const Job *job = &plan->items[i];
        File output = output_file(command, arena_format(arena, "%s%s", folder, job->name));
        uint32_t *writer = user_of(arena, &writers, output);
        if (*writer && output.facts.kind != OS_DEVICE)
            refuse(command, "output-collision", "'%s' and '%s' would both be written to '%s'; %s",
                   plan->items[*writer - 1].input, job->input, output.path,
                   job->pipeline ? "give each pipeline, and each of its files, a name of its own"
                                 : "pass the folder that holds them, or use two batches");
        *writer = i + 1;
        uint32_t reader = *user_of(arena, &readers, output);
        /* A module may be replaced by its own result, unless other pipelines may need it. */
        bool is_own = !lists_pipelines && is_one_file(output, inputs[i]);
        if (reader && is_one_file(output, inputs[reader - 1]) && !is_own)
            refuse(command, "output-collision",
                   "the result for '%s' would replace '%s', which is another input; choose another "
                   "--output-dir",
                   job->input, output.path);
        check_module_files(command, &reserved, inputs[i], output);
    }
}

Plan plan_batch(Command *command)
{
    Plan plan = {0}, pipelines = {0};
    if (command->output)
        refuse(command, "conflicting-arguments", "-o and --output-dir exclude each other");
    for (uint32_t i = 0; i < command->inputs.count; i++) {
        const char *input = command->inputs.items[i];
        if (input[0] != '@') {
            add_input(command, &plan, input);
            continue;
        }
        if (command->links_stages) {
            add_pipelines(command, &pipelines, input + 1);
            continue;
        }
        Strings listed = read_lines(command, input + 1);
        for (uint32_t k = 0; k < listed.count; k++)
            add_input(command, &plan, listed.items[k]);
    }
    if (!plan.count && !pipelines.count)
        refuse(command, "no-inputs",
               "there is nothing to do; name files, @lists, or folders that hold .spv or .spvasm "
               "files");
    if (plan.count)
        qsort(plan.items, plan.count, sizeof *plan.items, compare_jobs);
    for (uint32_t i = 0; i < plan.count && command->links_stages; i++)
        plan.items[i].later_stages = plan.count - 1 - i;
    for (uint32_t i = 0; i < pipelines.count; i++)
        vec_push(command->arena, plan, pipelines.items[i]);
    ArenaMark mark = arena_mark(command->arena);
    check_outputs(command, &plan);
    arena_rewind(command->arena, mark);
    return plan;
}
