/* --check and spvmend_compare: the checker, pointed at a run's modules. */
#ifndef SPVMEND_DRIVER_CHECK_H
#define SPVMEND_DRIVER_CHECK_H

#include "check/check.h"
#include "driver/run.h"

/* compare.c */
CheckOptions checker_options(Run *run);
const spvmend_comparison *publish_comparison(Run *run, CheckReport report, Strings repairs,
                                             Strings left_out);
/* Compares two pipelines, allowing for what the run's flags change on purpose. */
CheckReport compare_under_flags(Run *run, const Words *first, const Words *second, uint32_t count);
/* The first half of the inputs is one side. */
void perform_comparison(Run *run, const spvmend_input *inputs, size_t count);

/* check.c. These fail the run if the output differs. They replace the modules of the runs. */
void check_output(Run *run, Words output);
void check_linked_outputs(Run *whole, const Results *results);

#endif
