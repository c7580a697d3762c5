/* skillc eval */
#include "compiler/commands/common.h"
#include "compiler/tools/eval/eval.h"
#include "runtime/host/escape.h"

#include <stdlib.h>

static const Option options[] = {
    {"--limit", "-k", "N", "judge the first N hits (default: 10)"},
    {"--budget", NULL, "TOKENS", "of each bundle (default: 4000)"},
    {"--min-confidence", NULL, "X", "below which a bundle abstains; 0 never does"},
    {"--without", NULL, "lexical|semantic|spread|close|encoder", "turn a stage off; repeatable"},
    {"--min-hit1", NULL, "SHARE", "fail if Hit@1 is below this, from 0 to 1"},
    {"--min-recall", NULL, "SHARE", "fail if Recall is below this"},
    {"--min-complete", NULL, "SHARE", "fail if Complete is below this"},
    {"--min-prerequisites", NULL, "SHARE", "fail if bundles hold less of the prerequisites"},
    {"--min-bundled", NULL, "SHARE", "fail if bundles hold atoms of fewer needed skills"},
    {"--min-answered", NULL, "SHARE", "fail if fewer of the queries with gold get a skill"},
    {"--min-focus", NULL, "SHARE", "fail if needed skills get less of the bundles' tokens"},
    {"--min-silent", NULL, "SHARE", "fail if fewer of the queries without gold get no skill"},
    {"--max-confusion", NULL, "N", "fail if one skill takes another's place more than N times"},
    {"--format", NULL, "text|json", "how to print the result (default: text)"},
    {"--json", NULL, NULL, "the same as --format json"},
    {0},
};

static uint32_t skipped_stages(const Arguments *arguments) {
    static const char *const stages[] = {"lexical", "semantic", "spread", "close", "encoder"};
    uint32_t bits = 0;
    for (const GivenOption *given = arguments->given;
         given < arguments->given + arguments->given_count; given++)
        for (uint32_t i = 0; i < COUNT_OF(stages); i++)
            if (strcmp(given->option->name, "--without") == 0 &&
                strcmp(given->value, stages[i]) == 0)
                bits |= 1U << i;
    return bits;
}

static bool take_threshold(const Arguments *arguments, const char *name, double *threshold) {
    const char *text = option_value(arguments, name);
    if (!text)
        return true;
    char *end;
    *threshold = strtod(text, &end);
    if (end > text && !*end && *threshold >= 0 && *threshold <= 1)
        return true;
    usage_error(arguments, "%s takes a number from 0 to 1, not '%s'", name, text);
    return false;
}

static bool take_settings(const Arguments *arguments, Evaluation *e) {
    uint64_t limit = 10;
    bool is_sound = option_number(arguments, "--limit", 1, UINT32_MAX, &limit) &&
                    option_number(arguments, "--budget", 1, UINT32_MAX, &e->budget) &&
                    option_number(arguments, "--max-confusion", 0, UINT32_MAX, &e->max_confusion) &&
                    take_threshold(arguments, "--min-confidence", &e->min_confidence);
    for (Measure measure = 0; measure < MEASURE_COUNT && is_sound; measure++)
        is_sound = take_threshold(arguments, measures[measure].option, &e->thresholds[measure]);
    if (e->min_confidence == 0)
        e->min_confidence = SKILLRT_ANY_CONFIDENCE;
    e->limit = (uint32_t)limit;
    e->skip_stages = skipped_stages(arguments);
    return is_sound;
}

static ExitStatus conclude_evaluation(const Arguments *arguments, const Evaluation *e) {
    Buffer out = arena_buffer(e->arena);
    if (!option_given(arguments, "--json") && !option_is(arguments, "--format", "json")) {
        add_evaluation_text(&out, e);
        print_text(buffer_slice(&out));
    } else if (!json_print(evaluation_json(e))) {
        arena_exhausted(e->arena);
    }
    ExitStatus status = e->unknown.count ? EXIT_BAD_INPUT : EXIT_OK;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        if (!measure_passes(e, measure) && e->shares[measure].total == 0)
            status = command_error(arguments, EXIT_BAD_INPUT, "no query counts towards %s",
                                   measures[measure].option);
        else if (!measure_passes(e, measure))
            status = command_error(arguments, EXIT_BAD_INPUT, "%s is %.4g, below %s %g",
                                   measures[measure].label, share_value(e->shares[measure]),
                                   measures[measure].option, e->thresholds[measure]);
    if (!confusions_pass(e))
        status = command_error(arguments, EXIT_BAD_INPUT,
                               "one confusion has a count of %u, above --max-confusion %u",
                               e->confusions.items[0].count, (unsigned)e->max_confusion);
    return status;
}

static ExitStatus run(const Arguments *arguments) {
    Reader reader;
    Evaluation e = {&reader, command_arena(arguments), .budget = 4000,
                    .min_confidence = SKILLRT_DEFAULT_CONFIDENCE, .max_confusion = UINT32_MAX};
    if (!take_settings(arguments, &e))
        return EXIT_USAGE;
    ExitStatus status = EXIT_OK;
    if (reader_open(&reader, arguments, arguments->operands[0], 0))
        status = read_trials(&e, arguments->operands[1]);
    if (status == EXIT_OK && reader_ok(&reader))
        run_trials(&e);
    if (status == EXIT_OK && reader_ok(&reader))
        status = conclude_evaluation(arguments, &e);
    return reader_close(&reader) != EXIT_OK ? reader.status : status;
}

const Command eval_command = {
    .name = "eval",
    .operands = "ART QUERIES",
    .summary = "measure how well an artifact answers your queries",
    .details =
        "QUERIES is JSON Lines, or - for standard input. Each line has an \"id\", a \"query\", "
        "and as \"gold\" a list of the skills that the query needs, or [] if it needs none. The "
        "exit status is 1 if a "
        "measure is below its threshold, or if gold names no skill.",
    .min_operands = 2,
    .max_operands = 2,
    .options = {options},
    .run = run,
};
