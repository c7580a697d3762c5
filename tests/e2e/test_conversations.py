"""What skillq carries from turn to turn, and a batch that runs for a long time."""

import json
import shutil
import subprocess

import pytest
from harness import BIN, build, query, run, skill, skillq, write_tree

TASK = "add a column to a large table"
TURNS = [
    ("add a NOT NULL column to a large production table", "schema/safe-migrations"),
    ("which lock does ALTER TABLE take when I add that column", "schema/lock-modes"),
    ("what lock_timeout should the migration use", "schema/safe-migrations"),
    ("now do the same for the orders table", "schema/safe-migrations"),
    ("backfill the new column in batches", "schema/batched-backfills"),
]


def batch(command, artifact, lines, *flags, **options):
    text = "".join(json.dumps(line) + "\n" for line in lines)
    return skillq(command, artifact, "--batch", "-", *flags, input=text, **options)


def test_turns_on_one_topic_repeat_nothing_and_meet_each_need(postgres):
    flags, token, given, spent = [], "", [], 0
    for text, needed in TURNS:
        answer = query("bundle", postgres, text, "--delivered", token, *flags)
        given += [(atom["skill"], atom["id"], atom["level"]) for atom in answer["atoms"]]
        spent += answer["tokens"]
        assert needed in {owner for owner, _, _ in given}, text
        flags, token = [*flags, "--earlier", text], answer["delivered"]
    assert len(given) == len(set(given))
    assert spent < 4000 and len(token) < 400


def test_a_line_of_a_batch_says_what_the_flags_say(postgres):
    token = query("bundle", postgres, TASK, "--budget", 600)["delivered"]
    cases = [
        ({"budget": 300}, ["--budget", 300]),
        ({"max_bytes": 900}, ["--max-bytes", 900]),
        ({"have": ["safe-migrations", "gone#stale"]}, ["--have", "safe-migrations"]),
        ({"delivered": token}, ["--delivered", token]),
        (
            {"query": "now do the same", "earlier": ["backfill in batches"]},
            ["--earlier", "backfill in batches"],
        ),
        ({"min_confidence": 1}, ["--min-confidence", 1]),
        ({"have": None, "budget": None}, []),
    ]
    result = batch("bundle", postgres, [{"query": TASK} | line for line, _ in cases])
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    for answer, (line, flags) in zip(answers, cases, strict=True):
        assert answer == {"id": None} | query("bundle", postgres, line.get("query", TASK), *flags)
    assert answers[-1] not in answers[:-1]
    assert "batched-backfills" in [skill["name"] for skill in answers[4]["skills"]]


@pytest.mark.parametrize(
    "line",
    [
        {"budget": 0},
        {"budget": "9"},
        {"max_bytes": 1.5},
        {"have": [1]},
        {"earlier": {}},
        {"delivered": 1},
        {"min_confidence": 80},
    ],
)
def test_a_bad_value_on_a_line_is_refused_by_name(postgres, line):
    result = batch("bundle", postgres, [{"query": TASK}, {"query": TASK} | line], status=1)
    assert "-:2: " in result.stderr and f'"{next(iter(line))}"' in result.stderr


def test_a_skill_can_run_the_script_of_another_in_its_plugin(tmp_path):
    usage = "Run `sh ${CLAUDE_PLUGIN_ROOT}/skills/ink/mix.sh` to print a poster.\n"
    files = {
        "shop/skills/posters/SKILL.md": skill("posters", usage, "Print a poster."),
        "shop/skills/ink/SKILL.md": skill("ink"),
        "shop/skills/ink/mix.sh": "echo mixed\n",
    }
    artifact = build(write_tree(tmp_path / "tree", files), tmp_path / "a.skb")
    for folder, *command in (("a", "bundle", "print a poster"), ("b", "get", "posters")):
        text = skillq(
            command[0], artifact, command[1], "--materialize", folder, cwd=tmp_path
        ).stdout
        assert run("sh", "-c", text.split("Run `")[1].split("`")[0]).stdout == "mixed\n"
    write_tree(tmp_path, {f"c/{next((tmp_path / 'a').iterdir()).name}": "in the way"})
    result = skillq("get", artifact, "ink", "--materialize", tmp_path / "c", status=3)
    assert (result.stdout, "where a folder is needed" in result.stderr) == ("", True)


def start_batch(artifact, source):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [BIN / "skillq", "search", artifact, "--batch", source]
    return subprocess.Popen(command, text=True, **pipes)


def test_a_batch_that_waits_for_queries_outlives_writes_to_its_artifact(postgres, tmp_path):
    live = shutil.copy(postgres, tmp_path / "live.skb")
    answers = []
    with start_batch(live, "-") as process:
        for replacement in (b"", b"half", postgres.read_bytes()[::-1], b""):
            print(json.dumps({"query": TASK}), file=process.stdin, flush=True)
            answers.append(process.stdout.readline())
            live.write_bytes(replacement)
    assert process.returncode == 0
    assert len(set(answers)) == 1 and "safe-migrations" in answers[0]


def test_a_long_batch_from_a_file_goes_on_or_says_why_not(postgres, tmp_path):
    live = shutil.copy(postgres, tmp_path / "live.skb")
    (tmp_path / "queries").write_text((json.dumps({"query": TASK}) + "\n") * 500)
    with start_batch(live, tmp_path / "queries") as process:
        process.stdout.readline()  # the pipe is too small for the rest
        live.write_bytes(b"")
        errors = process.communicate()[1]
    assert process.returncode == 3 and errors.startswith("skillq: error: ")
