"""How a search reads a task and a description, and how sure it is."""

import json
import random
from pathlib import Path

import pytest
from harness import build, query, skill, skillc, skillq, write_tree

CORPORA = Path(__file__).resolve().parents[2] / "corpora"
FILLERS = {name: f"Look after the team's {name}." for name in ["fonts", "badges", "parking"]}


def library(folder, skills):
    """Builds {path: description, or (description, more frontmatter[, body])}."""
    files = {}
    for path, given in {**FILLERS, **skills}.items():
        description, extra, body = (*([given] if isinstance(given, str) else given), "", "")[:3]
        name = path.split("/")[-1]
        files[f"{path}/SKILL.md"] = skill(name, body or "Go on.\n", json.dumps(description), extra)
    return build(write_tree(folder / "tree", files), folder / "skills.skb")


def hits(artifact, *arguments):
    return query("search", artifact, *arguments)["skills"]


def ids(artifact, *arguments):
    return [hit["id"] for hit in hits(artifact, *arguments)]


def bundled(artifact, *arguments):
    return [
        s["id"] for s in query("bundle", artifact, *arguments)["skills"] if s["level"] != "summary"
    ]


def batch(artifact, tasks):
    lines = "".join(json.dumps({"query": task}) + "\n" for task in tasks)
    output = skillq("search", artifact, "--batch", "-", "--json", input=lines).stdout
    return [json.loads(line)["skills"] for line in output.splitlines()]


def labelled(name):
    return [json.loads(line) for line in (CORPORA / name).read_text().splitlines()]


@pytest.fixture(scope="module")
def postgres(tmp_path_factory):
    return build(CORPORA / "postgres", tmp_path_factory.mktemp("postgres") / "skills.skb")


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    skills = {
        "disk-report": "Report how full the disk is.",
        "disk-purge": "Delete old backups and empty caches to free the disk.",
        "lamp-repair": "Repair lamps that flicker or give no light.",
        "certificates": "Rotate the TLS certificate of a load balancer.",
        "better-batter": "Mix the batter for pancakes and waffles.",
        "workbooks": "Write rows to an Excel spreadsheet workbook.",
        **{
            f"invoice-{verb}": f"{verb.title()} the tables of scanned PDF invoices."
            for verb in ["extract", "check", "archive", "print"]
        },
    }
    return library(tmp_path_factory.mktemp("house"), skills)


# Each floor is what the corpus scores, less one query. Raise it when the score rises.
@pytest.mark.parametrize(
    ("queries", "floors"),
    [
        ("postgres.jsonl", {"hit1": 0.8, "recall": 0.96, "answered": 0.925, "focus": 0.76}),
        ("postgres-edges.jsonl", {"hit1": 0.91, "answered": 0.91, "silent": 0.85}),
        ("small-talk.jsonl", {"silent": 0.95}),
    ],
)
def test_ranking_and_silence_get_no_worse(postgres, queries, floors):
    flags = [word for name, floor in floors.items() for word in (f"--min-{name}", str(floor))]
    skillc("eval", postgres, CORPORA / queries, *flags)


def test_confidence_tells_right_hits_from_wrong(postgres):
    queries = labelled("postgres.jsonl") + labelled("postgres-edges.jsonl")
    firsts = [
        (found[0]["confidence"], any(found[0]["path"] in paths for paths in each["gold"]))
        for each, found in zip(queries, batch(postgres, [q["query"] for q in queries]), strict=True)
        if found
    ]
    sure = [right for confidence, right in firsts if confidence >= 0.7]
    unsure = [right for confidence, right in firsts if confidence < 0.2]
    assert len(sure) > 25 and sum(sure) / len(sure) > 0.9
    assert len(unsure) > 10 and sum(unsure) / len(unsure) < 0.35


def test_a_search_lists_unsure_hits_unless_told_not_to(house):
    task = "my old teacher says hello"
    assert ids(house, task) == ["disk-purge"] and bundled(house, task) == []
    assert ids(house, task, "--min-confidence", "0.2") == []


def test_a_seed_leaves_the_others_their_confidence(house):
    task = "rotate the TLS certificate of the old load balancer"
    seeded, matched, *_ = hits(house, task, "--seed", "disk-purge=2")
    assert (seeded["id"], matched["id"]) == ("disk-purge", "certificates")
    assert matched["confidence"] == hits(house, task)[0]["confidence"] > 0.8


def test_pins_seeds_and_prerequisites_are_not_dropped(postgres):
    given = hits(
        postgres, "hello", "--pin", "job-queue", "--seed", "disk-full", "--min-confidence", "1"
    )
    assert {"job-queue", "transaction-basics", "disk-full"} <= {hit["name"] for hit in given}


@pytest.mark.parametrize(
    "extra",
    [
        "when_to_use: When a loaf comes out dense.\n",
        "tags: [dense, loaf]\n",
        "metadata:\n  keywords: dense, loaf\n",
        "metadata:\n  triggers:\n    - dense loaf\n",
        "metadata:\n  hermes:\n    tags: [dense, loaf]\n",
    ],
)
def test_what_authors_write_for_routing_is_indexed(tmp_path, extra):
    artifact = library(tmp_path, {"starter": ("Feed a sourdough starter.", extra)})
    assert bundled(artifact, "my loaf is dense") == ["starter"]


@pytest.mark.parametrize(
    "refusal",
    [
        ". Not for trimming video clips.",
        "; do NOT use to trim video clips.",
        " (not for trimming video clips) and prints.",
        ". To trim video clips, use film-cutter.",
        ". Trimming video clips→film-cutter.",
        ". Prefer the editor instead when you trim video clips.",
    ],
)
def test_what_a_description_turns_away_counts_against_it(tmp_path, refusal):
    skills = {"photos": "Retouch portraits" + refusal, "film-cutter": "Cut and join video footage."}
    artifact = library(tmp_path, skills)
    assert ids(artifact, "trim video clips")[0] == "film-cutter"
    assert ids(artifact, "retouch a portrait")[0] == "photos"


def test_a_symptom_in_a_description_is_no_refusal(tmp_path):
    artifact = library(tmp_path, {"builds": "Help teams that do not use Docker containers yet."})
    assert bundled(artifact, "docker containers") == ["builds"]


@pytest.mark.parametrize(
    ("task", "first"),
    [
        ("Report on the disk. Do not delete old backups or empty caches.", "disk-report"),
        (
            "Don\u2019t delete old backups, empty caches or purge it, just size the disk",
            "disk-report",
        ),
        ("Never delete old backups, report on the disk", "disk-report"),
        ("report on the disk but please don't delete old backups and empty caches", "disk-report"),
        ("report on the disk instead of deleting old backups and emptying caches", "disk-report"),
        ("report on the disk without deleting old backups or emptying caches", "disk-report"),
        ("Don't forget to delete old backups", "disk-purge"),
        ("my lamps do not light", "lamp-repair"),
    ],
)
def test_what_a_task_forbids_attracts_nothing(house, task, first):
    assert ids(house, task)[0] == first


def test_each_need_comes_before_the_look_alikes_of_the_first(house):
    task = "extract the tables from these scanned PDF invoices, then put the rows in a spreadsheet"
    assert ids(house, task, "-k", "2") == ["invoice-extract", "workbooks"]
    assert bundled(house, task) == ["invoice-extract", "workbooks"]
    assert bundled(house, "open these scanned PDF invoices and extract the tables") == [
        "invoice-extract"
    ]


def test_any_one_slip_is_corrected_and_said(house):
    chance, word = random.Random(1), "spreadsheet"
    slips = []
    for at in range(len(word) - 1):
        head, letter = word[:at], chance.choice("qxz")
        slips += [head + word[at + 1 :], head + letter + word[at:], head + letter + word[at + 1 :]]
        slips += [head + word[at + 1] + word[at] + word[at + 2 :]] * (word[at] != word[at + 1])
    answers = [[hit["why"] for hit in found] for found in batch(house, slips)]
    corrected = [
        a == [f"matches {s} (read as {word})"] for s, a in zip(slips, answers, strict=True)
    ]
    assert sum(corrected) >= len(slips) - 3  # the list of English words is a Bloom filter


@pytest.mark.parametrize(
    "word", ["butter", "bitter", "lumps", "raffles", "flicked", "batted", "dusk"]
)
def test_an_english_word_is_never_corrected(house, word):
    assert ids(house, word) == []


def test_a_folder_gives_its_skills_nothing(tmp_path):
    skills = {
        "z/roses": "Prune roses.",
        "a/hoses": "Mend the shed.",
        "z/poses": "Mend the shed door.",
    }
    assert ids(library(tmp_path, skills), "prune roses, shed") == ["z/roses", "a/hoses", "z/poses"]


def test_authors_teach_by_example(tmp_path):
    skills = {"keys": "Rotate the keys of a server.", "logs": "Archive server logs."}
    wanted, unwanted = "the journal has eaten all the space", "rotate the server logs"
    before = library(tmp_path / "before", {**skills, "logs": "Archive old output."})
    assert bundled(before, wanted) == [] and ids(before, "rotate the server")[0] == "keys"
    skills["logs"] = (
        skills["logs"],
        f"metadata:\n  example-prompts: |\n    {wanted}\n    tidy up\n",
    )
    refused = f"metadata:\n  counterexample-prompts: |\n    {unwanted}\n    rotate the server\n"
    skills["keys"] = (skills["keys"], refused)
    after = library(tmp_path / "after", skills)
    assert bundled(after, wanted) == bundled(after, "journal eats the space") == ["logs"]
    assert ids(after, unwanted) == ids(after, "rotate the server") == ["logs"]
    assert bundled(after, "rotate the server keys") == ["keys"]
    assert "logs/SKILL.md" not in skillc("check", tmp_path / "after/tree").stdout


def test_copies_are_one_hit(tmp_path):
    paths = ["backup/roses", "skills/roses", ".claude/skills/roses"]
    artifact = library(tmp_path, dict.fromkeys(paths, "Prune roses in March."))
    (hit,) = hits(artifact, "prune roses")
    assert (hit["id"], hit["copies"]) == ("skills/roses", 2) and hit["confidence"] > 0.8
    assert "the same as " in hit["why"] and "backup/roses" in hit["why"]
    assert ids(artifact, "prune roses", "--path", "backup") == ["backup/roses"]
    assert ids(artifact, "prune roses", "--pin", "backup/roses") == ["backup/roses"]


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("now do the same for the shop", ["certificates"]),
        ("my lamps flicker", ["lamp-repair"]),
        ("what is the capital of Peru?", []),
        ("thanks, that worked", []),
    ],
)
def test_earlier_turns_count_until_the_subject_changes(house, task, expected):
    assert bundled(house, task, "--earlier", "rotate the TLS certificate") == expected
