"""Edges from prose, frontmatter and matching ports, and how `skillq edges` shows them."""

import json
import random
import re

import harness
import pytest
from harness import build, query, skill, skillc, skillq, write_tree

GOLDEN = harness.ROOT / "tests" / "golden" / "graph"
NEIGHBOURS = ["sql-basics", "data-load", "pdf", "docker"]
CASES = re.findall(r"(?ms)^==(.*?)\n(.*?)(?=^==|\Z)", (GOLDEN / "prose.txt").read_text())


def library(folder, bodies):
    return write_tree(
        folder,
        {f"{path}/SKILL.md": skill(path.split("/")[-1], body) for path, body in bodies.items()},
    )


def dumped(tree, *flags):
    return re.findall(r"(?m)^  edge (\S+) (\S+) (\S+) \((\w+)", skillc("dump", tree, *flags).stdout)


def findings(tree, code):
    report = json.loads(skillc("check", tree, "--format", "json", status=None).stdout)
    return [each for each in report["diagnostics"] if each["code"] == code]


@pytest.fixture(scope="module")
def prose(tmp_path_factory):
    bodies = {f"{i}/me": body for i, (_, body) in enumerate(CASES)}
    bodies |= {f"{i}/{name}": "Plain.\n" for i in range(len(CASES)) for name in NEIGHBOURS}
    tree = library(tmp_path_factory.mktemp("prose"), bodies)
    return tree, dumped(tree)


@pytest.mark.parametrize("case", range(len(CASES)))
def test_prose_gives_the_golden_edges(prose, case):
    expected, body = CASES[case]
    me = f"{case}/me"
    found = [f"{verb} {to.split('/')[1]}" for start, verb, to, _ in prose[1] if start == me]
    found += [f"< {verb} {start.split('/')[1]}" for start, verb, to, _ in prose[1] if to == me]
    assert sorted(found) == sorted(filter(None, expected.strip().split(", "))), body


@pytest.mark.threads
def test_edges_do_not_depend_on_threads(prose):
    assert dumped(prose[0], "-j", "1") == dumped(prose[0], "-j", "4") == prose[1]


def test_only_the_entry_file_obliges(tmp_path):
    library(tmp_path, {"me": "See [more](more.md).\n", "sql-basics": "Plain.\n"})
    write_tree(tmp_path, {"me/more.md": "PREREQUISITE: read `sql-basics`.\n"})
    assert dumped(tmp_path) == [
        ("me", "see-also", "sql-basics", "stated"),
        ("me#_top", "see-also", "me:more.md#_top", "stated"),
    ]


def test_a_description_states_edges_too(tmp_path):
    library(tmp_path, {"sql-basics": "Plain.\n"})
    write_tree(tmp_path, {"me/SKILL.md": skill("me", description='"Tunes. Builds on sql-basics."')})
    assert dumped(tmp_path) == [("me", "requires", "sql-basics", "stated")]


def test_weights_say_how_sure_a_mention_is(tmp_path):
    body = "A far-name, a near-name, [a link](../linked/SKILL.md), an oft-said, oft-said name.\n"
    others = ["b/far-name", "a/near-name", "a/linked", "a/oft-said"]
    tree = library(tmp_path / "tree", {"a/me": body} | dict.fromkeys(others, "Plain.\n"))
    edges = query("edges", build(tree, tmp_path / "a.skb"), "--origin", "stated")["edges"]
    weight = {edge["to"]: edge["weight"] for edge in edges}
    assert weight["b/far-name"] < weight["a/near-name"] < weight["a/linked"]
    assert weight["a/near-name"] < weight["a/oft-said"]


def test_missing_skills_are_reported_only_where_demanded(tmp_path):
    body = (
        "PREREQUISITE: load these skills: `sql-basic`, `lost-one`\n\n"
        "**REQUIRED SUB-SKILL:** Use toolbox:lost-two\n\n"
        "Use the `lost-three` skill. Use the `lost-three` skill again.\n\n"
        "Requires `poppler-utils`. This needs a high-level skill. Use the built-in skill.\n\n"
        "For example, first read the `made-up` skill. Do not use the `old-one` skill.\n\n"
        "## Related skills\n\n- `elsewhere-kept`\n\n"
        "## Setup\n\nFirst read `../lost-four/SKILL.md`, and [this](../linked/SKILL.md).\n"
    )
    found = findings(library(tmp_path, {"me": body, "sql-basics": "Plain.\n"}), "missing-skill")
    assert [(each["line"], each["message"].split("'")[1]) for each in found] == [
        (6, "sql-basic"),
        (6, "lost-one"),
        (8, "toolbox:lost-two"),
        (10, "lost-three"),
        (22, "lost-four"),
    ]


def test_a_skill_checked_alone_is_told_how_to_find_its_library(tmp_path):
    library(tmp_path, {"me": "First read the `sql-basics` skill.\n", "sql-basics": "Plain.\n"})
    (found,) = findings(tmp_path / "me", "missing-skill")
    assert "--root" in found["help"]


def test_a_misspelt_verb_is_reported_if_it_names_a_skill(tmp_path):
    extra = "metadata:\n  requries: base\n  precede: nothing-known\n  author: base\n"
    write_tree(tmp_path, {"me/SKILL.md": skill("me", extra=extra), "base/SKILL.md": skill("base")})
    result = skillc("check", tmp_path, "--profile", "spec")
    assert re.findall(r"'(\S+)' is not a verb", result.stdout) == ["requries"]
    assert "did you mean 'requires'?" in result.stdout


def test_names_resolve_to_the_nearest_skill(tmp_path):
    def needing(name):
        return skill("me", extra=f"metadata:\n  requires: {name}\n")

    files = {f"{group}/base/SKILL.md": skill("base") for group in "abc"}
    names = {"a": "base", "d": "b/base", "e": "c:base", "f": "base"}
    write_tree(tmp_path, files | {f"{at}/me/SKILL.md": needing(name) for at, name in names.items()})
    assert [(start, to) for start, _, to, _ in dumped(tmp_path)] == [
        ("a/me", "a/base"),
        ("d/me", "b/base"),
        ("e/me", "c/base"),
    ]
    assert [each["file"] for each in findings(tmp_path, "ambiguous-target")] == ["f/me/SKILL.md"]


def test_outputs_supply_matching_inputs(tmp_path):
    ports = {
        "open": 'metadata:\n  outputs: "issue_number url"\n',
        "close": "inputs: [issueNumber]\noutputs: {report: text}\n",
        "mail": "inputs:\n  - name: Report\n  - name: address\n",
    }
    for i in range(40):
        ports[f"any-{i}"] = "inputs: text\noutputs: text\n"
    write_tree(tmp_path, {f"{name}/SKILL.md": skill(name, extra=e) for name, e in ports.items()})
    assert dumped(tmp_path) == [
        ("close", "supplies-to", "mail", "inferred"),
        ("open", "supplies-to", "close", "inferred"),
    ]


def test_any_prose_gives_edges_only_to_skills_that_it_names(tmp_path):
    rng = random.Random(4)
    pieces = (
        'sql-basics|`pdf`|first|read|not|skill|skills:|先|技能|（|’|“|"|(|)|`|**|[|](../|$|/|@|:|,|.'
        "|\n|\n\n|\n- |\n  - |\n> |\n## |\n```\n|<!--|-->|\n-- | --\n|requires|e.g.|me-0|../"
    ).split("|") + ["|", "\n|-|-|\n"]
    bodies = {
        f"me-{i}": "".join(rng.choice(pieces) + rng.choice(["", " "]) for _ in range(80))
        for i in range(200)
    }
    edges = dumped(library(tmp_path, bodies | dict.fromkeys(NEIGHBOURS, "Plain.\n")))
    assert len(edges) > 50
    for start, _, to, _ in edges:
        assert start != to
        assert to in bodies.get(start, "") or start in bodies[to]


@pytest.fixture(scope="module")
def chain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chain")
    bodies = {
        "step-a": "First read `step-b`. See step-d.\n",
        "step-b": "First read `step-c`.\n",
        "step-c": "Plain.\n",
        "step-d": "Plain.\n",
    }
    return build(library(folder / "tree", bodies), folder / "a.skb")


@pytest.mark.parametrize(
    ("flags", "pairs"),
    [
        ("--origin stated", "ab ad bc"),
        ("--verb requires", "ab bc"),
        ("--verb see-also --verb conflicts", "ad"),
        ("--origin stated --skill step-c", "bc"),
        ("--origin stated --skill step-c --depth 2", "ab bc"),
        ("--origin stated --skill step-c --skill step-d", "ad bc"),
        ("--origin declared", ""),
    ],
)
def test_edges_can_be_filtered(chain, flags, pairs):
    edges = json.loads(skillq("edges", chain, "--format", "json", *flags.split()).stdout)["edges"]
    assert [edge["from"][-1] + edge["to"][-1] for edge in edges] == pairs.split()


def test_bad_filters_are_refused(chain):
    assert "nobody" in skillq("edges", chain, "--skill", "nobody", status=1).stderr
    skillq("edges", chain, "--verb", "likes", status=2)
    skillq("edges", chain, "--depth", "2", status=2)


def test_names_stay_text_in_drawings(tmp_path):
    odd = skill("""'x"]; <b>&lt;\\N `y` %%'""", extra="metadata:\n  requires: base\n")
    tree = write_tree(tmp_path / "tree", {"odd/SKILL.md": odd, "base/SKILL.md": skill("base")})
    artifact = build(tree, tmp_path / "a.skb")

    def drawn(notation):
        return skillq("edges", artifact, "--verb", "requires", "--format", notation).stdout

    assert drawn("dot").splitlines()[3:] == [
        '  s0 [label="base"];',
        r'  s1 [label="x\"]; <b>&amp;lt;\\N `y` %%"];',
        '  s1 -> s0 [label="requires", style=bold];',
        "}",
    ]
    assert drawn("mermaid").splitlines() == [
        "flowchart LR",
        '  s0["base"]',
        '  s1["x#34;#93;#59; #60;b#62;#38;lt#59;#92;N #96;y#96; #37;#37;"]',
        "  s1 ==>|requires| s0",
    ]


def test_a_sentence_without_spaces_declares_nothing(tmp_path):
    extra = "metadata:\n  requires: 需要联网。\n"
    write_tree(tmp_path, {"me/SKILL.md": skill("me", extra=extra)})
    assert not findings(tmp_path, "unknown-target")
