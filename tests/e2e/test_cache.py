"""A cache makes a build quicker, and never different."""

import os
import random
import shutil
import subprocess

import pytest
from harness import BIN, POSTGRES, run, skill, skillc, skillq, write_tree

OPTIONS = [[], ["--profile", "spec"], ["--severity", "orphan-file=off"], ["-j", "1"]]


@pytest.fixture
def library(tmp_path):
    return shutil.copytree(POSTGRES, tmp_path / "library")


def entries(cache):
    return {path for path in (cache / "skillc-cache").iterdir() if len(path.name) == 32}


def outcome(library, *flags):
    """All that a build and a check give."""
    artifact = library.parent / "a.skb"
    built = skillc("build", library, "-o", artifact, "--skip-invalid", *flags)
    findings = built.stderr.rpartition(str(artifact))[0]  # without the summary, which has a time
    checked = skillc("check", library, "--format", "json", *flags, status=None)
    return artifact.read_bytes(), findings, checked.stdout


def change(library, chance):
    path = chance.choice(sorted(library.rglob("*.md")))
    text, before = path.read_bytes(), path.stat()
    kind = chance.randrange(10)
    if kind == 0:
        path.write_bytes(
            text + b"\n## Added\n\nNever [guess](gone.md).\n<!-- atom: kind=nonsense -->\n"
        )
    elif kind == 1:  # the same size and the same time
        path.write_bytes(text.replace(b"e", b"a", chance.randrange(20, 60)))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    elif kind == 2:
        path.rename(path.with_name(f"renamed-{chance.randrange(99)}.md"))
    elif kind == 3:
        path.parent.rename(path.parent.with_name(f"moved-{chance.randrange(10**6)}"))
    elif kind == 4:
        path.unlink()
    elif kind == 5:
        path.write_bytes(text.replace(b"\n", b"\r\n"))
    elif kind == 6:
        path.chmod(before.st_mode ^ 0o111)
    elif kind == 7:
        other = chance.choice(sorted(library.rglob("SKILL.md"))).parent.name.encode()
        path.write_bytes(text + b"\nYou must use the `%s` skill first.\n" % other)
    elif kind == 8:
        path.write_bytes(text.replace(b"name: ", b"name: new-", 1).replace(b"\n## ", b"\n## A "))
    else:
        shutil.copytree(path.parent, library / f"copy-{chance.randrange(10**6)}")


def test_any_sequence_of_changes_gives_what_a_clean_build_gives(library, tmp_path):
    chance = random.Random(18)
    for step in range(16):
        flags = chance.choice(OPTIONS)
        assert outcome(library, *flags, "--cache", tmp_path / "c") == outcome(library, *flags), step
        change(library, chance)
        change(library, chance)


USER = skill(
    "user",
    "You must use the `file-maker` skill first. See [its steps](../maker/SKILL.md#steps),\n"
    "[notes](references/notes.md) and [ours](../shared.md#terms).\n\n"
    "```sh\n../maker/run.sh --all\n./own.sh --all\n```\n",
)
NEIGHBOURS = {
    "user/SKILL.md": USER,
    "user/references/notes.md": "# Notes\n",
    "user/references/spare.md": "# Spare\n",
    "user/own.sh": "#!/bin/sh\n",
    "maker/SKILL.md": skill("file-maker", "## Steps\n\nRun `run.sh`.\n"),
    "maker/run.sh": "#!/bin/sh\n",
    "shared.md": "# Terms\n",
}


def add_to_maker(tree, text):
    write_tree(tree, {"maker/SKILL.md": NEIGHBOURS["maker/SKILL.md"] + text})


CHANGES_NEXT_DOOR = {
    "name": lambda tree: write_tree(tree, {"maker/SKILL.md": skill("other", "## Steps\n\nx\n")}),
    "heading": lambda tree: write_tree(tree, {"maker/SKILL.md": skill("file-maker", "## Go\n")}),
    "borrowed": lambda tree: add_to_maker(tree, "Read [this](../user/references/spare.md).\n"),
    "adopted": lambda tree: write_tree(tree, {"shared.md": "# Words\n"}),
    "rival": lambda tree: write_tree(tree, {"user/near/SKILL.md": skill("file-maker")}),
    "mode": lambda tree: (tree / "maker/run.sh").chmod(0o644),
    "gone": lambda tree: shutil.rmtree(tree / "maker"),
    "settings": lambda tree: write_tree(tree, {"skillc.yaml": "profile: spec\n"}),
}


@pytest.mark.parametrize("name", CHANGES_NEXT_DOOR)
def test_a_skill_that_stays_the_same_still_feels_a_change_elsewhere(tmp_path, name):
    def told(*flags):
        report = skillc("check", tree, "--format", "json", *flags, status=None).stdout
        skillc("build", tree, "-o", tmp_path / "a.skb", "--skip-invalid", *flags, status=None)
        return report, (tmp_path / "a.skb").read_bytes()

    tree = write_tree(tmp_path / "library", NEIGHBOURS)
    (tree / "maker/run.sh").chmod(0o755)
    before = told("--cache", tmp_path / "c")
    CHANGES_NEXT_DOOR[name](tree)
    after = told("--cache", tmp_path / "c")
    assert after == told()
    assert after != before


def test_an_edit_makes_and_unmakes_a_copy(tmp_path):
    def codes(text):
        write_tree(tree, {"b/SKILL.md": skill("b", text)})
        return skillc("check", tree, "--cache", tmp_path / "c").stdout

    body, other = (" ".join(f"{word}{n}" for n in range(80)) for word in ("step", "note"))
    tree = write_tree(tmp_path / "library", {"a/SKILL.md": skill("a", body)})
    found = ["near-duplicate-skill" in codes(text) for text in (other, body, other)]
    assert found == [False, True, False]


def test_an_edit_adds_one_entry_even_to_a_cache_inside_the_library(library):
    write_tree(library, {"skillc.yaml": "cache: .cache\n"})
    skillc("check", library, status=None)
    before = entries(library / ".cache")
    path = min(library.rglob("SKILL.md"))
    path.write_text(path.read_text() + "\nOne more sentence.\n")
    skillc("check", library, status=None)
    assert len(entries(library / ".cache") - before) == 1


def test_a_new_description_leaves_the_others_text_compressed(library, tmp_path):
    def build():
        skillc("build", library, "-o", tmp_path / "a.skb", "--cache", tmp_path / "c")
        return entries(tmp_path / "c")

    before, skills = build(), sorted(library.rglob("SKILL.md"))
    skills[0].write_text(skills[0].read_text().replace("description: ", "description: Now ", 1))
    assert 0 < len(build() - before) < len(skills) / 2


def test_a_cache_stays_bounded_as_it_grows(library, tmp_path):
    skillc("check", library, "--cache", tmp_path / "c", status=None)
    limit = sum(path.stat().st_size for path in entries(tmp_path / "c")) + 20_000
    write_tree(library, {"skillc.yaml": f"limits:\n  cache-size: {limit}\n"})
    for path in sorted(library.rglob("SKILL.md"))[:12]:
        path.write_text(path.read_text() + "\nOne more sentence.\n")
        skillc("check", library, "--cache", tmp_path / "c", status=None)
        assert limit / 2 < sum(path.stat().st_size for path in entries(tmp_path / "c")) <= limit


def test_a_cache_serves_a_copy_of_the_library_elsewhere(library, tmp_path):
    clean = outcome(library, "--cache", tmp_path / "c")[0]
    moved = shutil.copytree(library, tmp_path / "other/place")
    cache = shutil.copytree(tmp_path / "c", tmp_path / "restored")
    before = {path: path.stat().st_ino for path in entries(cache)}
    assert outcome(moved, "--cache", cache)[0] == clean
    assert {path: path.stat().st_ino for path in entries(cache)} == before
    assert len(before) > len(list(library.rglob("SKILL.md")))


@pytest.mark.threads
def test_a_damaged_entry_is_a_miss(library, tmp_path):
    chance = random.Random(3)
    clean = outcome(library, "--cache", tmp_path / "c")
    paths = sorted(entries(tmp_path / "c"))
    for path in paths:
        data = bytearray(path.read_bytes())
        cut = data[: chance.randrange(len(data))]
        data[chance.randrange(len(data))] ^= 1
        path.write_bytes(chance.choice([data, cut, b"", chance.choice(paths).read_bytes()]))
    assert outcome(library, "--cache", tmp_path / "c") == clean


def test_an_unwritable_cache_is_a_warning(library, tmp_path):
    (tmp_path / "file").write_text("x")
    result = skillc(
        "build", library, "-o", tmp_path / "b.skb", "--skip-invalid", "--cache", tmp_path / "file/c"
    )
    assert "warning: cannot write to the cache" in result.stderr
    assert (tmp_path / "b.skb").read_bytes() == outcome(library)[0]


def test_the_configured_cache_is_bounded_and_is_no_part_of_the_library(library):
    settings = "cache: .cache\nlimits:\n  cache-size: 30 kB\n"
    write_tree(library, {"skillc.yaml": settings, ".cache/mine.txt": "kept" * 9000})
    assert outcome(library, "--no-cache") == outcome(library) == outcome(library)
    assert 0 < sum(path.stat().st_size for path in entries(library / ".cache")) <= 30_000
    assert (library / ".cache/mine.txt").exists()


@pytest.mark.threads
def test_jobs_of_make_fill_one_cache_for_the_final_build(library, tmp_path):
    parts = sorted(path.name for path in library.iterdir() if path.is_dir())
    makefile = f"""\
all.skb: {" ".join(f"{part}.part" for part in parts)}
\t{BIN}/skillc build library -o $@ --skip-invalid --cache cache
%.part:
\t{BIN}/skillc build library/$* --root library -o $@ --cache cache
"""
    run("make", "-j4", cwd=write_tree(tmp_path, {"Makefile": makefile}))
    assert (tmp_path / "all.skb").read_bytes() == outcome(library)[0]


@pytest.mark.parametrize("command", ["build", "check"])
def test_watch_runs_again_after_each_change_and_outlives_errors(tmp_path, command):
    write_tree(tmp_path, {"a/SKILL.md": skill("a")})
    output = ["-o", tmp_path / "a.skb"] if command == "build" else []
    with subprocess.Popen(
        ["timeout", "60", BIN / "skillc", command, tmp_path, "--watch", *output],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:

        def wait_for(words):
            assert any(words in line for line in process.stdout), words

        try:
            wait_for("1 skill")
            write_tree(tmp_path, {"deep/b/SKILL.md": "No frontmatter.\n"})
            wait_for("missing-frontmatter")
            write_tree(tmp_path, {"deep/b/SKILL.md": skill("b", "Mended.\n")})
            wait_for("2 skills, " if output else "0 errors and 0 warnings in 2 skills")
        finally:
            process.terminate()
    if output:
        assert "Mended." in skillq("get", tmp_path / "a.skb", "b").stdout
