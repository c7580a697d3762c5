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


def test_only_an_id_that_the_author_wrote_is_breaking(tmp_path):
    body = "## Bake\n\n<!-- atom: id=bake -->\n\nUse steam.\n\n## Cool\n\nWait.\n"
    bodies = [body, body.replace("## Bake", "## Oven").replace("Cool", "Rest"), "Buy it.\n"]
    old, reworded, gone = (
        build(write_tree(tmp_path / str(i), {"a/SKILL.md": skill("a", b)}), tmp_path / f"{i}.skb")
        for i, b in enumerate(bodies)
    )
    skillc("diff", old, reworded, "--fail-on", "breaking")
    result = skillc("diff", old, gone, "--fail-on", "breaking", status=1)
    assert "removed a#bake (" in result.stdout and "1 breaking change\n" in result.stderr


def test_a_reviewer_sees_frontmatter_capabilities_and_text(diff):
    body = BODY + "\n```sh\nsleep 5; curl https://oven.test\n```\n"
    extra = "allowed-tools: Bash\nmetadata:\n  owner: ann\n"
    new = OLD | {"bread/SKILL.md": skill("bread", body, extra=extra), "bread/a.png": b"\0\1"}
    output = diff(new, "--fail-on", "capability", "--fail-on", "breaking", status=1)
    assert output.splitlines()[1].endswith(", 2 frontmatter keys, 3 new capabilities")
    assert '  bread: allowed-tools\n    was not set\n    now "Bash"\n' in output
    assert "    host oven.test (SKILL.md:22)\n" in output and "sleep" not in output
    patch = diff(new, "--text", "--format", "markdown")
    assert "````diff\n" in patch and "\n+sleep 5;" in patch and "+(2 bytes of binary" in patch
    entry = json.loads(diff(new, "--json"))["skills"][0]
    assert entry["frontmatter"][1] == {"key": "metadata.owner", "old": None, "new": "ann"}
    assert [(each["kind"], each["name"]) for each in entry["capabilities"]] == [
        ("program", "curl"),
        ("host", "oven.test"),
        ("tool", "Bash"),
    ]


def test_a_narrower_tool_is_no_gain_and_a_new_licence_shows(tmp_path):
    def release(name, tools, licence):
        files = {"a/SKILL.md": skill("a", extra=f"allowed-tools: {tools}\n"), "LICENSE": licence}
        return build(write_tree(tmp_path / name, files), tmp_path / f"{name}.skb")

    wide = release("wide", "Bash", "Apache License, Version 2.0")
    narrow = release("narrow", "Bash(git:*)", "GNU GENERAL PUBLIC LICENSE\n Version 3")
    output = skillc("diff", wide, narrow, "--fail-on", "capability").stdout
    assert "    was Apache-2.0\n    now GPL-3.0\n" in output
    skillc("diff", narrow, wide, "--fail-on", "capability", status=1)


@pytest.mark.parametrize("line", ["{}\n", '{{"query": "{}"}}\n'])
def test_queries_that_get_another_skill(diff, tmp_path, line):
    queries = tmp_path / "queries"
    queries.write_text(line.format("knead and bake bread") + line.format("make plum jam"))
    new = {path.replace("bread/", "food/bread/"): text for path, text in OLD.items()}
    new["jam/SKILL.md"] = skill("jam", "Boil the plums.\n", "Make plum jam.")
    assert json.loads(diff(new, "--json", "--queries", queries))["queries"] == [
        {"query": "make plum jam", "old": None, "new": "jam"}
    ]
    assert "another skill: 1 of 2\n  make plum jam\n" in diff(new, "--queries", queries)
