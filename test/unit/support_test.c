#include "fixture.h"

START_TEST(arena_memory_is_aligned_and_stays_intact)
{
    enum { COUNT = 300 };
    unsigned char *pieces[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        pieces[i] = memset(arena_take(&fixture.arena, i * i + 1), (int)(i % 251), i * i + 1);
        ck_assert_uint_eq((uintptr_t)pieces[i] % 8, 0);
    }
    for (size_t i = 0; i < COUNT; i++)
        ck_assert(pieces[i][0] == i % 251 && pieces[i][i * i] == i % 251);
}
END_TEST

START_TEST(a_rewound_arena_reuses_its_memory)
{
    const char *kept = arena_format(&fixture.arena, "%s %d", "kept", 7);
    ArenaMark mark = arena_mark(&fixture.arena);
    size_t first_peak = 0;
    for (int round = 0; round < 20; round++) {
        for (int i = 0; i < 100; i++) {
            uint32_t *words = arena_array(&fixture.arena, uint32_t, 5000);
            ck_assert_uint_eq(words[4999], 0);
            words[4999] = 1;
        }
        arena_rewind(&fixture.arena, mark);
        first_peak = round ? first_peak : fixture.runtime.memory_peak;
    }
    ck_assert_uint_eq(fixture.runtime.memory_peak, first_peak);
    ck_assert_str_eq(kept, "kept 7");
}
END_TEST

START_TEST(the_memory_limit_ends_the_run)
{
    fixture.runtime.memory_limit = 4 << 20;
    arena_take(&fixture.arena, 2 << 20);
    assert_fails_with("memory-limit", arena_take(&fixture.arena, 2 << 20));
    ck_assert_uint_le(fixture.runtime.memory_peak, 4 << 20);
}
END_TEST

static bool agrees(void *user)
{
    (void)user;
    return true;
}

START_TEST(polling_ends_a_cancelled_run)
{
    runtime_poll(&fixture.runtime);
    fixture.runtime.is_cancelled = agrees;
    assert_fails_with("cancelled", runtime_poll(&fixture.runtime));
}
END_TEST

START_TEST(a_vector_keeps_its_items_as_it_grows)
{
    Words words = {0};
    for (uint32_t i = 0; i < 10000; i++)
        vec_push(&fixture.arena, words, i * 3);
    append_words(&fixture.arena, &words, words.items, words.count);
    ck_assert_uint_eq(words.count, 20000);
    ck_assert(contains_word(words.items, words.count, 29997));
    ck_assert(!contains_word(words.items, words.count, 29998));
    while (words.count) {
        uint32_t last = vec_pop(words);
        ck_assert_uint_eq(last, words.count % 10000 * 3);
    }
}
END_TEST

START_TEST(a_map_tells_both_halves_of_a_key_apart)
{
    Map map = {0};
    ck_assert_uint_eq(map_get(&map, 5), 0);
    for (uint32_t i = 1; i <= 5000; i++) {
        map_set(&fixture.arena, &map, pair_key(i, 0), 1);
        map_set(&fixture.arena, &map, pair_key(0, i), i + 5000);
        map_set(&fixture.arena, &map, pair_key(i, 0), i);
    }
    ck_assert_uint_eq(map.count, 10000);
    for (uint32_t i = 1; i <= 5000; i++) {
        ck_assert_uint_eq(map_get(&map, pair_key(i, 0)), i);
        ck_assert_uint_eq(map_get(&map, pair_key(0, i)), i + 5000);
        ck_assert_uint_eq(map_get(&map, pair_key(i, i)), 0);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    use_fixture(tests);
    tcase_add_test(tests, arena_memory_is_aligned_and_stays_intact);
    tcase_add_test(tests, a_rewound_arena_reuses_its_memory);
    tcase_add_test(tests, the_memory_limit_ends_the_run);
    tcase_add_test(tests, polling_ends_a_cancelled_run);
    tcase_add_test(tests, a_vector_keeps_its_items_as_it_grows);
    tcase_add_test(tests, a_map_tells_both_halves_of_a_key_apart);
}
