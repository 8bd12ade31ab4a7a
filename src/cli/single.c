/* One input and one output. */
#include "cli/files.h"
#include "cli/worker.h"

static void check_files(Command *command, const char *input)
{
    const char *output = command->output;
    if (command->links_stages)
        refuse(command, output ? "conflicting-arguments" : "missing-output",
               "--link-stages writes a module for each stage, so it needs --output-dir=DIR, and "
               "no -o");
    if (command->manifest || command->deduplicates)
        refuse(command, output ? "conflicting-arguments" : "missing-output",
               "%s is for a batch; name its folder with --output-dir=DIR, in place of -o",
               command->manifest ? "--manifest" : "--deduplicate");
    if (!output)
        refuse(command, "missing-output",
               "-o required: name the output with -o FILE, or use --output-dir=DIR for many "
               "inputs; --help lists all flags");
    if (command->inputs.count > 1)
        refuse(command, "conflicting-arguments",
               "more than one input ('%s' and '%s'); use --output-dir=DIR in place of -o", input,
               command->inputs.items[1]);
    ReservedFiles reserved = reserve_files(command);
    check_module_files(command, &reserved, input_file(command, input),
                       output_file(command, output));
}

static bool stage_report(Worker *worker, OsOutput *output, const char *path)
{
    if (!check_write(worker, os_output_open(output, path), path))
        return false;
    (void)fprintf(output->stream, "%s\n", spvmend_heap_report(worker->context));
    return check_write(worker, os_output_flush(output), path);
}

/* Both files are complete before either takes its place. */
static bool write_results(Worker *worker, const Command *command)
{
    const char *report_path = command->heap_report;
    OsOutput module = {0}, report = {0};
    /* Ctrl-C now would leave a temporary file behind, and the end is near. */
    os_catch_interrupts();
    bool written = (!report_path || stage_report(worker, &report, report_path))
                   && stage_module(worker, &module, command->output, content_of(worker))
                   && check_write(worker, os_output_commit(&module), command->output)
                   && (!report_path || check_write(worker, os_output_commit(&report), report_path));
    os_output_discard(&module);
    os_output_discard(&report);
    return written;
}

bool run_single(Command *command)
{
    const char *input = command->inputs.count ? command->inputs.items[0] : "-";
    check_files(command, input);
    Worker worker = {0};
    bool done = open_worker(&worker, command) && transform_file(&worker, input)
                && write_results(&worker, command);
    close_worker(&worker);
    return done;
}
