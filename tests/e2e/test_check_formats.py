"""What `skillc check` takes, and how each format writes a finding."""

import json
import os
import pty
import subprocess

import pytest
from harness import BIN, commit, skill, skillc, write_tree

COLON = "Sorts mail: fast."


def findings(*arguments, **options):
    result = skillc("check", *arguments, "--format", "json", status=None, **options)
    return json.loads(result.stdout)["diagnostics"]


def excerpt(tmp_path, line):
    """The source line and caret for the unknown code `nope` in a line of the body."""
    write_tree(
        tmp_path, {"a/SKILL.md": skill("a", line.replace("@", "<!-- skillc: allow nope -->"))}
    )
    lines = skillc("check", cwd=tmp_path).stdout.splitlines()
    at = next(i for i, text in enumerate(lines) if text.endswith("[unknown-code]"))
    return lines[at + 1][8:], lines[at + 2][8:]


def test_text_has_the_line_a_caret_notes_help_and_a_count(tmp_path):
    write_tree(tmp_path, {"lib/a/SKILL.md": skill("a", extra="license: MIT\nlicense: ISC\n")})
    result = skillc("check", "lib", cwd=tmp_path)
    assert result.stderr == ""
    assert result.stdout == (
        "lib/a/SKILL.md:5:1: warning: 'license' is given twice; this one counts [duplicate-key]\n"
        "    5 | license: ISC\n"
        "      | ^~~~~~~\n"
        "lib/a/SKILL.md:4:1: note: first given here\n"
        "    4 | license: MIT\n"
        "      | ^~~~~~~\n"
        "help: remove one of them\n"
        "\n"
        "0 errors and 1 warning in 1 skill\n"
    )
    built = skillc("build", "lib", "-o", "out.skb", cwd=tmp_path)
    assert built.stdout == "" and result.stdout.startswith(built.stderr) and built.stderr


@pytest.mark.parametrize(
    ("before", "shown", "columns"),
    [
        ("a\tb\t", "a   b   ", 8),
        ("日本語 ", "日本語 ", 7),
        ("e\u0301 ", "e\u0301 ", 2),
        ("a\x1b[2J\u202e ", "a<U+001B>[2J<U+202E> ", 21),
    ],
)
def test_the_caret_stands_under_the_fault(tmp_path, before, shown, columns):
    line, caret = excerpt(tmp_path, before + "@\n")
    assert line == shown + "<!-- skillc: allow nope -->"
    assert caret == " " * (columns + len("<!-- skillc: allow ")) + "^~~~"


@pytest.mark.parametrize("size", [60, 79, 81, 100, 5000])
def test_a_long_line_is_cut_around_the_fault(tmp_path, size):
    line, caret = excerpt(tmp_path, "x" * size + "@" + "y" * 5000 + "\n")
    assert len(line) <= 103 and line.endswith("...")
    assert line[caret.index("^") : len(caret)] == "nope"


def on_terminal(tree, *flags, **environment):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
    command = [BIN / "skillc", "check", tree, *flags]
    subprocess.run(command, stdout=theirs, stderr=subprocess.DEVNULL, env=environment, check=True)
    text = os.read(ours, 1 << 16)
    os.close(ours), os.close(theirs)
    return text


def test_colour_is_for_terminals_that_want_it(tmp_path):
    write_tree(tmp_path, {"a/SKILL.md": skill("a", description=COLON)})
    assert b"\x1b[1;35mwarning" in on_terminal(tmp_path)
    assert b"\x1b" not in on_terminal(tmp_path, NO_COLOR="1")
    assert b"\x1b" not in on_terminal(tmp_path, "--color", "never")
    assert "\x1b" not in skillc("check", tmp_path).stdout
    assert "\x1b" in skillc("check", tmp_path, "--color", "always").stdout


@pytest.mark.parametrize("revision", [[], ["--rev", "HEAD"]])
def test_code_hosts_get_paths_from_the_top_of_the_repository(tmp_path, revision):
    write_tree(tmp_path, {"my lib/50%,x:\n/a/SKILL.md": skill("a", description="日本: 5% more.")})
    commit(tmp_path)

    def check(name):
        flags = ["--format", name, "--severity", "unportable-name=off", *revision]
        return skillc("check", *flags, cwd=tmp_path / "my lib").stdout

    assert check("github").splitlines()[0] == (
        "::warning file=my lib/50%25%2Cx%3A%0A/a/SKILL.md,line=3,endLine=3,col=14,endColumn=25,"
        "title=yaml-needs-quoting::the value of 'description' is not valid YAML without quotes; "
        "it was read as text%0Ahelp: put the value in quotes"
    )
    log = json.loads(check("sarif"))
    (result,) = log["runs"][0]["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (log["version"], result["level"]) == ("2.1.0", "warning")
    assert [rule["id"] for rule in log["runs"][0]["tool"]["driver"]["rules"]] == [result["ruleId"]]
    assert place["artifactLocation"]["uri"] == "my%20lib/50%25%2Cx%3A%0A/a/SKILL.md"
    assert place["region"] == {"startLine": 3, "startColumn": 14, "endLine": 3, "endColumn": 26}


def test_operands_may_be_skills_or_their_files_and_may_overlap(tmp_path):
    files = {f"{n}/SKILL.md": skill(n, description=f"Does {n * 9}: fast.") for n in "abc"}
    write_tree(tmp_path, {**files, "skillc.yaml": ""})
    found = findings("a", "b/SKILL.md", "a/SKILL.md", cwd=tmp_path)
    assert [d["file"] for d in found] == ["a/SKILL.md", "b/SKILL.md"]
    assert skillc("check", "a", ".", cwd=tmp_path).stdout.count("warning:") == 3
    assert " in 2 skills" in skillc("check", "a", "b", "a", cwd=tmp_path).stdout
    assert [(d["file"], d["path"]) for d in findings(cwd=tmp_path / "c")] == [
        ("c/SKILL.md", "SKILL.md")
    ]


def test_each_operand_keeps_its_own_root(tmp_path):
    files = {f"{p}/SKILL.md": skill(p[-1], description=f"Does {p * 9}: x.") for p in ["a", "in/b"]}
    write_tree(tmp_path, {**files, "skillc.yaml": "", "in/skillc.yaml": "profile: spec\n"})
    found = findings("a", "in/b", cwd=tmp_path)
    assert [(d["file"], d["severity"]) for d in found] == [
        ("a/SKILL.md", "warning"),
        ("b/SKILL.md", "error"),
    ]


def test_a_failure_still_gives_a_whole_report(tmp_path):
    report = json.loads(skillc("check", tmp_path, "--format", "json", status=1).stdout)
    assert report["diagnostics"] == [] and "no skill found" in report["failures"][0]
    log = json.loads(skillc("check", tmp_path / "absent", "--format", "sarif", status=3).stdout)
    assert log["runs"][0]["invocations"][0]["executionSuccessful"] is False


def test_a_shared_file_gives_each_finding_once(tmp_path):
    files = {f"{n}/SKILL.md": skill(n, "Read [it](../shared.md).\n") for n in "ab"}
    write_tree(tmp_path, {**files, "c/SKILL.md": skill("c"), "shared.md": b"caf\xe9\n"})
    (tmp_path / "c/notes.md").symlink_to("../shared.md")
    (found,) = [d for d in findings(tmp_path, "-Werror") if d["code"] == "invalid-encoding"]
    assert len(found["notes"]) == 2


def test_sarif_doubles_braces_and_keeps_the_errors_within_githubs_limit(tmp_path):
    notes = "<!-- skillc: allow nope -->\n\n" * 25_001
    files = {"a/SKILL.md": skill("a", "Read notes.md.\n"), "a/notes.md": notes}
    write_tree(tmp_path, {**files, "z/SKILL.md": skill("z", "<!-- atom: {0} -->\nText.\n")})
    (log,) = json.loads(skillc("check", tmp_path, "--format", "sarif", status=1).stdout)["runs"]
    assert len(log["results"]) == 25_000 and log["results"][-1]["level"] == "error"
    assert "{{0}}" in log["results"][-1]["message"]["text"]
    (notification,) = log["invocations"][0]["toolExecutionNotifications"]
    assert notification["message"]["text"].startswith("2 findings are left out")


def test_a_long_report_on_a_terminal_ends_with_counts_and_a_first_step(tmp_path):
    files = {f"s{i}/SKILL.md": skill(f"s{i}", description=f"Sorts {i}: fast.") for i in range(10)}
    write_tree(tmp_path, {**files, "z/SKILL.md": "No frontmatter.\n"})
    ours, theirs = pty.openpty()
    subprocess.run([BIN / "skillc", "check", "--color=never"], cwd=tmp_path, stdout=theirs)
    shown = ""
    while "says how" not in shown:
        shown += os.read(ours, 1 << 16).decode()
    errors, warnings, _, _, first = shown.splitlines()[-5:]
    assert errors.split()[:3] == ["1", "error", "missing-frontmatter"]
    assert warnings.split()[:3] == ["10", "warning", "yaml-needs-quoting"]
    assert "run `skillc fix`" in first and "explain missing-frontmatter" in first
    assert "first:" not in skillc("check", tmp_path, status=1).stdout


def test_findings_of_one_cause_are_told_once_and_baselined_one_by_one(tmp_path):
    pages = {f"a/references/lands/{i}.md": f"Land {i}.\n" for i in range(48)}
    write_tree(tmp_path, {"a/SKILL.md": skill("a"), **pages})
    (found,) = findings(tmp_path)
    assert found["file"] == "a/references/lands" and len(found["notes"]) == 48
    assert skillc("check", tmp_path).stdout.count("note: ") == 7
    baseline = tmp_path / "baseline.json"
    skillc("check", tmp_path, "--write-baseline", baseline)
    assert len(json.loads(baseline.read_text())["findings"]) == 48
    write_tree(tmp_path, {"a/references/lands/new.md": "New.\n"})
    (found,) = findings(tmp_path, "--baseline", baseline)
    assert found["file"] == "a/references/lands/new.md"
