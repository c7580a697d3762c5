"""`skillc fix` and its patches, judged by real git and patch."""

import re
import shutil
import subprocess

import pytest
from harness import BIN, commit, git, run, skill, skillc, write_tree

FAULTY = skill("a", "Café. Read [it](references/Guide.md).", description="Sorts mail: fast.")
MENDED = skill("a", "Café. Read [it](references/guide.md).", description='"Sorts mail: fast."')
GUIDE = {"a/references/guide.md": "# Guide\n"}


def snapshot(tree):
    files = [p for p in tree.rglob("*") if p.is_file() and ".git" not in p.parts]
    return {str(p.relative_to(tree)): (p.read_bytes(), p.stat().st_mode & 0o100) for p in files}


def mixed(text):
    return text.replace("\n", "\r\n", 2).replace("---\n", "---\r") + "\0\n"


@pytest.mark.parametrize(
    ("saved", "encoding", "becomes"),
    [
        (str, "utf-8", "utf-8"),
        (lambda text: text.replace("\n", "\r\n"), "utf-8-sig", "utf-8-sig"),
        (lambda text: mixed(text).replace("Café", "\0"), "utf-8", "utf-8"),
        (lambda text: text.replace("\n", "\r\n"), "utf-16", "utf-8"),
        (str, "utf-32", "utf-8"),
    ],
)
def test_no_other_byte_changes(tmp_path, saved, encoding, becomes):
    write_tree(tmp_path, {"a/SKILL.md": saved(FAULTY).encode(encoding), **GUIDE})
    (tmp_path / "a/SKILL.md").chmod(0o640)
    skillc("fix", tmp_path)
    assert (tmp_path / "a/SKILL.md").read_bytes() == saved(MENDED).encode(becomes)
    assert (tmp_path / "a/SKILL.md").stat().st_mode & 0o777 == 0o640
    assert skillc("fix", tmp_path).stdout == skillc("fix", tmp_path, "--diff").stdout == ""


def test_each_line_of_a_value_keeps_its_ending(tmp_path):
    text = "---\nname: a\ndescription: {}One: two\r\n  three\n  four{}\r\n---\n"
    write_tree(tmp_path, {"a/SKILL.md": text.format("", "")})
    skillc("fix", tmp_path)
    assert (tmp_path / "a/SKILL.md").read_bytes().decode() == text.format('"', '"')


@pytest.mark.parametrize("tool", [["git", "apply"], ["patch", "-p1", "--binary"]])
def test_the_patch_does_what_fix_does(tmp_path, tool):
    long = "# Long\n\n" + "".join(f"## Part {i}\n\n" + f"Line {i}.\n" * 30 for i in range(5))
    files = {
        "a/SKILL.md": FAULTY.replace("\n", "\r\n"),
        **GUIDE,
        'my "b"/skill.md': skill("b", "Run `./scripts/go.sh`. See [it](references/long.md).\n"),
        'my "b"/scripts/go.sh': "#!/bin/sh\n",
        'my "b"/references/long.md': long.replace("\n", "\r\n"),
        "c/SKILL.md": skill("c", "Naïve.\n").encode("cp1252"),
    }
    patched = tmp_path / "patched"
    write_tree(patched / "lib", files)
    (patched / 'lib/my "b"/scripts/go.sh').chmod(0o644)
    commit(patched)
    fixed = shutil.copytree(patched, tmp_path / "fixed")
    flags = ["--severity", "missing-toc=warning", "--encoding", "CP1252"]
    patch = skillc("fix", patched / "lib", "--diff", *flags, text=False).stdout
    assert git(patched, "status", "--porcelain") == ""
    assert (
        skillc("fix", patched / "lib", "--diff", "--rev=HEAD", *flags, text=False).stdout == patch
    )

    run(*tool, input=patch, text=False, cwd=patched)
    skillc("fix", fixed / "lib", *flags)
    after = snapshot(fixed)
    assert snapshot(patched) == after
    assert after['lib/my "b"/scripts/go.sh'][1] and 'lib/my "b"/SKILL.md' in after
    contents = after['lib/my "b"/references/long.md'][0]
    assert b"(#part-4)\r\n" in contents and contents.count(b"\n") == contents.count(b"\r\n")


def test_symlinks_stay_and_nothing_outside_the_root_changes(tmp_path):
    outside = write_tree(tmp_path / "outside", {"b/SKILL.md": FAULTY, "x.md": b"caf\xe9"})
    tree = write_tree(tmp_path / "lib", {"a/SKILL.md": skill("a"), "shared.md": b"caf\xe9"})
    (tree / "b").symlink_to(outside / "b")
    (tree / "a/x.md").symlink_to("../../outside/x.md")
    (tree / "a/y.md").symlink_to("../shared.md")
    before = snapshot(outside)
    skillc("fix", tree, "--encoding", "CP1252")
    assert snapshot(outside) == before
    assert (tree / "a/y.md").is_symlink() and (tree / "shared.md").read_text() == "café"


def test_only_what_is_reported_and_sure_is_repaired(tmp_path):
    files = {
        "skillc.yaml": "",
        "a/SKILL.md": skill("a", "<!-- skillc: allow yaml-needs-quoting -->\n", "Is: allowed."),
        "a/gbk.md": "中文说明\n".encode("gbk"),
        "a/inner/SKILL.md": skill("inner", description='"Never closed.'),
        "b/SKILL.md": skill("b", description="Out of: scope."),
    }
    before = snapshot(write_tree(tmp_path, files))
    assert "repaired 0 findings" in skillc("fix", tmp_path / "a").stderr
    assert snapshot(tmp_path) == before
    skillc("fix", tmp_path, "--rev", "HEAD", status=2)


def test_a_failed_write_leaves_the_file_whole(tmp_path):
    from resource import RLIMIT_FSIZE, setrlimit

    before = snapshot(write_tree(tmp_path, {"a/SKILL.md": FAULTY, **GUIDE}))
    result = skillc("fix", tmp_path, status=3, preexec_fn=lambda: setrlimit(RLIMIT_FSIZE, (9, 9)))
    assert "cannot repair" in result.stderr and snapshot(tmp_path) == before


def test_a_named_encoding_keeps_what_is_utf8_and_refuses_what_it_cannot_be(tmp_path):
    files = {"a/SKILL.md": skill("a", "Déjà ").encode() + b"caf\xe9 \xe0\n"}
    before = snapshot(write_tree(tmp_path, files))
    assert "a/SKILL.md is not in GBK" in skillc("fix", tmp_path, "--encoding=GBK", status=1).stderr
    assert "iconv -l" in skillc("fix", tmp_path, "--encoding=nonesuch", status=2).stderr
    assert snapshot(tmp_path) == before
    skillc("fix", tmp_path, "--encoding=latin1")
    assert (tmp_path / "a/SKILL.md").read_text() == skill("a", "Déjà café à\n")


@pytest.mark.parametrize(
    ("written", "real", "is_sure"),
    [
        ("api.md", "references/api.md", True),
        ("docs/aws/api.md", "references/aws/api.md", True),
        ("skills/a/references/api.md", "references/api.md", True),
        ("references/caf\u00e9.md", "references/cafe\u0301.md", True),
        ("references/aws/api.md", "references/gcp/api.md", False),
        ("references/api.md", "tests/fixtures/api.md", False),
        ("../b/references/api.md", "references/api.md", False),
        ("../references/api.md", "references/api.md", False),
    ],
)
def test_a_link_is_never_pointed_at_a_stranger(tmp_path, written, real, is_sure):
    files = {"a/SKILL.md": skill("a", f"Read [it]({written}).\n"), "b/SKILL.md": skill("b")}
    skillc("fix", write_tree(tmp_path, {**files, f"a/{real}": "# API\n"}))
    assert f"[it]({real if is_sure else written})" in (tmp_path / "a/SKILL.md").read_text()


@pytest.mark.parametrize("repaired", [1, 5, 20])
def test_a_kill_leaves_each_file_old_or_new(tmp_path, repaired):
    old = {f"s{i}/SKILL.md": skill(f"s{i}", description=f"Sorts {i}: fast.") for i in range(60)}
    new = {path: re.sub("(Sorts.*)", r'"\1"', text) for path, text in old.items()}
    first_new = sorted(old)[repaired]
    with subprocess.Popen([BIN / "skillc", "fix", write_tree(tmp_path, old)]) as process:
        while (tmp_path / first_new).read_text() != new[first_new] and process.poll() is None:
            pass
        process.kill()
    assert all((tmp_path / path).read_text() in (old[path], new[path]) for path in old)
    skillc("fix", tmp_path)
    assert {path: (tmp_path / path).read_text() for path in old} == new


HEAD = "---\nname: a\ndescription: Sorts mail.\n"
WHOLE = HEAD + "---\nSort it.\n"


@pytest.mark.parametrize(
    ("faulty", "mended"),
    [
        ("\ufeff" + WHOLE.replace("---", "--- "), "\ufeff" + WHOLE),
        ("\n\n" + WHOLE, WHOLE),
        ("<!-- Ours -->\n" + WHOLE, HEAD + "---\n<!-- Ours -->\nSort it.\n"),
        (WHOLE.replace("---\n", "---", 1), WHOLE),
        (HEAD + "---\n\n" + WHOLE, WHOLE),
        (WHOLE.replace("name: a\n", ""), WHOLE),
        (WHOLE.replace("name: a\n", "name: a\nname: a\n"), WHOLE),
        (HEAD + "metadata:\n\tby: Ada\n---\nGo.\n", HEAD + "metadata:\n  by: Ada\n---\nGo.\n"),
        (HEAD + "user_invocable: 'no'\n---\nGo.\n", HEAD + "user-invocable: false\n---\nGo.\n"),
        (HEAD + "argument-hint: [a, b]\n---\nGo.\n", HEAD + 'argument-hint: "[a, b]"\n---\nGo.\n'),
        (WHOLE + "Donâ€™t stop ðŸš€\n", WHOLE + "Don’t stop 🚀\n"),
        (WHOLE + "$ARGUMENTS costs $1.50.\n", WHOLE + "$ARGUMENTS costs \\$1.50.\n"),
    ],
)
def test_a_finding_with_one_right_answer_gets_it(tmp_path, faulty, mended):
    skillc("fix", write_tree(tmp_path, {"a/SKILL.md": faulty.replace("\n", "\r\n")}))
    assert (tmp_path / "a/SKILL.md").read_bytes().decode() == mended.replace("\n", "\r\n")


def test_a_mended_script_runs(tmp_path):
    script = "\ufeff#!/bin/sh\r\necho sorted\r\n"
    write_tree(tmp_path, {"a/SKILL.md": skill("a", "Run `./go.sh`.\n"), "a/go.sh": script})
    skillc("fix", tmp_path)
    assert run(tmp_path / "a/go.sh").stdout == "sorted\n"
