"""What a bundle spends its budget on, alone and in a conversation."""

import re
import xml.etree.ElementTree as ET

import pytest
from harness import build, query, run, skill, skillq, write_tree

TASK = "rotate the TLS certificate on the load balancer"


def prose(subject, count=8):
    return " ".join(
        f"Look over {subject} at stage {n}, and note what it shows." for n in range(count)
    )


STEPS = "".join(f"## Step {n}: Stage\n\n{prose(f'node {n}')}\n\n" for n in range(1, 7))
NOTES = "".join(f"## On {x}\n\n{prose(f'the TLS certificate {x}')}\n\n" for x in "abcdef")
FILES = {
    "rotate/SKILL.md": skill(
        "rotate", NOTES + STEPS, "Rotate the TLS certificate on the load balancer."
    ),
    "rotate/references/faults.md": "# Faults\n\n## Expired intermediate\n\n"
    + prose("the expired intermediate")
    + "\n\n## Wrong cipher\n\n"
    + prose("the cipher"),
    "logs/SKILL.md": skill("logs", prose("the log"), "Rotate the logs of the load balancer."),
    "bread/SKILL.md": skill("bread", prose("the dough"), "Bake sourdough bread in a Dutch oven."),
}


def compiled(folder, files):
    return build(write_tree(folder / "tree", files), folder / "out.skb")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("site"), FILES)


def levels(bundle):
    return [(item["id"], item["level"]) for item in bundle["skills"]]


def test_the_leader_comes_whole_and_a_runner_up_as_a_line(site):
    bundle = query("bundle", site, "rotate something on the load balancer for TLS")
    assert levels(bundle) == [("rotate", "full"), ("logs", "summary")]
    assert NOTES + STEPS in bundle["text"]
    assert bundle["text"].endswith("- logs: Rotate the logs of the load balancer.\n")
    assert bundle["tokens"] < 2000


def test_steps_come_before_sections_that_match_better(site):
    text = query("bundle", site, TASK, "--budget", 1000)["text"]
    assert STEPS in text
    assert NOTES not in text
    assert "- rotate (all of its SKILL.md)\n" in text


@pytest.mark.parametrize("form", ["markdown", "xml"])
def test_each_missing_step_is_marked_in_its_place(site, form):
    partial = 0
    for budget in range(200, 1000, 50):
        text = query(
            "bundle", site, "rotate node 3", "--pin=rotate", "--budget", budget, "--format", form
        )["text"]
        found = re.findall(
            r'(?:Left out: |<gap id=")rotate#step-(\d)-stage|node (\d) at stage 0', text
        )
        assert [gap or step for gap, step in found] in ([], list("123456"))
        partial += any(gap for gap, _ in found)
        if form == "xml":
            ET.fromstring(text)
    assert partial >= 5


def test_a_step_between_two_numbers_is_part_of_the_procedure(tmp_path):
    steps = STEPS.replace("## Step 3", f"## Step 2b: Pause\n\n{prose('the pause')}\n\n## Step 3")
    artifact = compiled(tmp_path, {"a/SKILL.md": skill("a", NOTES + steps)})
    assert steps in query("bundle", artifact, TASK, "--pin=a", "--budget", 1100)["text"]


def test_numbered_topics_are_no_procedure(tmp_path):
    topics = STEPS.replace("## Step ", "## ").replace(": Stage", ". Topic")
    artifact = compiled(tmp_path, {"a/SKILL.md": skill("a", NOTES + topics)})
    text = query("bundle", artifact, TASK, "--pin=a", "--budget", 1000)["text"]
    assert topics not in text


def test_a_long_reference_that_must_be_read_is_given_by_its_id(tmp_path):
    body = "## Steps\n\n1. You must read [the guide](references/guide.md) first.\n2. Cut.\n"
    files = {"a/SKILL.md": skill("a", body), "a/references/guide.md": f"# Guide\n\n{NOTES}{STEPS}"}
    bundle = query("bundle", compiled(tmp_path, files), "--pin=a")
    assert bundle["complete"]
    assert bundle["text"].endswith(f"{body}\nTo fetch by id:\n- a:references/guide.md\n\n")


def test_a_list_that_is_cut_is_marked(tmp_path):
    items = "".join(f"{n}. {prose(f'valve {n}', 5)}\n" for n in range(1, 16))
    artifact = compiled(tmp_path, {"a/SKILL.md": skill("a", f"## Procedure\n\n{items}")})
    bundle = query("bundle", artifact, "--pin=a", "--budget", 600)
    gaps = re.findall(r"\(Left out: (.*)\)", bundle["text"])
    assert bundle["atoms"]
    rest = "".join(skillq("get", artifact, gap).stdout for gap in gaps)
    assert all((line in bundle["text"]) != (line in rest) for line in items.splitlines())


def test_an_atom_brings_what_it_requires_and_its_check(tmp_path):
    filler = "".join(f"## Aside {n}\n\n{prose(f'aside {n}', 12)}\n\n" for n in range(12))
    body = (
        f"{filler}## Mix\n<!-- atom: fact id=mix -->\n\nStir the resin.\n\n"
        "## Pour\n<!-- atom: fact requires=#mix validates-with=#tap -->\n\n"
        f"Pour it into the mould, mixed as above. {prose('the mould', 3)}\n\n"
        "## Test\n<!-- atom: check id=tap -->\n\nTap it.\n"
    )
    artifact = compiled(tmp_path, {"a/SKILL.md": skill("a", body)})
    texts = [
        query("bundle", artifact, "pour the mould", "--pin=a", "--budget", budget)["text"]
        for budget in range(50, 200, 10)
    ]
    assert all("Stir the resin" in text for text in texts if "as above" in text)
    assert "as above" in texts[-1]
    assert "Tap it" in texts[-1]


@pytest.mark.parametrize("form", ["markdown", "xml"])
def test_nothing_comes_when_nothing_fits(site, form):
    chat = "thanks, that took a load off my mind"
    bundle = query("bundle", site, chat, "--format", form)
    assert (bundle["skills"], bundle["abstained"]) == ([], True)
    assert "No skill fits" in bundle["text"]
    assert bundle["tokens"] <= 60
    assert {item["id"] for item in bundle["next"]} == {"rotate", "logs"}
    assert query("bundle", site, chat, "--min-confidence", 0)["skills"]
    assert levels(query("bundle", site, chat, "--pin=bread")) == [("bread", "full")]
    assert "bread" in dict(levels(query("bundle", site, chat, "--seed=bread=0.1")))


def test_a_later_turn_gets_only_what_it_newly_asks(site):
    first = query("bundle", site, TASK)
    again = query("bundle", site, TASK, "--delivered", first["delivered"])
    assert (again["text"], again["skills"], again["abstained"]) == ("", [], False)
    fault = "the TLS certificate has an expired intermediate"
    later = query("bundle", site, fault, "--earlier", TASK, "--delivered", again["delivered"])
    assert [atom["id"] for atom in later["atoms"]] == [
        "rotate:references/faults.md#expired-intermediate"
    ]
    assert len(later["delivered"]) < 50


def test_a_clearly_likelier_skill_takes_the_lead_from_the_last_turn(postgres):
    first = "add a foreign key to a huge table without taking the site down"
    second = "is it safe to put the search box text into my SQL with an f-string for it"
    token = query("bundle", postgres, first)["delivered"]
    later = query("bundle", postgres, second, "--earlier", first, "--delivered", token)
    assert ("application/parameterized-queries", "full") in levels(later)


def test_a_seed_does_not_hide_the_skill_that_the_task_needs(postgres):
    seeded = levels(query("bundle", postgres, "add a column to a large table", "--seed=disk-full"))
    assert seeded[:2] == [("incidents/disk-full", "full"), ("schema/safe-migrations", "summary")]


def test_a_gap_among_numbered_sections_is_marked(tmp_path):
    body = "".join(f"## {n}. Part\n\n{prose(f'frame {n}')}\n\n" for n in range(1, 9))
    artifact = compiled(tmp_path, {"a/SKILL.md": skill("a", body)})
    text = query("bundle", artifact, "--pin=a", "--budget", 600)["text"]
    missing = [n for n in range(1, 9) if prose(f"frame {n}") not in text]
    assert 0 < len(missing) < 8
    assert re.findall(r"Left out: a#(\d)-part", text) == [str(n) for n in missing]


def test_a_token_outlives_a_rebuild_for_the_skills_that_stay_the_same(site, tmp_path):
    token = query("bundle", site, "--pin=bread", "--pin=logs")["delivered"]
    changes = {
        "a-new-one/SKILL.md": skill("a-new-one"),
        "logs/SKILL.md": FILES["logs/SKILL.md"] + "\nCompress them.\n",
    }
    rebuilt = compiled(tmp_path, FILES | changes)
    bundle = query("bundle", rebuilt, "--pin=bread", "--pin=logs", "--delivered", token)
    assert levels(bundle) == [("logs", "full")]


def test_stale_ids_are_passed_over_and_all_the_atoms_leave_nothing(site):
    first = query("bundle", site, TASK)
    stale = ["--have=gone", "--have=rotate#gone", "--have=rotate:gone.md"]
    assert query("bundle", site, TASK, *stale)["text"] == first["text"]
    had = [f"--have={atom['id']}" for atom in first["atoms"]]
    assert query("bundle", site, TASK, *had)["text"] == ""


@pytest.mark.parametrize(
    ("extra", "line"),
    [
        ('compatibility: "Python 3.11 and\\n\\"uv\\"."\n', 'Needs: Python 3.11 and "uv".'),
        (
            "compatibility: Offline.\nmetadata:\n  openclaw:\n    os: [linux, darwin]\n"
            "    requires: {bins: [git, jq], env: [TOKEN]}\n    install: [{os: [win32]}]\n",
            "Needs: Offline; systems: linux, darwin; programs: git, jq; variables: TOKEN",
        ),
        ("metadata:\n  env: production\n", None),
    ],
)
def test_what_a_skill_needs_is_shown_in_a_line(tmp_path, extra, line):
    artifact = compiled(tmp_path, {"a/SKILL.md": skill("a", extra=extra)})
    lines = skillq("bundle", artifact, "--pin=a").stdout.splitlines()
    assert [text for text in lines if text.startswith("Needs")] == ([line] if line else [])


COMMANDS = [
    "sh ${CLAUDE_SKILL_DIR}/scripts/fill.sh",
    'sh "$CLAUDE_SKILL_DIR/scripts/fill.sh"',
    "sh '{baseDir}/scripts/fill.sh'",
    "cd ${CLAUDE_SKILL_DIR:-.} && sh scripts/fill.sh",
    "sh ${CLAUDE_PLUGIN_ROOT}/skills/forms/scripts/fill.sh",
    "sh ${CLAUDE_PLUGIN_ROOT}/scripts/fill.sh",
]
OWN_VARIABLES = "${baseDir} and $CLAUDE_SKILL_DIRS are the script's own."


def forms_bundle(tmp_path, path, disk):
    body = "".join(f"Run `{command}`.\n\n" for command in COMMANDS) + OWN_VARIABLES
    files = {f"{path}SKILL.md": skill("forms", body), f"{path}scripts/fill.sh": "echo filled\n"}
    artifact = compiled(tmp_path, files)
    return skillq("bundle", artifact, "--pin=forms", "--materialize", tmp_path / disk).stdout


@pytest.mark.parametrize("disk", ["disk", "my disk (2)"])
@pytest.mark.parametrize("path", ["plugins/office/skills/forms/", "skills/forms/", "forms/", ""])
def test_commands_with_placeholders_can_be_run(tmp_path, path, disk):
    text = forms_bundle(tmp_path, path, disk)
    outputs = [run("sh", "-c", command).stdout for command in re.findall("Run `(.*)`", text)]
    assert outputs == ["filled\n"] * len(COMMANDS)
    assert OWN_VARIABLES in text


def test_a_folder_that_a_shell_would_act_on_stays_out_of_commands(tmp_path):
    text = forms_bundle(tmp_path, "$(date)/forms/", "disk")
    assert re.findall("Run `(.*)`", text) == COMMANDS
    assert "$(date)/forms (which ${CLAUDE_SKILL_DIR} and {baseDir} stand for" in text


INVOICES = "Extract the tables from scanned PDF invoices"


@pytest.mark.parametrize(
    ("path", "name", "description", "is_copy"),
    [
        ("a/backup/tables", "tables", "Extract the tables from scanned PDF bills", True),
        (".claude/skills/tables", "tables", f"{INVOICES} and receipts", True),
        ("team/b/tables", "tables", INVOICES, True),
        ("tables-old", "tables-old", f"{INVOICES}, slowly", True),
        ("de/tables", "tables", "Tabellen aus gescannten PDF-Rechnungen lesen", True),
        ("team/b/renamed", "renamed", INVOICES, True),
        ("team/b/tables", "tables", "Extract the tables from scanned PDF timetables", False),
    ],
)
def test_copies_count_once(tmp_path, path, name, description, is_copy):
    body = f"## Steps\n\n{prose('the invoice')}\n"
    files = {
        "skills/tables/SKILL.md": skill("tables", body, INVOICES),
        f"{path}/SKILL.md": skill(name, body, description),
    }
    bundle = query("bundle", compiled(tmp_path, files), INVOICES)
    first = bundle["skills"][0]
    assert (first["id"], first.get("copies", 0)) == ("skills/tables", is_copy)
    assert ("(and 1 copy of it)" in bundle["text"]) == is_copy
    assert not is_copy or len(bundle["skills"]) == 1
