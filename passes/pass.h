/* All of the IR that a pass needs. docs/adding-a-pass.md has the rules. */
#ifndef SPVMEND_PASS_H
#define SPVMEND_PASS_H

#include "analysis/effects.h"
#include "analysis/uniformity.h"
#include "ir/binary.h"
#include "ir/cfg_edit.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/descriptors.h"
#include "ir/diagnostics.h"
#include "ir/location.h"
#include "ir/operands.h"
#include "ir/pointers.h"
#include "ir/step.h"
#include "ir/structs.h"
#include "ir/type_walks.h"
#include "ir/types.h"

#endif
