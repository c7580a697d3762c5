"""skillc diff."""

import json

import pytest
from harness import build, skill, skillc, write_tree

BODY = "# Bread\n\nFirst read `yeast`.\n\n## Knead\n\nFold ten times.\n\n## Bake\n\nUse steam.\n"
OLD = {
    "bread/SKILL.md": skill("bread", BODY),
    "bread/timer.sh": "#!/bin/sh\nsleep 60\n",
    "yeast/SKILL.md": skill("leaven", "# Yeast\n\nFeed it daily.\n"),
}


@pytest.fixture
def diff(tmp_path):
    def compare(files, *flags, status=0):
        artifacts = [
            build(write_tree(tmp_path / name, tree), tmp_path / f"{name}.skb")
            for name, tree in [("old", OLD), ("new", files)]
        ]
        return skillc("diff", *artifacts, *flags, status=status).stdout

    return compare


def changes(output):
    result = json.loads(output)
    return [
        " ".join(filter(None, [each["change"], each.get("old_id"), each["id"]]))
        + "!" * each["breaking"]
        for sort in ["skills", "files", "atoms", "edges"]
        for each in result[sort]
        if not each["implied"]
    ]


def test_the_same_tree_has_no_changes(diff):
    assert diff(OLD, "--fail-on", "any") == "No changes.\n"


def test_edits_and_additions_break_nothing(diff):
    body = BODY.replace("ten times", "ten times, then rest it") + "\n## Cool\n\nWait.\n"
    new = OLD | {"bread/SKILL.md": skill("bread", body), "jam/SKILL.md": skill("jam")}
    output = diff(new, "--json", "--fail-on", "breaking")
    assert changes(output) == [
        "changed bread",
        "added jam",
        "changed bread:SKILL.md",
        "changed bread#knead",
        "added bread#cool",
    ]
    result = json.loads(output)
    growth = result["tokens"]["new"] - result["tokens"]["old"]
    for sort in ["skills", "files", "atoms"]:
        assert sum(each["tokens"] for each in result[sort]) == growth > 0
    diff(new, "--fail-on", "any", status=1)


def test_a_renamed_heading_loses_an_id_but_breaks_nothing(diff):
    body = BODY.replace("## Bake", "## Oven").replace("First read `yeast`", "Mix")
    new = OLD | {"bread/SKILL.md": skill("bread", body)}
    assert "moved bread#bake to bread#oven\n" in diff(new, "--fail-on", "lost-id", status=1)
    assert "bread#bake" not in diff(new)
    assert changes(diff(new, "--json", "--fail-on", "breaking"))[2:] == [
        "changed bread#bread",
        "moved bread#bake bread#oven",
        "removed bread requires yeast",
    ]


def test_a_moved_skill_is_one_line(diff):
    new = {path.replace("bread/", "food/bread/"): text for path, text in OLD.items()}
    assert changes(diff(new, "--json")) == ["moved bread food/bread!"]
    assert "\n  moved bread to food/bread [breaking]\n" in diff(new)


def test_files_are_moved_and_modes_noticed(diff, tmp_path):
    new = {path.replace("timer", "clock"): text for path, text in OLD.items()}
    assert changes(diff(new, "--json")) == ["changed bread", "moved bread:timer.sh bread:clock.sh!"]
    (tmp_path / "new/bread/clock.sh").chmod(0o644)
    plain = build(tmp_path / "new", tmp_path / "plain.skb")
    output = skillc("diff", tmp_path / "new.skb", plain, "--json").stdout
    assert changes(output) == ["changed bread", "changed bread:clock.sh"]


def test_a_name_that_becomes_ambiguous_is_breaking(diff):
    output = diff(OLD | {"other/SKILL.md": skill("leaven")}, "--fail-on", "breaking", status=1)
    assert "  changed yeast, no longer found as leaven [breaking]\n" in output


def test_ids_stay_text(diff):
    new = OLD | {"`<b>`\x1b[31m/SKILL.md": skill("odd")}
    assert "\x1b" not in diff(new)
    line = diff(new, "--format", "markdown").splitlines()[2]
    assert line.startswith("- added `` `<b>`") and line.endswith(" tokens)") and " `` (" in line


def test_a_damaged_artifact_is_no_diff(diff, tmp_path):
    diff(OLD)
    (tmp_path / "new.skb").write_bytes((tmp_path / "old.skb").read_bytes()[:-9])
    result = skillc("diff", tmp_path / "old.skb", tmp_path / "new.skb", status=3)
    assert "new.skb" in result.stderr and not result.stdout
