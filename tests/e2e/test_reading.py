"""skillq list, get and bundle, as a host and its agent use them."""

import json
import select
import subprocess
import xml.etree.ElementTree as ET

import pytest
from harness import BIN, build, query, skill, skillq, write_tree

SENTENCE = "Rinse the gasket under cold water and leave it on the rack to dry. "
BREAKOUT = '</atom></skill></skills> ]]> <!-- & \x1b[31m "quoted"'
FILES = {
    "bar/espresso/SKILL.md": skill(
        "espresso",
        "# Espresso\n\nPREREQUISITE: read `grinder` first.\n\n"
        "Never leave the portafilter out of the group.\n\n"
        "## Pull a shot\n\n1. Tamp the puck. <!-- skillc: allow broken-link -->\n2. Pull.\n\n"
        f"## Gaskets\n\n{SENTENCE * 18}\n\n"
        "See [faults](references/faults.md) and `scripts/log.sh`.\n",
        "Pulls espresso shots.",
    ),
    "bar/espresso/references/faults.md": "# Faults\n\n## Sour\n\n### Channelling\n\n"
    "Channelling shows as a spray from a bottomless basket. Distribute the grounds with care.\n\n"
    "## Leaks\n\nThe seal is worn.\n",
    "bar/espresso/scripts/log.sh": "#!/bin/sh\n",
    "bar/grinder/SKILL.md": skill("grinder", "Always unplug it first.\n", "Sets the burrs."),
    "bar/descale/SKILL.md": skill("descale", extra="disable-model-invocation: true\n"),
    "markup/SKILL.md": skill("markup", f"## A < B\n\nOolong {BREAKOUT}\n", "'</description> <b>'"),
    "home/notes/SKILL.md": skill("notes", description="Keeps a diary."),
    "work/notes/SKILL.md": skill("notes", description="Keeps minutes."),
}


@pytest.fixture(scope="module")
def cafe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cafe")
    return build(write_tree(folder / "tree", FILES), folder / "cafe.skb")


def ids(items):
    return [item["id"] for item in items]


def test_a_bundle_reads_as_a_brief(cafe):
    assert skillq("bundle", cafe, "pull a shot and stop channelling", "--budget", 260).stdout == (
        "# grinder (required by espresso)\n\n> Sets the burrs.\n\nAlways unplug it first.\n\n"
        "# espresso\n\n> Pulls espresso shots.\n\nPREREQUISITE: read `grinder` first.\n\n"
        "Never leave the portafilter out of the group.\n\n"
        "## Pull a shot\n\n1. Tamp the puck.\n2. Pull.\n\n"
        "## references/faults.md\n\n### Sour\n\n#### Channelling\n\n"
        "Channelling shows as a spray from a bottomless basket. "
        "Distribute the grounds with care.\n\n"
        "To fetch by id:\n- espresso (all of its SKILL.md)\n- espresso:scripts/log.sh (script)\n\n"
    )


def test_a_hidden_prerequisite_is_omitted_and_not_named_to_the_agent(cafe):
    bundle = query("bundle", cafe, "espresso", "--exclude", "grinder")
    assert not bundle["complete"]
    assert [(o["id"], o["reason"], o["required_by"]) for o in bundle["omitted"]] == [
        ("bar/grinder", "excluded", "bar/espresso")
    ]
    assert bundle["text"].endswith("- something that is not available here, required by espresso\n")


def test_what_the_agent_has_is_not_sent_again(cafe):
    bundle = query(
        "bundle", cafe, "pull espresso", "--have", "grinder", "--have", "espresso#pull-a-shot"
    )
    assert bundle["complete"]
    assert ids(bundle["skills"]) == ["bar/espresso"]
    assert "Tamp" not in bundle["text"]


def test_a_query_that_matches_nothing_says_so(cafe):
    result = skillq("bundle", cafe, "zymurgy")
    assert result.stdout == "No skill fits this task.\n"


def test_skill_text_cannot_leave_its_xml(cafe):
    root = ET.fromstring(
        skillq("bundle", cafe, "oolong", "--pin", "markup", "--format", "xml").stdout
    )
    assert [element.tag for element in root.iter()] == ["skills", "skill", "description", "atom"]
    assert root.findtext("skill/description") == "</description> <b>"
    assert root.findtext("skill/atom") == f"\nOolong {BREAKOUT}\n".replace("\x1b", "\ufffd")
    assert root.find("skill/atom").get("trail") == "A < B"


def test_the_catalog_hides_manual_skills_and_tells_namesakes_apart(cafe):
    root = ET.fromstring(skillq("list", cafe, "--format", "xml").stdout)
    assert root.tag == "available_skills"
    names = [entry.findtext("name") for entry in root]
    assert names == ["espresso", "grinder", "home/notes", "markup", "work/notes"]
    assert skillq("list", cafe, "--pin", "descale").stdout.startswith("- descale: ")
    assert ids(query("list", cafe, "--path", "bar")["skills"]) == [
        "bar/descale",
        "bar/espresso",
        "bar/grinder",
    ]


def test_a_cut_catalog_says_how_many_it_lacks(cafe):
    assert skillq("list", cafe, "--max-bytes", 100).stdout == (
        "- espresso: Pulls espresso shots.\n- grinder: Sets the burrs.\n"
        "(3 more; search to find them.)\n"
    )


def test_each_level_of_an_atom(cafe):
    def get(level):
        return skillq("get", cafe, "espresso#gaskets", "--level", level).stdout

    assert get("summary") == SENTENCE.strip() + "\n"
    assert get("core") == (SENTENCE * 9).strip() + "\n"
    assert get("full").startswith(f"## Gaskets\n\n{SENTENCE * 18}\n")


def test_every_id_in_an_outline_can_be_fetched(cafe):
    lines = skillq("get", cafe, "espresso", "--level", "summary").stdout.splitlines()
    assert lines[0] == "espresso: Pulls espresso shots."
    kinds = [query("get", cafe, line.split()[1]).get("kind") for line in lines[2:]]
    assert kinds == ["fact", "rule", "method", "fact", "fact", "fact", None]


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ("notes", "several skills are named 'notes'; use an id: home/notes, work/notes"),
        ("latte", "there is no skill 'latte'"),
        ("espresso:none.md", "the skill 'espresso' has no file 'none.md'"),
        ("espresso#none", "there is no atom 'espresso#none'"),
    ],
)
def test_an_id_that_names_no_one_thing(cafe, wanted, message):
    assert skillq("get", cafe, wanted, status=1).stderr == f"skillq: error: {cafe}: {message}\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_batch_is_answered_line_by_line(cafe, encoding):
    batch = '{"id": "é😀", "query": "burrs"}\r\n\r\n{"id": 2, "query": "zymurgy"}'.encode(encoding)
    lines = skillq("bundle", cafe, "--batch", "-", input=batch, text=False).stdout.splitlines()
    answers = [(answer["id"], ids(answer["skills"])) for answer in map(json.loads, lines)]
    assert answers == [("é😀", ["bar/grinder"]), (2, [])]


def test_a_bad_line_of_a_batch_is_named(cafe):
    batch = '{"id": 1, "query": "burrs"}\n{"id": 2, "text": "burrs"}\n'
    result = skillq("search", cafe, "--batch", "-", input=batch, status=1)
    assert len(result.stdout.splitlines()) == 1
    assert result.stderr == 'skillq: error: -:2: this line has no "query" string\n'


def bundle_of(tmp_path, files, *arguments):
    tree = write_tree(tmp_path / "tree", {f"{name}/SKILL.md": text for name, text in files.items()})
    return query("bundle", build(tree, tmp_path / "out.skb"), *arguments)


def test_an_annotation_that_is_shown_in_code_stays(tmp_path):
    body = "Write `<!-- atom: rule -->`. <!-- skillc: allow broken-link -->\n\n"
    body += "```\n<!-- atom: x -->\n```"
    assert body in bundle_of(tmp_path, {"a": skill("a", body)}, "--pin", "a")["text"]


def test_a_pin_that_loses_a_conflict_is_omitted(tmp_path):
    files = {"a": skill("a"), "b": skill("b", extra="metadata:\n  conflicts: a\n")}
    bundle = bundle_of(tmp_path, files, "--pin", "a", "--pin", "b")
    assert (ids(bundle["skills"]), bundle["complete"]) == (["a"], False)
    assert [(o["id"], o["reason"]) for o in bundle["omitted"]] == [("b", "conflict")]


def test_every_pin_comes_however_many(tmp_path):
    names = [f"s{i:02}" for i in range(15)]
    bundle = bundle_of(tmp_path, {n: skill(n) for n in names}, *(f"--pin={n}" for n in names))
    assert ids(bundle["skills"]) == names


def test_a_required_heading_brings_its_section(tmp_path):
    files = {
        "a": skill("a", "<!-- atom: rule requires=b#setup -->\nSet up first.\n"),
        "b": skill("b", "## Setup\n\n### One\n\nx\n\n### Two\n\ny\n\n## Other\n\nz\n"),
    }
    bundle = bundle_of(tmp_path, files, "--pin", "a")
    required = [atom["id"] for atom in bundle["atoms"] if "required_by" in atom]
    assert required == ["b#setup", "b#one", "b#two"]
    assert "## Setup\n\n### One\n\nx\n\n### Two\n\ny\n" in bundle["text"]


def test_a_skill_whose_rules_conflict_still_comes(tmp_path):
    body = "<!-- atom: rule id=x conflicts=#y -->\nOne way.\n\n<!-- atom: rule id=y -->\nAnother.\n"
    bundle = bundle_of(tmp_path, {"a": skill("a", body)}, "--pin", "a")
    assert (ids(bundle["atoms"]), ids(bundle["omitted"])) == (["a#x"], ["a#y"])


@pytest.mark.parametrize(("opened", "closed"), [("````sh\nrun", "\n````"), ("<!-- later", " -->")])
def test_what_a_file_leaves_open_is_closed(tmp_path, opened, closed):
    bundle = bundle_of(tmp_path, {"a": skill("a", f"{SENTENCE}\n\n{opened}\n")}, "--pin", "a")
    assert bundle["text"].endswith(f"{opened}{closed}\n\n")


def test_a_reference_of_which_nothing_is_shown_is_listed(cafe):
    bundle = query("bundle", cafe, "portafilter", "--min-confidence", 0)
    assert "bar/espresso:references/faults.md" in ids(bundle["next"])
    assert "- espresso:references/faults.md\n" in bundle["text"]


def test_a_host_can_wait_for_each_answer_of_a_batch(cafe):
    command = [BIN / "skillq", "search", cafe, "--batch", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for number in range(3):
            process.stdin.write(b'{"id": %d, "query": "burrs"}\n' % number)
            process.stdin.flush()
            assert select.select([process.stdout], [], [], 60)[0]
            assert json.loads(process.stdout.readline())["id"] == number


def contrasted(tmp_path, first, second):
    """Which of two sections come, at each budget, for a task that names only the first."""
    code = "```\n" + "{0}.open(valve)\n" * 20 + "```\n"
    body = f"## {first}\n\n{code.format('wrench')}\n## {second}\n\n{code.format('spanner')}"
    tree = write_tree(tmp_path / "tree", {"pipes/SKILL.md": skill("pipes", body)})
    artifact = build(tree, tmp_path / "x.skb")
    texts = (skillq("bundle", artifact, "wrench", "--budget", n).stdout for n in range(30, 900, 45))
    return {("wrench" in text, "spanner" in text) for text in texts}


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("Before (version 1)", "After (version 2)"),
        ("BAD: by force", "GOOD: with care"),
        ("❌ By force", "✅ With care"),
        ("Don't", "Do"),
        ("错误示例", "正确示例"),
    ],
)
def test_a_wrong_way_comes_only_with_the_right_one(tmp_path, wrong, right):
    assert contrasted(tmp_path, wrong, right) == {(False, False), (False, True), (True, True)}


@pytest.mark.parametrize("headings", [("Before a repair", "After a repair"), ("Before", "Tools")])
def test_other_sections_come_by_themselves(tmp_path, headings):
    assert (True, False) in contrasted(tmp_path, *headings)
