"""skillc eval, on a library small enough to work out every figure."""

import json

import pytest
from harness import build, skill, skillc, write_tree

QUERIES = [
    {"id": "hit", "query": "prune roses", "gold": ["roses"]},
    {"id": "half", "query": "bake sourdough", "gold": [["roses", "bread"], ["violin"]]},
    {"id": "wrong", "query": "tune a violin", "gold": [["bread"]]},
    {"id": 4, "query": "zzzz", "gold": [["violin"]]},
]


@pytest.fixture(scope="module")
def artifact(tmp_path_factory):
    folder = tmp_path_factory.mktemp("eval")
    files = {
        "roses/SKILL.md": skill("roses", "Prune in March.\n", "Prune roses."),
        "bread/SKILL.md": skill("bread", "First read `yeast`. Bake hot.\n", "Bake sourdough."),
        "yeast/SKILL.md": skill("yeast", "Feed daily.\n", "Keep cultures alive."),
        "violin/SKILL.md": skill("violin", "Turn pegs.\n", "Tune violins."),
    }
    return build(write_tree(folder / "tree", files), folder / "a.skb")


def evaluate(artifact, *flags, queries=QUERIES, status=0):
    lines = "".join(json.dumps(each) + "\n" for each in queries)
    return skillc("eval", artifact, "-", *flags, input=lines, status=status)


def test_scores(artifact):
    result = json.loads(evaluate(artifact, "-k", "2", "--json").stdout)
    focus = result["scores"].pop("focus")
    assert 1 / 3 < focus < 2 / 3  # all of one bundle, a part of another, and none of the third
    assert result["scores"] == {
        "hit1": 0.5,
        "recall": 0.375,
        "complete": 0.25,
        "prerequisites": 0.5,
        "bundled": 0.4,
        "answered": 0.75,
        "silent": None,
    }
    assert [(each["id"], each["first"]) for each in result["queries"]] == [
        ("hit", "roses"),
        ("half", "bread"),
        ("wrong", "violin"),
        ("4", None),
    ]
    assert result["queries"][0]["tokens"] > 0 and result["queries"][0]["whole_tokens"] > 0


def test_text_names_each_miss(artifact):
    assert evaluate(artifact, "-k", "2").stdout.splitlines()[:9] == [
        "half: did not find violin",
        "wrong: the first hit is violin",
        "wrong: did not find bread",
        "4: nothing matches",
        "4: did not find violin",
        "",
        "Queries        4",
        "Hit@1          0.500",
        "Recall@2       0.375",
    ]


def test_thresholds_set_the_status(artifact):
    evaluate(artifact, "--min-hit1", "0.5")
    result = evaluate(artifact, "--min-hit1", "0.51", "--min-complete", "0.1", "--json", status=1)
    assert json.loads(result.stdout)["failed"] == ["hit1"]
    assert "Hit@1 is 0.5, below --min-hit1 0.51" in result.stderr
    for bad in ["80", "nan", "", "0,5"]:
        evaluate(artifact, "--min-recall", bad, status=2)


def test_queries_that_need_no_skill_measure_silence(artifact):
    queries = [
        {"id": "talk", "query": "thanks, that is all", "gold": []},
        {"id": "near", "query": "prune roses", "gold": []},
        QUERIES[0],
    ]
    result = json.loads(evaluate(artifact, "--json", "--min-silent", "0.5", queries=queries).stdout)
    scores = result["scores"]
    assert (scores["silent"], scores["hit1"], scores["focus"]) == (0.5, 1, 1)
    assert [each["offered"] for each in result["queries"]] == [None, "roses", "roses"]
    failed = evaluate(artifact, "--min-silent", "0.6", queries=queries, status=1)
    assert "near: needs no skill, but got roses" in failed.stdout
    evaluate(artifact, "--min-silent", "1", "--min-confidence", "1", queries=queries)
    evaluate(artifact, "--min-answered", "1", "--min-confidence", "1", queries=queries, status=1)


def test_a_threshold_with_nothing_to_count_fails(artifact):
    assert "no query counts" in evaluate(artifact, "--min-silent", "0.1", status=1).stderr


def test_confusions_are_counted_by_pair(artifact):
    queries = [{"query": "prune roses", "gold": []}, QUERIES[2], QUERIES[2], QUERIES[0]]
    result = evaluate(artifact, "--json", "--max-confusion", "2", queries=queries)
    assert json.loads(result.stdout)["confusions"] == [
        {"wanted": "bread", "got": "violin", "count": 2},
        {"wanted": None, "got": "roses", "count": 1},
    ]
    failed = evaluate(artifact, "--max-confusion", "1", queries=queries, status=1)
    assert "2  violin in place of bread" in failed.stdout


def test_stages_can_be_turned_off(artifact):
    queries = [{"query": "sourdough", "gold": ["bread", "yeast"]}]
    evaluate(artifact, "--min-complete", "1", queries=queries)
    off = ["--without", "spread", "--without", "close", "--without", "semantic"]
    evaluate(artifact, "--min-complete", "1", *off, queries=queries, status=1)


def test_gold_that_names_no_skill_is_reported(artifact):
    queries = [QUERIES[0], {"query": "prune", "gold": ["tulips"]}]
    result = evaluate(artifact, "--json", queries=queries, status=1)
    assert ":2: the gold 'tulips' names no skill" in result.stderr
    assert json.loads(result.stdout)["unknown_gold"] == ["tulips"]


@pytest.mark.parametrize("gold", [None, "roses", [[]], [1]])
def test_bad_gold_is_refused_with_its_line(artifact, gold):
    result = evaluate(artifact, queries=[QUERIES[0], {"query": "x", "gold": gold}], status=1)
    assert ":2:" in result.stderr and '"gold"' in result.stderr and not result.stdout


def test_no_queries_is_no_pass(artifact):
    assert "holds no queries" in evaluate(artifact, queries=[], status=1).stderr
