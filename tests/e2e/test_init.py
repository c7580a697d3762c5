import json
import re

import pytest
import yaml
from harness import BIN, ROOT, run, skillc

DESCRIPTION = "Fill in PDF forms. Use when a PDF has fields to complete."


def findings(folder, **options):
    output = skillc("check", folder, "--profile", "graph", "--format", "json", **options).stdout
    return [each["code"] for each in json.loads(output)["diagnostics"]]


def fill_in(folder):
    for path in folder.rglob("*.md"):
        path.write_text(re.sub(r"\[TODO: ([^]]*)\]", "Written.", path.read_text()))


def test_a_written_skill_has_no_finding_and_its_script_works(tmp_path):
    skillc("init", "pdf-forms", "--path", tmp_path / "a" / "b", "--description", DESCRIPTION)
    folder = tmp_path / "a" / "b" / "pdf-forms"
    assert findings(folder) == ["unfilled-template"]
    fill_in(folder)
    assert findings(folder) == []
    run(folder / "scripts" / "check.sh", folder / "SKILL.md")
    assert "missing or empty" in run(folder / "scripts" / "check.sh", "absent", status=1).stderr


def test_the_description_is_all_that_is_left_to_write(tmp_path):
    skillc("init", "pdf-forms", cwd=tmp_path)
    index = tmp_path / "pdf-forms" / "SKILL.md"
    fill_in(index.parent)
    assert findings(index.parent, status=1) == ["missing-description"]
    index.write_text(re.sub("description: .*", f"description: {DESCRIPTION}", index.read_text()))
    assert findings(index.parent) == []


@pytest.mark.parametrize("text", ['Use: "a" \\ b # c', "two\nlines\x1b", "true", "[é] 表单", "1.0"])
def test_any_description_reads_back(tmp_path, text):
    skillc("init", "123", "--path", tmp_path, "--description", text)
    frontmatter = (tmp_path / "123" / "SKILL.md").read_text().split("---\n")[1]
    assert yaml.safe_load(frontmatter) == {"name": "123", "description": text}


@pytest.mark.parametrize(
    "arguments",
    [["Pdf"], ["a--b"], ["a-"], ["../a"], [""], ["a" * 65]]
    + [["a", "--description", text] for text in ("a <b>", "x" * 1025)],
)
def test_what_the_profile_would_reject_is_refused(tmp_path, arguments):
    skillc("init", *arguments, cwd=tmp_path, status=2)
    assert list(tmp_path.iterdir()) == []


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "SKILL.md").write_text("my work")
    assert "not empty" in skillc("init", "mine", "--path", tmp_path, status=1).stderr
    assert [path.read_text() for path in (tmp_path / "mine").iterdir()] == ["my work"]


def test_the_guide_runs_and_prints_what_it_shows(tmp_path):
    guide = (ROOT / "docs" / "authoring.md").read_text()
    steps = re.findall(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", guide, re.S | re.M)
    assert len(steps) >= 5
    for commands, shown in steps:
        script = f'PATH="$1:$PATH"\n{commands}'
        printed = run("sh", "-ec", script, "sh", BIN, cwd=tmp_path).stdout
        for line in shown.splitlines():
            assert line == "..." or line in printed.splitlines(), printed
