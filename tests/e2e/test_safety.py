"""No command loses a user's work, leaves a skill out in silence, or ships what tools leave."""

import json
import os
import random
import shutil
import signal
import zipfile

import pytest
from harness import BIN, SANITIZED, build, commit, git, query, run, skill, skillc, write_tree

LONG = "# Rates\n\nQuote a price.\n" + "".join(
    f"\n## {topic}\n\n"
    + "".join(f"{topic} zone {i} has its own price by weight.\n\n" for i in range(30))
    for topic in ("Domestic", "Overseas", "Freight")
)


def state(folder):
    return {
        path.relative_to(folder).as_posix(): (path.read_bytes(), path.stat().st_mode & 0o777)
        for path in folder.rglob("*")
        if path.is_file() and ".git" not in path.parts
    }


def findings(tree, *flags):
    report = json.loads(skillc("check", tree, "--format", "json", *flags, status=None).stdout)
    return [(each["code"], each["message"]) for each in report["diagnostics"]]


def ids(artifact):
    return [each["id"] for each in query("list", artifact)["skills"]]


def stored(tree, tmp_path):
    shutil.rmtree(tmp_path / "out", ignore_errors=True)
    skillc("extract", build(tree, tmp_path / "a.skb"), tmp_path / "out")
    return set(state(tmp_path / "out"))


def test_no_output_option_changes_a_file_of_the_library(tmp_path):
    chance = random.Random(12)
    files = {
        "forms/SKILL.md": skill("forms", LONG),
        "forms/scripts/fill.py": "#!/usr/bin/env python3\n",
        "forms/scripts/__init__.py": "",
        "forms/Makefile": "all: \\\n  fill\n\tpython3 scripts/fill.py\n",
        "forms/assets/data.json": '{"version": 1, "rounds": 3}',
        "shared/table.csv": "a,b\n",
        "skillc.yaml": "profile: default\n",
        f"forms/assets/{chance.random()}.bin": chance.randbytes(9000),
    }
    library = write_tree(tmp_path / "library", files)
    (tmp_path / "alias").symlink_to(library)
    artifact = build(library, tmp_path / "a.skb")
    tools = write_tree(tmp_path, {"tools.json": '{"tools": [{"name": "a", "description": "A."}]}'})
    commands = [
        ("build", library, "-o"),
        ("build", library / "forms", "-o", tmp_path / "b.skb", "-MF"),
        ("check", library, "--write-baseline"),
        ("revise", library / "forms", "--run", "false", "--model", "true", "--record"),
        ("split", library / "forms", "-o"),
        ("package", library, "-o"),
        ("import", "mcp-tools", tools / "tools.json", "-o"),
        ("site", artifact),
        ("extract", artifact),
    ]
    before = state(library)
    for command in commands:
        for name in files:
            spelling = chance.choice(
                [library, tmp_path / "alias", library / "forms" / "..", "library"]
            )
            result = skillc(*command, f"{spelling}/{name}", cwd=tmp_path, status=None)
            assert result.returncode in (1, 2, 3), (command, name)
            assert name.split("/")[-1] in result.stderr, (command, result.stderr)
            assert state(library) == before, (command, name)


def test_an_output_of_the_same_kind_is_replaced_inside_the_library(tmp_path):
    library = write_tree(tmp_path, {"SKILL.md": skill("forms", "[gone](gone.md)\n")})
    for _ in range(2):
        skillc("build", ".", "-o", "out.bin", "-MF", "out.deps", cwd=library)
        skillc("check", ".", "--write-baseline", "known.json", cwd=library)
    refused = skillc("build", ".", "-o", "known.json", cwd=library, status=2)
    assert "a file of the library and not an artifact" in refused.stderr


LEFTOVERS = [
    ".DS_Store",
    "references/._notes.md",
    "SKILL.md~",
    ".SKILL.md.swp",
    "SKILL.md.tmp-0012ab",
    "scripts/__pycache__/fill.cpython-311.pyc",
    "scripts/.pytest_cache/README.md",
    "scripts/.ruff_cache/0.1/1",
    "scripts/any-name/pyvenv.cfg",
    ".venv/lib/tool/SKILL.md",
    "env/lib/site-packages/tool/SKILL.md",
    ".cache/lint/1",
    "SKILL.md.swp",
    "scripts/any-name/lib/vendored/SKILL.md",
    "target/CACHEDIR.TAG",
    "target/debug/fill",
    "../__MACOSX/forms/SKILL.md",
]


@pytest.mark.parametrize("committed", [False, True])
def test_leftovers_are_neither_stored_nor_reported(tmp_path, committed):
    own = {"forms/SKILL.md": skill("forms"), "venv/SKILL.md": skill("venv")}
    library = write_tree(tmp_path / "library", own | {f"forms/{name}": "x" for name in LEFTOVERS})
    (library / "forms/scripts/any-name/python").symlink_to("/usr/bin/python3")
    if committed:
        commit(library)
        assert findings(library, "--rev", "HEAD") == []
    assert findings(library) == []
    assert stored(library, tmp_path) == set(own)
    skillc("package", library, "-o", tmp_path / "dist")
    assert zipfile.ZipFile(tmp_path / "dist/forms.skill").read("forms/SKILL.md")
    assert not any(
        "cache" in name for name in zipfile.ZipFile(tmp_path / "dist/forms.skill").namelist()
    )


def test_a_leftover_that_is_linked_to_is_kept(tmp_path):
    body = "Compare [the old one](assets/form.bak) with `assets/.idea/a.xml`. Delete `.coverage`.\n"
    kept = {"a/SKILL.md": skill("a", body), "a/assets/form.bak": "x", "a/assets/.idea/a.xml": "x"}
    library = write_tree(tmp_path / "library", kept | {"a/.coverage": "x", "a/assets/.idea/b": "x"})
    assert stored(library, tmp_path) == set(kept)


def test_an_ignored_skill_is_named_until_it_is_tracked_or_excluded(tmp_path):
    library = write_tree(
        tmp_path / "library", {".gitignore": "coverage/\n", "a/SKILL.md": skill("a")}
    )
    commit(library)
    write_tree(library, {"coverage/lines/SKILL.md": skill("lines"), "a/coverage/index.html": ""})
    message = "git ignores this, so the skill 'coverage/lines' is left out"
    assert findings(library) == [("skill-not-read", message)]
    write_tree(library, {"skillc.yaml": "exclude: [lines]\n"})
    assert findings(library) == []
    (library / "skillc.yaml").unlink()
    git(library, "add", "-f", "coverage")
    assert findings(library) == []
    assert ids(build(library, tmp_path / "a.skb")) == ["a", "coverage/lines"]


@pytest.mark.parametrize(
    "value,codes",
    [
        ("GPU node Blackwell, Hopper and Ampere for benchmarking", []),
        ("Python 3.10 or later and a GPU", []),
        ("a running database", []),
        ("python>=3.10", []),
        ("CUDA, Docker", []),
        ("the rollback skill and network access", ["unknown-dependency"]),
        ("rolback", ["unknown-target"]),
        ("rollback rolback", ["unknown-target"]),
        ("no-such no-other", ["unknown-target"] * 2),
    ],
)
def test_a_sentence_is_no_declaration_but_a_slip_is_an_error(tmp_path, value, codes):
    extra = f'metadata:\n  requires: "{value}"\n'
    files = {
        "deploy/SKILL.md": skill("deploy", extra=extra),
        "rollback/SKILL.md": skill("rollback"),
    }
    assert [code for code, _ in findings(write_tree(tmp_path, files))] == codes


def test_skip_invalid_leaves_out_the_skill_with_an_unreadable_folder(tmp_path):
    files = {f"{name}/SKILL.md": skill(name) for name in "abc"} | {"c/assets/x": ""}
    library = write_tree(tmp_path / "library", files)
    as_user = (
        ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    )
    command = [*as_user, BIN / "skillc", "build", library, "-o", tmp_path / "a.skb"]
    for folder in ("b", "c/assets"):
        (library / folder).chmod(0)
    try:
        run(*command, status=3)
        assert run(*command, "--skip-invalid").stderr.count("cannot list this folder") == 2
    finally:
        for folder in ("b", "c/assets"):
            (library / folder).chmod(0o755)
    assert ids(tmp_path / "a.skb") == ["a"]


def test_a_root_above_the_folder_is_pointed_out(tmp_path):
    write_tree(tmp_path, {"skills/a/SKILL.md": skill("a")})
    command = ("build", tmp_path / "skills", "-o", tmp_path / "a.skb")
    assert skillc(*command).stderr == ""
    write_tree(tmp_path, {"skillc.yaml": ""})
    assert "ids begin with 'skills'" in skillc(*command).stderr
    assert skillc(*command, "--root", tmp_path / "skills").stderr == ""
    assert ids(tmp_path / "a.skb") == ["a"]


def test_a_long_chain_of_symlinks_names_the_limit(tmp_path):
    write_tree(tmp_path, {"a/SKILL.md": skill("a"), "a/hop-0": "data"})
    for i in range(41):
        (tmp_path / f"a/hop-{i + 1}").symlink_to(f"hop-{i}")
    message = "this symlink is not followed: 'hop-40' passes the limit of 40 symlinks in a row"
    assert findings(tmp_path) == [("symlink-loop", message)]


def test_a_split_copy_keeps_modes_and_ignored_files_but_no_leftovers(tmp_path):
    files = {"SKILL.md": skill("rates", LONG), "assets/prices.csv": "1,2\n", ".env": "KEY=1\n"}
    source = write_tree(tmp_path / "repo/rates", files | {".DS_Store": ""})
    commit(write_tree(tmp_path / "repo", {".gitignore": "*.csv\n.env\n"}))
    (source / ".env").chmod(0o600)
    (source / "SKILL.md").chmod(0o664)
    skillc("split", source, "-o", tmp_path / "rates")
    copy = state(tmp_path / "rates")
    assert copy["assets/prices.csv"] == (b"1,2\n", 0o644)
    assert copy[".env"] == (b"KEY=1\n", 0o600)
    assert copy["SKILL.md"][1] == 0o664
    assert ".DS_Store" not in copy


def test_split_does_not_rewrite_text_whose_encoding_is_a_guess(tmp_path):
    write_tree(tmp_path, {"rates/SKILL.md": skill("rates", LONG + "Ağırlık.\n").encode("cp1254")})
    before = state(tmp_path)
    for flags in (["--in-place"], ["-o", tmp_path / "new"]):
        assert "not UTF-8" in skillc("split", tmp_path / "rates", *flags, status=3).stderr
        assert state(tmp_path) == before


def killed_runs(command, prepare):
    """Yields after killing the command at each of its calls that change the disk, in turn."""
    for calls in ("write", "?mkdir,?mkdirat", "linkat", "?rename,?renameat,?renameat2"):
        for count in range(1, 100):
            prepare()
            injection = f"inject={calls}:signal=KILL:when={count}"
            result = run("strace", "-o", os.devnull, "-e", injection, *command, status=None)
            if result.returncode == 0:
                break
            assert result.returncode in (-signal.SIGKILL, 128 + signal.SIGKILL), result.stderr
            yield


@pytest.mark.skipif(SANITIZED, reason="LeakSanitizer does not run under strace")
@pytest.mark.parametrize("in_place", [False, True])
def test_a_killed_split_leaves_the_old_skill_or_the_new(tmp_path, in_place):
    library = tmp_path / "library"
    flags = ["--in-place"] if in_place else ["-o", library / "new" / "rates"]
    command = [BIN / "skillc", "split", library / "rates", *flags]

    def prepare():
        shutil.rmtree(library, ignore_errors=True)
        write_tree(library, {"rates/SKILL.md": skill("rates", LONG)})

    prepare()
    old = state(library)
    run(*command)
    new = state(library)
    kills = 0
    for _ in killed_runs(command, prepare):
        kills += 1
        shipped = {name: state(library)[name] for name in stored(library, tmp_path)}
        if in_place and shipped["rates/SKILL.md"] == old["rates/SKILL.md"]:
            # Several files cannot get their names at once: whole references may come first.
            assert shipped.items() <= (new | old).items()
        else:
            assert shipped in (old, new)
    assert kills > 5
