/* Scripts that an editor on Windows has saved in a form that no Unix shell takes. Run as they are,
 * they are reported as missing though they are plainly there, or pass or fail whatever they get. */
#ifndef SPVMEND_REDUCE_SCRIPT_FORM_H
#define SPVMEND_REDUCE_SCRIPT_FORM_H

#include "command.h"

/* Fails the run if the command names such a script, with the cause and the cure. */
void check_script_forms(Arena *arena, Command command);

#endif
