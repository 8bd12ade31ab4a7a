#include "suite.h"

#include <stdlib.h>

/* Long enough for a sanitized build on a busy machine; it is there to end a hang. */
enum { TIMEOUT_SECONDS = 600 };

int main(int argc, char **argv)
{
    TCase *tests = tcase_create("tests");
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);

    Suite *suite = suite_create(argc > 0 ? argv[0] : "unit");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
