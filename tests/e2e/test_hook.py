"""skillq hook, given what the hosts send. test_agents.py runs it in the hosts themselves."""

import json
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import BIN, build, run, skill, skillq, write_tree
from manual import snippets

TASK = "fill in a PDF form"
STEP = "Flatten the form when every field is filled."
OTHER_TASK = "sort the incoming mail by sender"
WEEK = 7 * 24 * 3600


@pytest.fixture(scope="module")
def artifact(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hook") / "it's here"
    usage = 'Run `sh "${CLAUDE_SKILL_DIR}/scripts/fill.sh"` on the PDF form.'
    section = "## Volcano survey %d\n\n" + "Measure the volcano's lava 火山 at dawn. " * 30 + "\n\n"
    files = {
        "forms/SKILL.md": skill("forms", f"{STEP}\n\n{usage}\n", "Fill in PDF forms."),
        "forms/scripts/fill.sh": "echo filled\n",
        "mail/SKILL.md": skill("mail", "Sort by sender first.\n", "Sort incoming mail by sender."),
        "volcano/SKILL.md": skill(
            "volcano",
            "".join(section.replace("dawn", f"hour {i}") % i for i in range(30)),
            "Survey a volcano and measure its lava.",
        ),
    }
    return build(write_tree(folder / "skills", files), folder / "skills.skb")


class Hook:
    def __init__(self, artifact, state):
        self.state, self.command = state, ["hook", artifact, "--state", state]

    def send(self, name, *flags, **members):
        event = {"hook_event_name": name, "session_id": "one"} | members
        result = skillq(*self.command, *flags, input=json.dumps(event))
        assert result.stderr == ""
        if not result.stdout:
            return ""
        answer = json.loads(result.stdout)["hookSpecificOutput"]
        assert answer["hookEventName"] == name
        return answer["additionalContext"]

    def ask(self, prompt, *flags, **members):
        return self.send("UserPromptSubmit", *flags, prompt=prompt, **members)


@pytest.fixture
def hook(artifact, tmp_path):
    return Hook(artifact, tmp_path / "state")


@pytest.mark.parametrize("name", ["UserPromptSubmit", "BeforeAgent"])
def test_a_task_gets_its_skill_once_and_small_talk_nothing(hook, name):
    assert hook.send(name, prompt="thanks, that worked") == ""
    text = hook.send(name, prompt=TASK)
    assert STEP in text and "Sort by sender" not in text
    assert hook.send(name, prompt=TASK) == ""
    assert STEP in hook.send(name, prompt=TASK, session_id="two")
    assert STEP in hook.send(name, prompt=TASK, agent_id="subagent")
    text = hook.send(name, prompt=OTHER_TASK)
    assert "Sort by sender first." in text and "forms" not in text


def test_a_long_skill_is_cut_and_the_text_says_how_to_fetch_the_rest(hook, tmp_path):
    text = hook.ask("survey the volcano and measure its lava", "--budget", 99999)
    assert 5000 < len(text.encode()) <= 10000
    command = re.search(r"below: (.*) ID\n", text)[1]
    assert "hour 29" in run("sh", "-c", f"{command} volcano", cwd=tmp_path).stdout


def test_commands_can_be_run_once_the_files_are_on_disk(hook, tmp_path):
    text = hook.ask(TASK, "--materialize", tmp_path / "my files")
    fetched = run("sh", "-c", re.search(r"below: (.*) ID\n", text)[1] + " forms").stdout
    for each in (text, fetched):
        assert run("sh", "-c", re.search(r"`(sh .*?)`", each)[1]).stdout == "filled\n"


@pytest.mark.parametrize(
    ("name", "members", "forgets"),
    [
        ("SessionStart", {"source": "compact"}, True),
        ("SessionStart", {"source": "clear"}, True),
        ("SessionStart", {"source": "resume"}, False),
        ("SessionStart", {"source": "clear", "session_id": "two"}, False),
        ("PreCompact", {"trigger": "auto"}, True),
        ("PreCompress", {"trigger": "auto"}, True),
        ("Stop", {}, False),
    ],
)
def test_it_forgets_when_the_agent_does(hook, name, members, forgets):
    hook.ask(TASK)
    assert hook.send(name, **members) == ""
    assert (STEP in hook.ask(TASK)) == forgets


def test_gemini_is_believed_only_when_its_transcript_shows_a_compression(hook, tmp_path):
    transcript = write_tree(tmp_path, {"chat": '{"sessionId":"one"}\n'}) / "chat"

    def turn(appended, trigger="auto"):
        hook.send("PreCompress", trigger=trigger, transcript_path=str(transcript))
        transcript.write_text(transcript.read_text() + appended)
        return STEP in hook.send("BeforeAgent", prompt=TASK, transcript_path=str(transcript))

    summary = '{"content":[{"text":"<state_snapshot>"}]}\n'
    outcomes = [turn(""), turn("{}\n"), turn(summary), turn("{}\n"), turn("", "manual")]
    assert outcomes == [True, False, True, False, True]


def test_of_parallel_calls_exactly_one_delivers(hook):
    with ThreadPoolExecutor(8) as pool:
        assert sum(STEP in text for text in pool.map(hook.ask, [TASK] * 16)) == 1


def test_odd_ids_and_prompts(hook, tmp_path):
    ids = ["../../out", "/", ".", "a\0b", "a\0c", "x" * 5000, "\ud83d", "A", "a"]
    for each in ids:
        assert STEP in hook.ask(f"\0{TASK}\ud83d", session_id=each, huge=2**64)
        assert hook.ask(TASK, session_id=each) == ""
    assert list(tmp_path.iterdir()) == [hook.state]
    for nameless in ("", None, ""):
        assert STEP in hook.ask(TASK, session_id=nameless)
    assert hook.ask(f"<task-notification>{TASK}") == ""


def test_state_is_private_small_and_expires(hook):
    write_tree(hook.state, {"notes.txt": "someone else's"})
    for turn in range(40):
        hook.ask(f"{turn} " + "survey the volcano " * 400)
    (file,) = hook.state.glob("*.conversation")
    assert file.stat().st_size < 6000 and file.stat().st_mode & 0o077 == 0
    for path in hook.state.iterdir():
        os.utime(path, (path.stat().st_mtime - WEEK - 60,) * 2)
    hook.ask(TASK, session_id="two")
    assert not file.exists() and (hook.state / "notes.txt").exists()
    assert "volcano" not in skillq(*hook.command, "--log").stdout


def test_it_answers_without_its_state(hook, artifact):
    hook.ask(TASK)
    (file,) = hook.state.glob("*.conversation")
    file.write_text(file.read_text()[:-5])
    assert STEP in hook.ask(TASK)
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": TASK, "session_id": "a"})
    result = skillq("hook", artifact, "--state", file, input=event)
    assert STEP in result.stdout and f"cannot keep state in {file}" in result.stderr


def test_the_default_state_is_the_users(artifact, tmp_path):
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": TASK, "session_id": "a"})
    home = {"HOME": str(tmp_path)}
    for environment in (home, home | {"XDG_STATE_HOME": str(tmp_path / "xdg")}):
        assert STEP in skillq("hook", artifact, input=event, env=environment).stdout
        assert skillq("hook", artifact, input=event, env=environment).stdout == ""
    folders = {path.parent for path in tmp_path.rglob("*.conversation")}
    assert folders == {tmp_path / ".local/state/skillq", tmp_path / "xdg/skillq"}


def test_every_failure_is_one_line_and_status_1(artifact, tmp_path):
    good = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": TASK})
    (tmp_path / "cut.skb").write_bytes(artifact.read_bytes()[:-100])
    for arguments, event, cause in [
        ([artifact], "", "not JSON"),
        ([artifact], good[:-1], "not JSON"),
        ([artifact], "[]", "hook_event_name"),
        ([artifact], '{"hook_event_name": "BeforeAgent", "prompt": 1}', '"prompt"'),
        ([artifact], " " * (17 << 20), "16 MiB"),
        ([], good, "needs ART"),
        ([artifact, "more"], good, "unexpected"),
        ([artifact, "--bugdet", "9"], good, "did you mean"),
        ([artifact, "--min-confidence", "2"], good, "from 0 to 1"),
        ([artifact, "--pin", "gone"], good, "'gone'"),
        ([tmp_path / "gone.skb"], good, "cannot open"),
        ([tmp_path / "cut.skb"], good, "cut.skb"),
    ]:
        result = skillq("hook", "--state", tmp_path, *arguments, input=event, status=1)
        assert (result.stdout, result.stderr.count("\n")) == ("", 1)
        assert cause in result.stderr


def test_what_the_host_did_not_read_is_sent_again(hook):
    event = json.dumps({"hook_event_name": "BeforeAgent", "prompt": TASK, "session_id": "one"})
    closed, end = os.pipe()
    os.close(closed)
    command = [BIN / "skillq", *hook.command]
    assert subprocess.run(command, input=event, text=True, stdout=end, check=False).returncode == 1
    os.close(end)
    assert STEP in hook.ask(TASK)


def test_the_log_says_what_was_added_and_why(hook):
    for prompt in ("hello \x1b[2J", TASK, TASK):
        hook.ask(prompt)
    log = skillq(*hook.command, "--log").stdout
    assert re.search(r"one  hello <U\+001B>\[2J\n  added nothing: no skill fits\n", log)
    assert re.search(rf"{TASK}\n  added forms: \d+ tokens, confidence [01]\.\d\d, matches ", log)
    assert log.endswith(f"{TASK}\n  added nothing: the agent has what fits\n")


@pytest.mark.parametrize("host", ["claude", "codex", "gemini"])
def test_the_settings_work_from_any_folder(artifact, tmp_path, host):
    shutil.copy(artifact, tmp_path / "$a 'b'.skb")
    flags = ["--settings", host, "--state", "state", "--exclude", "mail"]
    events = json.loads(skillq("hook", "$a 'b'.skb", *flags, cwd=tmp_path).stdout)["hooks"]
    (command,) = {groups[0]["hooks"][0]["command"] for groups in events.values()}
    for prompt, is_added in ((OTHER_TASK, False), (TASK, True)):
        event = {"hook_event_name": next(iter(events)), "prompt": prompt, "session_id": "a"}
        result = run("sh", "-c", command, input=json.dumps(event), cwd="/")
        assert bool(result.stdout) == is_added
    assert list((tmp_path / "state").glob("*.conversation"))
    assert "cannot open" in skillq("hook", "gone.skb", *flags, status=1).stderr


def test_the_manual_shows_the_settings_that_are_printed(artifact):
    printed = skillq("hook", artifact, "--settings", "claude").stdout
    shown = snippets("hook.md", "json")[0]
    same, as_shown = (re.sub(r'"command": ".*?"', '"command": ""', t) for t in (printed, shown))
    assert json.loads(same) == json.loads(as_shown)
