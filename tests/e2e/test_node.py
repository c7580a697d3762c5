"""The Node package, as npm installs it."""

import shutil
from pathlib import Path

import pytest
from harness import build, query, run, skill, write_tree
from manual import snippets
from packages import node_project, unsanitized  # noqa: F401

pytestmark = unsanitized


@pytest.fixture
def project(node_project, postgres):  # noqa: F811
    shutil.copy(postgres, node_project / "skills.skb")
    return node_project


def test_the_package(project):
    files = {
        f"s{i}/SKILL.md": skill(f"s{i}", f"Use part{i} on bench{i}.", f"Mend widget kind{i}.")
        for i in range(70)
    }
    build(write_tree(project / "many", files), project / "many.skb")
    tests = shutil.copy(Path(__file__).with_name("node_package.test.mjs"), project)
    assert "# fail 0" in run("node", "--test-reporter=tap", tests, cwd=project).stdout


def test_the_manual_runs_and_type_checks(project, postgres):
    examples = snippets("node.md", "js")
    write_tree(project, {f"{i}.mts": example for i, example in enumerate(examples)})
    outputs = [run("node", "--input-type=module", input=e, cwd=project).stdout for e in examples]
    expected = query("bundle", postgres, "add a column to a large table", "--budget", 2000)
    assert outputs[0] == expected["text"] + "\n" and all(outputs)
    mistake = 'import s = require("skillrt"); const n: number = s.open("").search("")[0].name;'
    write_tree(project, {"mistake.cts": mistake})
    flags = ["--strict", "--noEmit", "--module", "nodenext"]
    report = run("tsc", *flags, *project.glob("*.[cm]ts"), cwd=project, status=None).stdout
    assert report.count("error") == 1 and "'string' is not assignable to type 'number'" in report
