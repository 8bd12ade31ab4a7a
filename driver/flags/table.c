#include "driver/flags/table.h"

const PassGroup pass_groups[] = {
    {"Recipes", recipe_passes},
    {"Bindings and interfaces", interface_passes},
    {"One stage of a pipeline", link_passes},
    {"The module as a whole", module_passes},
    {"Repairs", repair_passes},
    {"Optimizations", optimize_passes},
    {"Loops", loops_passes},
    {NULL, NULL},
};

const Pass *find_pass(const char *flag, size_t length)
{
    for (const PassGroup *group = pass_groups; group->title; group++)
        for (const Pass *pass = group->passes; pass->flag; pass++)
            if (strlen(pass->flag) == length && memcmp(pass->flag, flag, length) == 0)
                return pass;
    return NULL;
}
