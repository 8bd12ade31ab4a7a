#include "fixture.h"

#include "tools/tools.h"

#include <stdio.h>
#include <stdlib.h>

Fixture fixture;

static void *allocate(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void release(void *user, void *memory, size_t size)
{
    (void)user;
    (void)size;
    free(memory);
}

static void remember(void *user, const Diagnostic *diagnostic)
{
    (void)user;
    if (!diagnostic->code)
        return;
    snprintf(fixture.last_code, sizeof fixture.last_code, "%s", diagnostic->code);
    snprintf(fixture.last_message, sizeof fixture.last_message, "%s", diagnostic->message);
}

static void set_up(void)
{
    fixture = (Fixture){.runtime = {.allocate = allocate, .release = release, .report = remember},
                        .arena = {.runtime = &fixture.runtime}};
    module_init(&fixture.module, &fixture.runtime, &(Settings){0});
}

static void tear_down(void)
{
    module_destroy(&fixture.module);
    arena_destroy(&fixture.arena);
    ck_assert_uint_eq(fixture.runtime.memory_used, 0);
}

void use_fixture(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
}

Words fixture_assemble(const char *text)
{
    Tools tools = {0};
    Words words = assemble_text(&tools, &fixture.arena, text, strlen(text));
    tools_close(&tools);
    return words;
}

Module *fixture_read(Words words)
{
    module_destroy(&fixture.module);
    module_init(&fixture.module, &fixture.runtime, &(Settings){0});
    read_module(&fixture.module, words.items, words.count);
    return &fixture.module;
}

Function *fixture_function(const char *blocks)
{
    const char *text = arena_format(&fixture.arena,
                                    "OpCapability Shader\n"
                                    "OpMemoryModel Logical GLSL450\n"
                                    "%%void = OpTypeVoid\n"
                                    "%%bool = OpTypeBool\n"
                                    "%%uint = OpTypeInt 32 0\n"
                                    "%%yes = OpSpecConstantTrue %%bool\n"
                                    "%%one = OpConstant %%uint 1\n"
                                    "%%two = OpConstant %%uint 2\n"
                                    "%%signature = OpTypeFunction %%void\n"
                                    "%%main = OpFunction %%void None %%signature\n"
                                    "%s\nOpFunctionEnd\n",
                                    blocks);
    return fixture_read(fixture_assemble(text))->first_function;
}
