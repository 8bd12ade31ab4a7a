/* A runtime and a module for tests of the internals. Check runs each test in its own process. */
#ifndef SPVMEND_TEST_FIXTURE_H
#define SPVMEND_TEST_FIXTURE_H

#include "ir/binary.h"
#include "suite.h"

typedef struct {
    Runtime runtime;
    Arena arena;
    Module module;
    char last_code[64], last_message[1024];
} Fixture;

extern Fixture fixture;

/* Gives each of the tests a fresh fixture, and checks that it frees all its memory. */
void use_fixture(TCase *tests);

/* Asserts that the statement leaves the run, with this diagnostic code. */
#define assert_fails_with(code, statement)                                                         \
    do {                                                                                           \
        if (!setjmp(fixture.runtime.escape)) {                                                     \
            statement;                                                                             \
            ck_abort_msg("no failure from " #statement);                                           \
        }                                                                                          \
        ck_assert_str_eq(fixture.last_code, code);                                                 \
    } while (0)

/* Ids in the text that are numbers keep them. */
Words fixture_assemble(const char *text);

/* These replace the fixture's module. */
Module *fixture_read(Words words);

/* `blocks` is the body of a function, and may use %uint, %yes, %one and %two. */
Function *fixture_function(const char *blocks);

#endif
