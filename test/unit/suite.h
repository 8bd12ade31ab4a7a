/* Each *_test.c file becomes one program, with main.c and the library's objects. */
#ifndef SPVMEND_TEST_SUITE_H
#define SPVMEND_TEST_SUITE_H

#include <check.h>

/* The file defines this, and calls tcase_add_test for each of its tests. */
void add_tests(TCase *tests);

#endif
