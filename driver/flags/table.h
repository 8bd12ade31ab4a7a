#ifndef SPVMEND_OPTIMIZE_ROWS_H
#define SPVMEND_OPTIMIZE_ROWS_H

#include "pass.h"

extern const Pass recipe_passes[], repair_passes[], optimize_passes[];

#endif
