/* What the user is told at the end: the sizes, what the result still gives away, and the command
 * that shows the fault. */
#ifndef SPVMEND_REDUCE_SUMMARY_H
#define SPVMEND_REDUCE_SUMMARY_H

#include "search.h"

void summarize(Arena *arena, const Search *search);

#endif
