#include "link/link.h"
#include "driver/flags/table.h"

const Pass link_passes[] = {
    {"--eliminate-dead-outputs",
     "remove the stores to all outputs but these locations and built-ins, which the next stage "
     "reads",
     .run_with = eliminate_dead_outputs, .syntax = VALUE_REQUIRED, .value_name = "LIVE...",
     .check_value = check_live_list, .promise = PROMISE_NOTHING},
    {"--trim-stage-inputs",
     "remove the unused last members of input blocks; the stage before must follow suit",
     .run = trim_stage_inputs},
    {"--trim-stage-outputs",
     "remove the unused last members of output blocks; the next stage must follow suit",
     .run = trim_stage_outputs},
    {0},
};
