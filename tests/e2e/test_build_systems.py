"""skillc as a step of real make and ninja, and how it replaces its output."""

import os
import resource
import shutil
import signal
import subprocess
import time

import pytest
from harness import BIN, build, commit, git, query, run, skill, skillc, write_tree
from projects import LIBRARY, Project, documented, follow_every_change
from test_search import write_model

MAKEFILE = """\
.PHONY: all alpha
all: {output}
alpha:
\tfalse
{output}:
\t@echo COMPILING
\t{bin}/skillc build {source} -o $@ -MF $@.d {flags}
-include {output}.d
"""

NINJA_FILE = """\
builddir = {state}
rule skillc
  command = {bin}/skillc build {source} -o $out -MF $out.d --keep-mtime {flags}
  description = COMPILING
  depfile = $out.d
  restat = 1
rule copy
  command = cp $in $out
  description = COPYING
build {output}: skillc
build {state}/copy: copy {output}
"""

either_tool = pytest.mark.parametrize("tool", ["make", "ninja"])


def project(folder, tool, source="skills", output="out.skb", flags=""):
    name, text = ("Makefile", MAKEFILE) if tool == "make" else ("build.ninja", NINJA_FILE)
    state = "a" if output.startswith("a/") else f"{folder}.state"
    text = text.format(bin=BIN, source=source, output=output, flags=flags, state=state)
    write_tree(folder, {name: text})
    (folder / output).parent.mkdir(parents=True, exist_ok=True)
    write_tree(folder / source, LIBRARY)
    return Project([tool, "-C", folder], folder / source, folder / output)


@either_tool
@pytest.mark.parametrize(
    ("source", "output"),
    [("skills", "out.skb"), ("skills", "skills/out.skb"), (".", "out.skb"), (".", "a/b/out.skb")],
)
def test_every_change_rebuilds_once(tmp_path, tool, source, output):
    follow_every_change(project(tmp_path, tool, source, output))


def test_ninja_may_keep_the_dependencies_in_its_own_log(tmp_path):
    built = project(tmp_path, "ninja")
    rules = tmp_path / "build.ninja"
    rules.write_text(rules.read_text().replace("restat = 1", "restat = 1\n  deps = gcc"))
    follow_every_change(built)


def test_ninja_goes_no_further_when_the_artifact_is_unchanged(tmp_path):
    built = project(tmp_path, "ninja", output="skills/out.skb")
    assert "COPYING" in built.rebuilds_once()
    built.touch("alpha/SKILL.md")
    assert "COPYING" not in built.rebuilds_once()
    built.write({"alpha/SKILL.md": skill("alpha", "Another text.\n")})
    assert "COPYING" in built.rebuilds_once()


@either_tool
@pytest.mark.parametrize(("source", "output"), [("skills", "out.skb"), (".", "out.skb")])
def test_any_name_rebuilds_once(tmp_path, tool, source, output):
    built = project(tmp_path, tool, source, output)
    names = ["a=b", "a;touch run", "50%", "a|b", "a\\b", "a\nb", "a\tb", "end:", "it's &"]
    names += ["x'out.skb", '"<*?>^`', "[a]", "o'folder/file"]
    built.write({f"alpha/assets/{name}": "" for name in [*names, "a"]})
    built.write({"o'clock/gamma/SKILL.md": skill("gamma")})
    built.rebuilds_once()
    for name in names:
        built.touch(f"alpha/assets/{name}")
        assert built.builds(), name
    assert not built.builds()
    for name in "end:", "o'folder/file":
        built.remove(f"alpha/assets/{name}")
        built.rebuilds_once()
    assert built.skills() == ["alpha", "beta", "o'clock/gamma"]
    assert not (tmp_path / "run").exists()


def test_a_cache_of_another_tool_is_not_watched(tmp_path):
    built = project(tmp_path, "make")
    built.write({"alpha/__pycache__/a.pyc": ""})
    built.rebuilds_once()
    built.write({"alpha/__pycache__/b.pyc": ""})
    assert not built.builds()


def test_an_output_that_ninja_cannot_name_is_warned_of(tmp_path):
    write_tree(tmp_path, LIBRARY)
    for output, is_odd in ("it's.skb", True), ("a b#$.skb", False):
        result = skillc("build", ".", "-o", output, "-MF", "out.d", cwd=tmp_path)
        assert ("ninja cannot read" in result.stderr) == is_odd


@either_tool
def test_a_skill_that_was_left_out_is_watched(tmp_path, tool):
    built = project(tmp_path, tool, flags="--skip-invalid")
    built.write({"broken/SKILL.md": "---\nname: [\n---\n"})
    built.rebuilds_once()
    built.write({"broken/SKILL.md": skill("broken")})
    built.rebuilds_once()
    assert "broken" in built.skills()


@either_tool
def test_the_model_and_the_baseline_are_watched(tmp_path, tool):
    built = project(tmp_path, tool, flags="--embed-model model")
    model = write_model(tmp_path / "model", ["alpha", "beta"])
    built.write({"skillc.yaml": "baseline: known.json\n"})
    skillc("check", built.tree, "--write-baseline", built.tree / "known.json")
    built.rebuilds_once()
    for path in [*model.iterdir(), built.tree / "known.json"]:
        path.touch()
        built.rebuilds_once()


@either_tool
def test_a_failed_build_is_tried_again(tmp_path, tool):
    built = project(tmp_path, tool)
    built.rebuilds_once()
    before = built.artifact.read_bytes()
    built.write({"broken/SKILL.md": "---\nname: [\n---\n"})
    for _ in range(2):
        assert run(*built.command, status=None).returncode != 0
    assert built.artifact.read_bytes() == before


@either_tool
def test_what_decides_which_files_are_ignored_is_watched(tmp_path, tool):
    built = project(tmp_path, tool)
    write_tree(tmp_path, {".gitignore": "out.*\nbeta\n"})
    commit(tmp_path)
    built.rebuilds_once()
    assert built.skills() == ["alpha"]
    built.write({"../.gitignore": "out.*\n"})
    built.rebuilds_once()
    assert built.skills() == ["alpha", "beta"]
    built.write({"../.git/info/exclude": "beta\n"})
    built.rebuilds_once()
    assert built.skills() == ["alpha"]
    git(tmp_path, "add", "-f", "skills/beta")
    commit(tmp_path)
    built.rebuilds_once()
    assert built.skills() == ["alpha", "beta"]


@either_tool
@pytest.mark.parametrize("revision", ["HEAD", "main", "main^{commit}"])
def test_a_revision_is_followed_when_it_moves(tmp_path, tool, revision):
    built = project(tmp_path, tool, flags=f"--rev '{revision}'")
    commit(built.tree)
    built.rebuilds_once()
    for number in range(3):
        built.write({f"new{number}/SKILL.md": skill(f"new{number}")})
        git(built.tree, "status")
        assert not built.builds()
        git(built.tree, "add", "-A")
        git(built.tree, "commit", "-qm", "more")
        built.rebuilds_once()
        assert query("info", built.artifact)["commit"] == git(built.tree, "rev-parse", "HEAD")
        if number == 0:
            git(built.tree, "pack-refs", "--all")
            built.rebuilds_once()
    git(built.tree, "checkout", "-q", "--detach", "HEAD~1")
    assert built.builds() == (revision == "HEAD")


def test_the_depfile_lists_inputs_only(tmp_path):
    tree = write_tree(tmp_path, {"a b/SKILL.md": skill("a"), "skillc.yaml": "", "unread.txt": ""})
    for _ in range(2):
        skillc("build", ".", "-o", "a b/$#.skb", "-MF", "a b/out.d", cwd=tree)
        assert (tree / "a b/out.d").read_text() == (
            "a\\ b/$$\\#.skb: \\\n  . \\\n  a\\ b/. \\\n  a\\ b/SKILL.md \\\n  skillc.yaml\n\n"
            ".:\na\\ b/.:\na\\ b/SKILL.md:\nskillc.yaml:\n"
        )
        assert query("info", tree / "a b/$#.skb")["files"] == 1


@pytest.mark.parametrize(("tool", "name"), [("make", "Makefile"), ("ninja", "build.ninja")])
def test_the_documented_rules_work(tmp_path, monkeypatch, tool, name):
    monkeypatch.setenv("PATH", f"{BIN}:{os.environ['PATH']}")
    write_tree(tmp_path, {name: documented("build-systems.md", tool, "skillc build")})
    built = Project([tool, "-C", tmp_path], tmp_path / "skills", tmp_path / "skills.skb")
    for added in LIBRARY:
        built.write({added: LIBRARY[added]})
        assert "skillc build" in built.run()
        assert "skillc build" not in built.run()
    assert built.skills() == ["alpha", "beta"]


def test_success_is_quiet(tmp_path):
    tree = write_tree(tmp_path / "tree", {"alpha/SKILL.md": skill("alpha")})
    result = skillc("build", tree, "-o", tmp_path / "out.skb", "-MF", tmp_path / "out.d")
    assert (result.stdout, result.stderr) == ("", "")


def test_only_keep_mtime_leaves_the_same_bytes_alone(tmp_path):
    tree, out = write_tree(tmp_path / "tree", LIBRARY), tmp_path / "out.skb"
    expected = build(tree, out).read_bytes()
    os.utime(out, (1, 1))
    assert build(tree, out, "--keep-mtime").stat().st_mtime == 1
    assert build(tree, out).stat().st_mtime > 1
    for damaged in expected[:-1], expected + b"\0", expected[:5000] + b"!" + expected[5001:]:
        out.write_bytes(damaged)
        assert build(tree, out, "--keep-mtime").read_bytes() == expected


@pytest.mark.parametrize(
    ("flags", "status", "cause"),
    [
        ("-o alpha/SKILL.md", 2, "looks like a source file"),
        ("-o out.skb -MF skillc.yaml", 2, "looks like a source file"),
        ("-o out.skb -MF ./out.skb", 2, "the same file"),
        ("-o out.skb --no-git --release", 2, "cannot read a revision"),
        ("-o out.skb -MF absent/out.d", 3, "cannot write absent/out.d"),
        ("-o absent/out.skb", 3, "cannot write absent/out.skb"),
        ("-o alpha", 3, "cannot write alpha"),
    ],
)
def test_an_unfit_output_is_refused(tmp_path, flags, status, cause):
    before = sorted(write_tree(tmp_path, LIBRARY).rglob("*"))
    assert cause in skillc("build", ".", *flags.split(), cwd=tmp_path, status=status).stderr
    assert sorted(tmp_path.rglob("*")) == before


def test_a_write_that_fails_leaves_the_old_artifact_and_nothing_else(tmp_path):
    tree, folder = write_tree(tmp_path / "tree", LIBRARY), write_tree(tmp_path / "o", {"a": "old"})

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

    refusal = skillc("build", tree, "-o", folder / "a", preexec_fn=limit, status=3)
    assert "cannot write" in refusal.stderr
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [("a", "old")]


def is_writing_in(process, folder):
    try:
        links = [os.readlink(entry) for entry in os.scandir(f"/proc/{process.pid}/fd")]
    except OSError:
        return False
    return any(link.startswith(f"{folder}/") for link in links)


@pytest.mark.skipif(not hasattr(os, "O_TMPFILE"), reason="needs files without a name")
def test_a_build_that_is_killed_while_it_writes_leaves_nothing_behind(tmp_path):
    tree = write_tree(tmp_path / "tree", LIBRARY | {"alpha/assets/noise": os.urandom(16 << 20)})
    for _ in range(20):  # the write may be over before it is noticed
        shutil.rmtree(tmp_path / "o", ignore_errors=True)
        folder = write_tree(tmp_path / "o", {"a": "old"})
        process = subprocess.Popen([BIN / "skillc", "build", tree, "-o", folder / "a"])
        while process.poll() is None and not is_writing_in(process, folder):
            time.sleep(0.001)
        process.kill()
        if process.wait() == -signal.SIGKILL and (folder / "a").stat().st_size == len("old"):
            assert os.listdir(folder) == ["a"]
            return
    pytest.fail("no build was caught writing")
