"""Skills leave the library whole: skillc install, and the links and licences of every copy."""

import os
import re
import shutil
import signal
import zipfile
from urllib.parse import unquote

import pytest
from harness import BIN, build, commit, run, skill, skillc, write_tree

BILLING = """\
See [rates](../../post/shipping/references/rates.md#letters), [shipping](../../post/shipping/),
[the style][style], [tax](tax/SKILL.md) and [notes](./notes.md).

```sh
python ${CLAUDE_SKILL_DIR}/../../post/shipping/weigh.py ../not/ours.txt
```

[style]: <../../shared/house style.md> "Style"
"""
FILES = {
    "LICENSE": "Copyright Example Ltd\n",
    "NOTICE": "Thanks.\n",
    "money/billing/SKILL.md": skill("billing", BILLING, extra="metadata:\n  requires: ledger\n"),
    "money/billing/notes.md": b"\xef\xbb\xbfOne\r\nTwo [up](../ledger/SKILL.md)\nThree\r\n",
    "money/billing/tax/SKILL.md": skill("tax", "Back to [billing](../SKILL.md).\n"),
    "money/ledger/SKILL.md": skill("ledger"),
    "post/LICENSE.txt": "Copyright Post\n",
    "post/shipping/SKILL.md": skill("shipping", "See [rates](references/rates.md).\n"),
    "post/shipping/references/rates.md": "# Letters\n\nRun [it](../weigh.py).\n",
    "post/shipping/weigh.py": "#!/usr/bin/env python3\n",
    "shared/house style.md": "# Style\n",
}
RECORD = ".skillc-install"


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def dead_links(folder):
    links = [
        (path, unquote(target))
        for path in folder.rglob("*.md")
        for target in re.findall(r"(?:\]\(|\]: <)([^)#>]+)", path.read_text())
    ]
    assert links
    return [target for path, target in links if not (path.parent / target).exists()]


@pytest.fixture
def artifact(tmp_path):
    def make(files, name="a"):
        return build(write_tree(tmp_path / name, files), tmp_path / f"{name}.skb")

    return make


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_skills_lie_flat_and_only_their_links_change(artifact, out):
    assert skillc("install", artifact(FILES), out).stderr == ""
    assert sorted(os.listdir(out)) == [RECORD, "billing", "ledger", "shipping", "tax"]
    assert dead_links(out) == []
    files = contents(out)
    assert files["billing/SKILL.md"].decode() == (
        FILES["money/billing/SKILL.md"]
        .replace("../../post/shipping/)", "../shipping)")
        .replace("../../post/", "../")
        .replace("(tax/", "(../tax/")
        .replace("../../shared/house style", "linked/shared/house%20style")
    )
    assert files["billing/notes.md"] == FILES["money/billing/notes.md"]
    assert os.access(out / "shipping/weigh.py", os.X_OK)
    assert files["tax/LICENSE"] + files["tax/NOTICE"] == b"Copyright Example Ltd\nThanks.\n"
    assert [path for path in files if "shipping/LICENSE" in path] == ["shipping/LICENSE.txt"]


def test_one_skill_brings_its_prerequisites_and_what_it_links_to(artifact, out):
    skillc("install", artifact(FILES), out, "--only", "billing")
    assert sorted(path.parent.name for path in out.rglob("SKILL.md")) == ["billing", "ledger"]
    assert dead_links(out) == []
    assert (out / "billing/linked/post/LICENSE.txt").read_text() == "Copyright Post\n"


def test_a_link_that_cannot_work_is_named(artifact, out):
    files = {
        "x/a/SKILL.md": skill("a", "See [gone](gone.md).\n"),
        "x/a/wide.md": "[b](../../b/SKILL.md)\n".encode("utf-16"),
        "x/a/docs/back.md": "An agent finds [this](SKILL.md) from the skill's folder.\n",
        "b/SKILL.md": skill("b"),
    }
    said = skillc("install", artifact(files), out).stderr
    assert "back.md" not in said
    assert "a/SKILL.md:6: the link to 'gone.md' is dead" in said and "a/wide.md:1: " in said
    assert (out / "a/wide.md").read_bytes() == files["x/a/wide.md"]


def test_skills_of_one_name_all_get_a_folder(artifact, out):
    files = {f"{at}/SKILL.md": skill("pdf", f"From {at}.\n") for at in ["a/pdf", "b/pdf"]}
    said = skillc("install", artifact(files | {"odd/SKILL.md": skill("../up")}), out).stderr
    assert sorted(os.listdir(out)) == [RECORD, "b-pdf", "odd", "pdf"]
    assert "b/pdf is in the folder b-pdf" in said


OLD = {
    "kept/SKILL.md": skill("kept"),
    "edited/SKILL.md": skill("edited"),
    "edited/swap": "a file",
    "edited/100%\n.txt": "stale",
    "gone/SKILL.md": skill("gone"),
    "gone/data/x.txt": "x",
}
NEW = {
    "kept/SKILL.md": skill("kept"),
    "edited/SKILL.md": skill("edited", "Other steps.\n"),
    "edited/swap/now.txt": "a folder",
    "added/SKILL.md": skill("added"),
    "added/z.txt": "z",
}


def test_an_update_touches_only_what_was_installed(artifact, out):
    own = {"mine/SKILL.md": b"mine", "gone/note.txt": b"note"}
    skillc("install", artifact(OLD, "old"), write_tree(out, own))
    os.utime(out / "kept/SKILL.md", (1, 1))
    said = skillc("install", artifact(NEW, "new"), out).stderr
    files = contents(out)
    del files[RECORD]
    assert files == own | {path: text.encode() for path, text in NEW.items()}
    assert (out / "kept/SKILL.md").stat().st_mtime == 1 and not (out / "gone/data").exists()
    assert "out/gone is removed" in said


@pytest.mark.parametrize(
    "path", ["kept/SKILL.md", "edited/SKILL.md", "gone/data/x.txt", "added/z.txt", RECORD]
)
def test_it_stops_at_a_file_of_the_users(artifact, out, path):
    skillc("install", artifact(OLD, "old"), out)
    before, new = contents(write_tree(out, {path: "my words"})), artifact(NEW, "new")
    assert f"out/{path}: " in skillc("install", new, out, status=1).stderr
    assert contents(out) == before
    if path != RECORD:
        assert f"out/{path} had changes" in skillc("install", new, out, "--force").stderr
        assert b"my words" not in contents(out).values()


def test_records_keep_two_libraries_apart(artifact, out):
    skillc("install", artifact(FILES), out, "--record", "team")
    skillc("install", artifact(NEW, "new"), out)
    assert (out / "ledger/SKILL.md").exists() and (out / "added/SKILL.md").exists()


def killed_at(call, number, *arguments):
    """Whether skillc got as far as that system call, and was killed on the point of making it."""
    inject = ["-e", f"trace={call}", "-e", f"inject={call}:signal=KILL:when={number}"]
    environment = os.environ | {"ASAN_OPTIONS": "detect_leaks=0"}
    command = ["strace", "-fo", os.devnull, *inject, BIN / "skillc", *arguments]
    status = run(*command, status=None, env=environment).returncode
    assert status in (0, -signal.SIGKILL)
    return status != 0


@pytest.mark.parametrize("command", [["install"], ["extract", "--force"]])
def test_a_kill_leaves_whole_skills_and_the_next_run_finishes(artifact, out, tmp_path, command):
    old, new = artifact(OLD, "old"), artifact(NEW, "new")
    if command[0] == "extract":
        old = artifact({"edited/SKILL.md": skill("edited")}, "older")
    skillc(*command, old, write_tree(tmp_path / "start", {"edited/mine/note.txt": "note"}))
    skillc(*command, new, shutil.copytree(tmp_path / "start", tmp_path / "end"))
    after, kills = contents(tmp_path / "end"), 0
    for call in ["/^rename", "unlinkat"]:
        for number in range(1, 99):
            shutil.rmtree(out, ignore_errors=True)
            if not killed_at(call, number, *command, new, shutil.copytree(tmp_path / "start", out)):
                break
            kills += 1
            for name in ["kept", "edited", "added", "gone"]:
                states = [contents(tmp_path / state / name) for state in ("start", "end")]
                assert contents(out / name) in states
            skillc(*command, new, out)
            assert contents(out) == after
    assert kills >= 4 and after["edited/mine/note.txt"] == b"note"


@pytest.mark.parametrize("refused", [None, "renameat2", "linkat"])
def test_an_update_keeps_the_users_part_of_a_skill_on_any_file_system(artifact, out, refused):
    skillc("install", artifact(OLD, "old"), out)
    (out / "edited/empty").mkdir(0o710)
    (out / "edited/link").symlink_to("nowhere")
    faults = ["-e", f"inject={refused}:error=EINVAL"] if refused else []
    command = [BIN / "skillc", "install", artifact(NEW, "new"), out]
    environment = os.environ | {"ASAN_OPTIONS": "detect_leaks=0"}
    run("strace", "-fo", os.devnull, *faults, *command, env=environment)
    assert contents(out).keys() == {RECORD, *NEW}
    assert sorted(os.listdir(out)) == [RECORD, "added", "edited", "kept"]
    assert os.readlink(out / "edited/link") == "nowhere"
    assert (out / "edited/empty").stat().st_mode & 0o777 == 0o710


@pytest.mark.parametrize("kind", ["package", "import"])
def test_a_killed_package_or_import_keeps_the_old_file(tmp_path, out, kind):
    def command(version):
        tools = f'[{{"name": "a", "description": "{version}"}}]'
        tree = write_tree(tmp_path / "tree", {"a/SKILL.md": skill("a", version), "t.json": tools})
        words = [tree] if kind == "package" else ["mcp-tools", tree / "t.json", "--force"]
        return [kind, *words, "-o", out]

    skillc(*command("Old."))
    before = contents(out)
    assert killed_at("/^rename", 1, *command("New."))
    assert before.items() < contents(out).items()
    skillc(*command("New."))
    assert contents(out).keys() == before.keys() and contents(out) != before


def test_what_a_kill_leaves_is_not_shipped(artifact, out, tmp_path):
    skillc("extract", artifact(NEW), out)
    other = artifact({"kept/SKILL.md": skill("k")}, "b")
    assert killed_at("fchmod", 1, "extract", other, out, "-f")
    assert len(contents(out)) == len(NEW) + 2
    skillc("extract", build(out, tmp_path / "again.skb"), tmp_path / "again")
    assert contents(tmp_path / "again").keys() == NEW.keys()


def test_extract_names_what_it_replaces_and_the_links_that_it_breaks(artifact, out):
    write_tree(out, {"money/ledger/SKILL.md": "my words"})
    said = skillc("extract", artifact(FILES), out, "--only", "billing", "--force").stderr
    assert "out/money/ledger/SKILL.md differed, and is replaced" in said
    assert "billing/SKILL.md:8: the link to '../../post/shipping/references/rates.md'" in said
    assert "add --only post/shipping" in said and "style" not in said
    assert (out / "LICENSE").exists() and not (out / "post").exists()


def test_a_package_can_bring_in_what_it_links_to(tmp_path, out):
    tree = write_tree(tmp_path / "tree", FILES | {"shared/house style.md": "[More](more.md)\n"})
    write_tree(tree, {"shared/more.md": "Back to [notes](../money/billing/notes.md).\n"})
    assert "--bring-in" in skillc("package", tree, "-o", tmp_path / "dist", status=1).stderr
    before = contents(tree)
    skillc("package", tree, "-o", tmp_path / "dist", "--bring-in")
    for name in ["billing", "tax"]:
        zipfile.ZipFile(tmp_path / f"dist/{name}.skill").extractall(out / name)
        assert dead_links(out / name) == []
    assert contents(out / "billing")["billing/notes.md"] == (
        b"\xef\xbb\xbfOne\r\nTwo [up](linked/money/ledger/instructions.md)\nThree\r\n"
    )
    assert len(list((out / "tax").rglob("SKILL.md"))) == 1 and contents(tree) == before


@pytest.mark.parametrize("flags", [[], ["--rev", "HEAD"]])
def test_the_licence_above_the_root_goes_along(tmp_path, out, flags):
    files = {"LICENSE": "Ours.\n", "license.py": "", "skills/forms/SKILL.md": skill("forms")}
    commit(write_tree(tmp_path / "repo", files))
    root = tmp_path / "repo/skills"
    assert skillc("package", root, "-o", tmp_path / "dist", *flags).stderr == ""
    package = zipfile.ZipFile(tmp_path / "dist/forms.skill")
    assert package.namelist() == ["forms/LICENSE", "forms/SKILL.md"]
    artifact = build(root, tmp_path / "a.skb", *flags)
    skillc("install", artifact, out)
    skillc("extract", artifact, out)
    assert (out / "forms/LICENSE").read_text() == (out / "LICENSE").read_text() == "Ours.\n"
    assert "no licence file" in skillc("package", root, "-o", tmp_path / "dist", "--no-git").stderr
