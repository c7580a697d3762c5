/* The token estimate is close to o200k's count, adds up over lines, and lets no byte go free. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "formats/text/tokens.h"

/* Counted by the npm package gpt-tokenizer. None of these texts was used to fit the weights. */
static const struct {
    uint64_t tokens, tolerance; /* in percent; wider for a line or two of an unusual kind */
    const char *text;
} SAMPLES[] = {
    {58, 15,
     "Before you change a column's type, check how large the table is and who is reading from it.\n"
     "A rewrite holds an exclusive lock until it finishes, so schedule it for a quiet hour, tell\n"
     "the people on call, and keep the statement that undoes it close at hand.\n"},
    {57, 15,
     "## Rotate the key\n\n1. Run `vault rotate --dry-run` and **read** the plan.\n"
     "2. See [the runbook](references/keys.md#rollback).\n\n"
     "| Option | Default |\n|---|---|\n| `--ttl` | 24h |\n"},
    {47, 15,
     "def retry(action, attempts=3):\n    for attempt in range(attempts):\n        try:\n"
     "            return action()\n        except TimeoutError as error:\n"
     "            log.warning(\"attempt %d failed: %s\", attempt, error)\n"},
    {47, 15,
     "修改列的类型之前，请先确认表的大小以及哪些服务正在读取它。\n"
     "重写期间会一直持有排他锁，所以最好安排在访问量较低的时段，并准备好回滚语句。\n"},
    {54, 15,
     "列の型を変更する前に、テーブルの大きさと利用しているサービスを確認してください。\n"
     "書き換えが終わるまで排他ロックが続くため、利用者の少ない時間帯に実行します。\n"},
    {43, 15,
     "열의 형식을 바꾸기 전에 테이블의 크기와 사용 중인 서비스를 확인하세요.\n"
     "다시 쓰는 동안에는 잠금이 유지되므로 사용자가 적은 시간에 실행해야 합니다.\n"},
    {22, 30,
     "Перед изменением типа столбца проверьте размер таблицы.\n"
     "Блокировка действует до конца операции.\n"},
    {57, 30,
     "commit 3f9a1c07be52d4486a0e7b19c5d2f8e6a4b30c71 at 2031-04-17 09:26:53, 18,204.75 ms\n"},
    {63, 30, "q7Zr0bX2mKfT9wLpA4vNc8YhE1uJd6GsR3oWi5xBz+QeM/tV0nCkH7yUa2PjF9lDgS4r\n"},
};

static void is_close_to_o200k(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(SAMPLES); i++) {
        uint64_t exact = SAMPLES[i].tokens * 100, slack = SAMPLES[i].tokens * SAMPLES[i].tolerance;
        assert_in_range(token_estimate(slice_of(SAMPLES[i].text)) * 100, exact - slack,
                        exact + slack);
    }
}

static size_t random_below(uint64_t *seed, size_t limit) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*seed >> 33) % limit;
}

/* An allocation of the exact size, so that a sanitizer sees any read past either end. */
static Slice random_text(uint64_t *seed) {
    static const char common[] = "\n  et|A7\xE4\xB8";
    size_t size = 1 + random_below(seed, 400);
    char *text = malloc(size);
    assert_non_null(text);
    for (size_t i = 0; i < size; i++) {
        size_t pick = random_below(seed, sizeof common);
        text[i] = (char)(common[pick] ? common[pick] : (char)random_below(seed, 256));
    }
    return (Slice){text, size};
}

static void adds_up_over_lines(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 3000; round++) {
        Slice text = random_text(&seed);
        uint64_t sum = 0;
        for (Slice rest = text, line; rest.size; rest = slice_from(rest, line.size)) {
            line = slice_range(rest, 0, slice_find_byte(rest, '\n') + 1);
            sum += token_cost(line);
        }
        assert_int_equal(token_cost(text), sum);
        free((void *)text.data);
    }
}

static void every_byte_adds_to_the_cost(void **state) {
    (void)state;
    uint64_t seed = 2;
    assert_int_equal(token_cost((Slice){0}), 0);
    for (int round = 0; round < 200; round++) {
        Slice text = random_text(&seed);
        for (size_t size = 1; size <= text.size; size++)
            assert_true(token_cost(slice_range(text, 0, size)) >
                        token_cost(slice_range(text, 0, size - 1)));
        free((void *)text.data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(is_close_to_o200k),
        cmocka_unit_test(adds_up_over_lines),
        cmocka_unit_test(every_byte_adds_to_the_cost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
