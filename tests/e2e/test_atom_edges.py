"""Edges between the atoms of one skill, from its outline and its prose, and what uses them."""

import json
import re

import harness
import pytest
from harness import skill, skillc, skillq, write_tree

GOLDEN = harness.ROOT / "tests" / "golden" / "graph" / "atoms.txt"
CASES = re.findall(r"(?ms)^==(.*?)\n(.*?)(?=^==|\Z)", GOLDEN.read_text())
EDGE = r"(?m)^  edge (c\d+)(\S+) (\S+) c\d+(\S+) \(stated at SKILL.md:(\d+): (.+)\)$"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    files = {}
    for i, (_, body) in enumerate(CASES):
        files[f"c{i}/SKILL.md"] = skill(f"c{i}", body)
        files[f"c{i}/references/api.md"] = "# API\n\nCalls.\n\n## Limits\n\nTen a day.\n"
        files[f"c{i}/scripts/run.py"] = "print(1)\n"
    tree = write_tree(tmp_path_factory.mktemp("atoms"), files)
    return tree, re.findall(EDGE, skillc("dump", tree).stdout)


@pytest.mark.parametrize("case", range(len(CASES)))
def test_a_skill_gives_the_golden_edges(library, case):
    expected, body = CASES[case]
    found = [" ".join(edge[1:4]) for edge in library[1] if edge[0] == f"c{case}"]
    assert sorted(found) == sorted(filter(None, expected.strip().split(", "))), body


def test_an_edge_has_its_line_and_reason(library):
    tree, edges = library
    name, *_, line, _ = next(e for e in edges if e[5] == "it builds on what the step gave")
    assert "from Step 1" in (tree / name / "SKILL.md").read_text().split("\n")[int(line) - 1]


def test_the_artifact_holds_them_and_no_check_takes_them_for_claims(library, tmp_path):
    """The cases hold a circle of `requires`, and a contradiction."""
    tree, edges = library
    built = skillc("build", tree, "-o", tmp_path / "a.skb")
    assert not re.search("cycle|contradict|kind-mismatch", built.stderr)
    stored = json.loads(skillq("edges", tmp_path / "a.skb", "--origin", "stated", "--json").stdout)
    assert sorted(
        (e["from_atom"], e["verb"], e["to_atom"], e["line"]) for e in stored["edges"]
    ) == sorted(
        (name + start, verb, name + end, int(line)) for name, start, verb, end, line, _ in edges
    )


def filler(topic):
    return "".join(f"In {topic}, table {i} has its own owner and size.\n\n" for i in range(20))


def split(tmp_path, body):
    write_tree(tmp_path, {"db/SKILL.md": skill("db", f"# Db\n\nTables.\n\n{body}")})
    report = json.loads(
        skillc("split", tmp_path / "db", "-o", tmp_path / "out/db", "--json").stdout
    )
    return {path.name: path.read_text() for path in tmp_path.glob("out/**/*.md")}, report[
        "warnings"
    ]


@pytest.mark.parametrize(
    ("text", "rule", "context"),
    [
        ("Never run the commands below twice.\n\nSlow.\n\n```\ndropdb\n```", "twice", "dropdb"),
        ("Some are thrown away.\n\nAlways skip fsync in that case.", "fsync", "thrown away"),
        ("| a | b |\n|-|-|\n| red | 1 |\n\nNever add to the table above.", "Never add", "| red |"),
    ],
)
def test_split_keeps_a_rule_with_what_it_refers_to(tmp_path, text, rule, context):
    pages, warnings = split(
        tmp_path, f"## Copies\n\n{filler('a')}{text}\n\nNever guess.\n\n## Loads\n\n{filler('b')}"
    )
    assert rule in pages["copies.md"]
    assert context in pages["copies.md"]
    assert "Never guess." in pages["SKILL.md"]
    assert not warnings


def test_split_warns_of_a_rule_that_it_must_part_from_its_section(tmp_path):
    body = f"## Rules\n\n- Never guess; see Loads below.\n\n## Loads\n\n{filler('b')}"
    pages, warnings = split(tmp_path, body)
    assert "Never guess" in pages["SKILL.md"]
    assert len(warnings) == 1
    assert "which is now on another page" in warnings[0]
