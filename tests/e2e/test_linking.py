"""Libraries that take skills from real git repositories, folders and artifacts."""

import difflib
import http.server
import json
import os
import random
import re
import shutil
import subprocess
import threading
import zipfile
from functools import partial

import pytest
from harness import BIN, build, commit, git, query, run, skill, skillc, skillq, write_tree


def requiring(name, needs, body="Follow the steps.\n"):
    return skill(name, body, extra=f'metadata:\n  requires: "{needs}"\n')


UPSTREAM = {
    "LICENSE": "MIT License\n",
    "skills/pdf/SKILL.md": requiring("pdf", "fonts", "Open the form.\n\nFill each field.\n"),
    "skills/fonts/SKILL.md": skill("fonts", "See [the list](gone.md).\n"),
    "skills/xlsx/SKILL.md": skill("xlsx"),
    "skills/broken/SKILL.md": "No frontmatter.\n",
}


class Project:
    def __init__(self, folder):
        self.upstream = write_tree(folder / "upstream", UPSTREAM)
        self.first_commit = commit(self.upstream)
        self.root = write_tree(folder / "own", {"report/SKILL.md": skill("report")})
        self.store = folder / "cache"
        self.artifact = folder / "a.skb"
        self.lock = self.root / "skillc.lock"
        self.take()

    def take(self, **keys):
        acme = {"git": str(self.upstream), "subdir": "skills", "only": ["pdf"]} | keys
        self.configure(acme={key: value for key, value in acme.items() if value is not None})

    def configure(self, **sources):
        write_tree(self.root, {"skillc.yaml": json.dumps({"sources": sources}, indent=2)})

    def build(self, *flags, status=0):
        return skillc("build", self.root, "-o", self.artifact, *flags, status=status)

    def ids(self):
        self.build()
        return [each["id"] for each in query("list", self.artifact)["skills"]]

    def requirements(self):
        edges = query("edges", self.artifact)["edges"]
        return {(each["from"], each["to"]) for each in edges if each["verb"] == "requires"}

    def change(self, files):
        return commit(write_tree(self.upstream, files))


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return Project(tmp_path)


PATCH = """\
--- a/skills/pdf/SKILL.md
+++ b/skills/pdf/SKILL.md
@@ -8,3 +8,3 @@
 Open the form.

-Fill each field.
+Fill each field in ink.
"""


def test_from_lock_to_install(project, tmp_path):
    assert "there is no skillc.lock" in project.build(status=1).stderr
    write_tree(project.root, {"report/SKILL.md": requiring("report", "pdf"), "pdf.patch": PATCH})
    project.take(patches=["pdf.patch"])
    skillc("lock", project.root)
    assert json.loads(project.lock.read_text())["sources"]["acme"]["commit"] == project.first_commit
    assert project.ids() == ["@acme/fonts", "@acme/pdf", "report"]
    assert project.requirements() == {("report", "@acme/pdf"), ("@acme/pdf", "@acme/fonts")}
    assert "in ink" in skillq("get", project.artifact, "@acme/pdf").stdout

    write_tree(project.root, {"house/fonts/SKILL.md": skill("fonts")})
    assert project.ids() == ["@acme/pdf", "house/fonts", "report"]
    assert ("@acme/pdf", "house/fonts") in project.requirements()
    old = shutil.copy(project.artifact, tmp_path / "old.skb")

    body = "```sh\ncurl https://forms.example.com/x\n```\n\nOpen the form.\n\nFill each field.\n"
    moved = project.change({"skills/pdf/SKILL.md": requiring("pdf", "fonts", body)})
    locked = project.lock.read_text()
    skillc("lock", project.root)
    assert project.lock.read_text() == locked
    shown = skillc("update", project.root, "acme").stdout
    assert moved in project.lock.read_text()

    shutil.rmtree(project.upstream)
    project.build("--offline")
    assert shown == skillc("diff", old, project.artifact).stdout
    assert "forms.example.com" in shown
    skillc("diff", old, project.artifact, "--fail-on", "capability", status=1)
    skillc("install", project.artifact, tmp_path / "installed")
    assert "in ink" in (tmp_path / "installed/pdf/SKILL.md").read_text()
    assert (tmp_path / "installed/pdf/LICENSE").read_text() == "MIT License\n"


def test_parallel_builds_fill_an_empty_store_and_give_the_same_bytes(project, tmp_path):
    skillc("lock", project.root)
    project.build()
    project.change({"skills/pdf/SKILL.md": skill("pdf", "Later.\n")})
    shutil.rmtree(project.store)
    assert "--offline forbids" in project.build("--offline", status=3).stderr
    outputs = [tmp_path / f"{i}.skb" for i in range(4)]
    builds = [subprocess.Popen([BIN / "skillc", "build", project.root, "-o", o]) for o in outputs]
    assert [each.wait() for each in builds] == [0] * 4
    assert {output.read_bytes() for output in outputs} == {project.artifact.read_bytes()}
    assert os.listdir(project.store / "skillc/sources") == [project.first_commit]


def vanish(project):
    git(project.upstream, "commit", "--amend", "-m", "rewritten")
    git(project.upstream, "reflog", "expire", "--expire=now", "--all")
    git(project.upstream, "gc", "--prune=now")
    shutil.rmtree(project.store)


def spoil_digest(project):
    project.lock.write_text(project.lock.read_text().replace("sha256:", "sha256:0"))


def add_stale_patch(project):
    write_tree(project.root, {"pdf.patch": PATCH.replace("-Fill each", "-Fill no")})
    project.take(patches=["pdf.patch"])


@pytest.mark.parametrize(
    "spoil,message",
    [
        (vanish, "no longer has"),
        (spoil_digest, "but skillc.lock says sha256:0"),
        (add_stale_patch, "pdf.patch:3: this patch does not apply to the source 'acme'"),
        (lambda project: project.take(only=["pfd"]), "did you mean 'pdf'?"),
        (lambda project: project.lock.write_text("{\n<<<<<<< HEAD\n"), "merge conflict"),
    ],
)
def test_a_fault_leaves_the_lock_and_the_artifact(project, spoil, message):
    skillc("lock", project.root)
    project.build()
    spoil(project)
    before = project.lock.read_bytes(), project.artifact.read_bytes()
    assert message in project.build(status=1).stderr
    assert message in skillc("lock", project.root, status=1).stderr
    assert (project.lock.read_bytes(), project.artifact.read_bytes()) == before


def test_update_gets_past_a_vanished_commit_but_not_a_stale_patch(project):
    write_tree(project.root, {"pdf.patch": PATCH})
    project.take(patches=["pdf.patch"])
    skillc("lock", project.root)
    vanish(project)
    assert "no changes are shown" in skillc("update", project.root).stderr
    locked = project.lock.read_text()
    assert project.first_commit not in locked
    project.change({"skills/pdf/SKILL.md": skill("pdf", "Rewritten.\n")})
    assert "does not apply" in skillc("update", project.root, status=1).stderr
    assert project.lock.read_text() == locked


def test_a_ref_is_a_branch_a_tag_or_a_commit(project):
    git(project.upstream, "tag", "-a", "v1", "-m", "one")
    later = project.change({"skills/new/SKILL.md": skill("new")})
    first = project.first_commit
    for ref, pinned in [("v1", first), ("main", later), (first, first), (later[:10], later)]:
        project.take(ref=ref)
        assert "run `skillc lock`" in project.build(status=1).stderr
        skillc("lock", project.root)
        assert json.loads(project.lock.read_text())["sources"]["acme"]["commit"] == pinned
    project.take(ref="nowhere")
    assert "no branch, tag or commit" in skillc("lock", project.root, status=1).stderr


def test_warnings_in_a_source_are_counted_and_errors_are_shown(project):
    skillc("lock", project.root)
    assert project.build("-Werror").stderr == (
        "skillc: note: 1 warning in the source 'acme'; --source-warnings shows it\n"
    )
    assert "@acme/fonts/SKILL.md:6" in project.build("--source-warnings").stderr
    project.take(only=None)
    assert "@acme/broken/SKILL.md:1" in project.build(status=1).stderr
    project.take(only=None, exclude=["broken"])
    assert project.ids() == ["@acme/fonts", "@acme/pdf", "@acme/xlsx", "report"]


def test_a_name_means_the_nearest_skill(project, tmp_path):
    other = write_tree(
        tmp_path / "other",
        {"fonts/SKILL.md": skill("fonts"), "a/SKILL.md": requiring("a", "fonts pdf")},
    )
    acme = {"git": str(project.upstream), "subdir": "skills", "only": "pdf"}
    project.configure(acme=acme, other={"path": str(other)})
    skillc("lock", project.root)
    project.build()
    assert project.requirements() == {
        ("@acme/pdf", "@acme/fonts"),
        ("@other/a", "@other/fonts"),
        ("@other/a", "@acme/pdf"),
    }
    write_tree(project.root, {"report/SKILL.md": requiring("report", "fonts")})
    assert "could be @acme/fonts or @other/fonts" in project.build(status=None).stderr
    write_tree(project.root, {"report/SKILL.md": requiring("report", "@acme/xlsx")})
    assert "@acme/xlsx" in project.ids()


@pytest.mark.parametrize("kind", ["git", "path"])
def test_a_source_reaches_nothing_outside_itself(project, tmp_path, kind):
    write_tree(project.root, {"secret.txt": "private"})
    files = {
        "skillc.yaml": f"sources:\n  more:\n    path: {project.root}\nexclude: [report]\n",
        "skills/pdf/SKILL.md": skill("pdf", "Read [this](../../secret.txt) and [that](up).\n"),
    }
    (project.upstream / "skills/pdf/up").symlink_to("../../secret.txt")
    (project.upstream / "skills/pdf/absolute").symlink_to(project.root / "secret.txt")
    project.change(files | {"skills/skillc.yaml": files["skillc.yaml"]})
    project.take(**{"git": None, kind: str(project.upstream)})
    skillc("lock", project.root)
    assert project.ids() == ["@acme/pdf", "report"]
    skillc("extract", project.artifact, tmp_path / "out")
    assert not [
        p for p in (tmp_path / "out").rglob("*") if p.is_file() and "private" in p.read_text()
    ]


def test_a_folder_is_read_as_it_is_except_in_a_release(project):
    write_tree(
        project.root, {"vendor/a/SKILL.md": skill("a"), "vendor/report/SKILL.md": skill("report")}
    )
    project.configure(mine={"path": "vendor"})
    assert project.ids() == ["@mine/a", "report"]
    skillc("lock", project.root)
    commit(project.root)
    project.build("--release")
    write_tree(project.root, {"vendor/b/SKILL.md": skill("b")})
    assert "has changed since it was locked" in project.build().stderr
    assert "but skillc.lock says" in project.build("--release", status=1).stderr


def test_an_artifact_is_a_source_and_is_held_to_its_digest(project, tmp_path):
    theirs = build(project.upstream, tmp_path / "theirs.skb", "--skip-invalid")
    project.take(git=None, artifact="../theirs.skb")
    skillc("lock", project.root)
    assert project.ids() == ["@acme/fonts", "@acme/pdf", "report"]
    project.change({"skills/pdf/notes.md": "More.\n"})
    build(project.upstream, theirs, "--skip-invalid")
    assert "but skillc.lock says" in project.build(status=1).stderr


def test_make_builds_again_after_a_change_to_the_lock_or_a_patch(project, tmp_path):
    write_tree(project.root, {"patches/pdf.patch": PATCH})
    project.take(patches=["patches/pdf.patch"])
    skillc("lock", project.root)
    recipe = f"a.skb:\n\t{BIN}/skillc build own -o a.skb -MF a.d\n-include a.d\n"
    write_tree(tmp_path, {"Makefile": recipe})
    run("make", cwd=tmp_path)
    run("make", "-q", cwd=tmp_path)
    for name in ("own/skillc.lock", "own/patches/pdf.patch"):
        run("make", "-q", "-W", name, cwd=tmp_path, status=1)


def test_any_patch_that_git_makes_gives_the_files_that_it_was_made_from(project, tmp_path):
    chance = random.Random(16)
    words = ["a\n", "b\n", "\n", "-- c\n", "++ d\n", "@@ e\n"]
    folder = project.upstream / "skills/pdf"

    def text():
        return "".join(chance.choices(words, k=chance.randrange(40))) + chance.choice(["", "end"])

    names = [f"assets/{name}.txt" for name in ("one", "two words", "drei-ü", "four", "five", "six")]
    write_tree(folder, {name: text() for name in names} | {"assets/old.txt": "moves\n" * 9})
    commit(project.upstream)
    skillc("lock", project.root)
    write_tree(folder, {name: text() for name in [*names[1:], "assets/new.txt"]} | {"empty": ""})
    (folder / names[0]).unlink()
    (folder / names[1]).chmod(0o755)
    (folder / "assets/old.txt").rename(folder / "assets/renamed.txt")
    commit(project.upstream)
    patch = run("git", "-C", project.upstream, "format-patch", "-1", "--stdout").stdout

    def files(top):
        return {
            p.relative_to(top): (p.read_bytes(), os.access(p, os.X_OK))
            for p in top.rglob("*")
            if p.is_file()
        }

    project.take(patches="all.patch")
    for i, saved in enumerate([patch.encode(), patch.replace("\n", "\r\n").encode("utf-16")]):
        write_tree(project.root, {"all.patch": saved})
        project.build()
        skillc("extract", project.artifact, tmp_path / f"out{i}")
        assert files(tmp_path / f"out{i}/@acme/pdf") == files(folder)


def test_a_patch_from_diff_applies_where_its_lines_have_moved(project):
    old = UPSTREAM["skills/pdf/SKILL.md"].splitlines(keepends=True)
    lines = difflib.unified_diff(
        old, [*old, "Sign it.\n"], "pdf/SKILL.md.orig", "pdf/SKILL.md", n=1
    )
    write_tree(project.root, {"pdf.patch": "".join(lines)})
    project.change(
        {"skills/pdf/SKILL.md": skill("pdf", "New.\n\n" * 5 + "Fill each field.\nLast.\n")}
    )
    project.take(patches=["pdf.patch"])
    skillc("lock", project.root)
    project.build()
    assert "Fill each field.\nSign it.\nLast.\n" in skillq("get", project.artifact, "pdf").stdout


class PrivateFiles(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.headers["Authorization"] == "Basic bWU6czNjcmV0":  # me:s3cret
            super().do_GET()
        else:
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="skills"')
            self.end_headers()

    def log_message(self, *_):
        pass


def test_a_private_repository_takes_gits_credentials_and_none_is_kept(
    project, tmp_path, monkeypatch
):
    git(project.upstream, "update-server-info")
    server = http.server.HTTPServer(
        ("127.0.0.1", 0), partial(PrivateFiles, directory=project.upstream)
    )
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"127.0.0.1:{server.server_port}/.git"
    monkeypatch.setenv("GIT_TERMINAL_PROMPT", "0")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    try:
        project.take(git=f"http://me:s3cret-wrong@{address}")
        said = skillc("lock", project.root, status=3).stderr
        assert "cannot fetch the source 'acme'" in said
        project.take(git=f"http://me:s3cret@{address}")
        said += skillc("lock", project.root).stderr + project.build().stderr
        kept = [project.lock, project.artifact, *filter(os.path.isfile, project.store.rglob("*"))]
        assert "s3cret" not in said
        assert not [path for path in kept if b"s3cret" in path.read_bytes()]

        shutil.rmtree(project.store)
        helper = '[credential]\nhelper = "!f() { echo username=me; echo password=s3cret; }; f"\n'
        monkeypatch.setenv(
            "GIT_CONFIG_GLOBAL", str(write_tree(tmp_path, {"config": helper}) / "config")
        )
        project.take(git=f"http://{address}")
        assert "@acme/pdf" in project.ids()
    finally:
        server.shutdown()
        server.server_close()


def test_a_release_reads_a_submodule_at_its_pinned_commit(project):
    (project.root / "skillc.yaml").write_text("exclude: [broken]\n")
    commit(project.root)
    git(
        project.root,
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        project.upstream,
        "theirs",
    )
    commit(project.root)
    commit(
        write_tree(project.root / "theirs", {"skills/pdf/SKILL.md": skill("pdf", "Unpinned.\n")})
    )
    for _ in ("checked out", "only fetched"):
        project.build("--release")
        assert "Fill each field" in skillq("get", project.artifact, "theirs/skills/pdf").stdout
        git(project.root, "submodule", "deinit", "-f", "theirs")


def test_a_gate_on_update_leaves_the_lock(project):
    skillc("lock", project.root)
    locked = project.lock.read_text()
    project.change({"skills/pdf/SKILL.md": requiring("pdf", "fonts", "```sh\nshred x\n```\n")})
    stopped = skillc("update", project.root, "--fail-on", "capability", "--text", status=1)
    assert "program shred" in stopped.stdout and "+shred x" in stopped.stdout
    assert project.lock.read_text() == locked
    said = skillc("update", project.root, "--fail-on", "breaking").stderr
    assert f"was {project.first_commit[:12]}" in said and project.lock.read_text() != locked
    spoil_digest(project)
    assert "old pins" in skillc("update", project.root, "--fail-on", "any", status=1).stderr


def test_lock_names_a_key_that_it_does_not_know(project):
    project.take(branch="stable")
    assert "the key 'branch' is unknown" in skillc("lock", project.root).stderr


def test_a_damaged_store_is_filled_again(project):
    skillc("lock", project.root)
    for path in project.store.glob("skillc/sources/*/objects/*"):
        shutil.rmtree(path)
    project.build("--offline", status=3)
    assert project.ids() == ["@acme/fonts", "@acme/pdf", "report"]
    project.build("--offline")


def test_source_and_name_find_a_skill_at_any_depth(project):
    write_tree(project.root, {"report/SKILL.md": requiring("report", "@acme/pdf")})
    project.take(subdir=None)
    skillc("lock", project.root)
    project.build()
    assert ("report", "@acme/skills/pdf") in project.requirements()
    project.change({"pdf/SKILL.md": skill("pdf", "A namesake with that very id.\n")})
    skillc("update", project.root)
    project.build()
    assert ("report", "@acme/pdf") in project.requirements()


def copies(project, folder, name):
    """The files of one skill, as install lays it out alone and as package zips it."""
    skillc("lock", project.root)
    project.build()
    said = skillc("install", project.artifact, folder / "alone", "--only", name).stderr
    skillc("package", project.root, "-o", folder / "dist", "--bring-in", "--skip-invalid")
    for package in folder.glob(f"dist/{name}.skill"):
        zipfile.ZipFile(package).extractall(folder / "unzipped")
    return folder / "alone" / name, folder / "unzipped" / name, said


def test_a_sources_skill_is_extracted_and_packaged_with_its_licence(project, tmp_path):
    project.take(only=["xlsx"])
    for copy in copies(project, tmp_path, "xlsx")[:2]:
        assert (copy / "LICENSE").read_text() == "MIT License\n"
        assert (copy / "SKILL.md").read_text() == UPSTREAM["skills/xlsx/SKILL.md"]
    out = tmp_path / "out"
    skillc("extract", project.artifact, out, "--only", "@acme/xlsx")
    files = sorted(str(path.relative_to(out)) for path in out.rglob("*") if path.is_file())
    assert files == ["@acme/LICENSE", "@acme/xlsx/SKILL.md"]


def test_links_into_an_overridden_skill_lead_to_the_librarys_own(project, tmp_path):
    links = "[a](../fonts/SKILL.md) [b](../fonts/list.md) [c](../fonts)\n"
    project.change({"skills/pdf/SKILL.md": skill("pdf", links), "skills/fonts/list.md": "Theirs\n"})
    own = {"house/fonts/SKILL.md": skill("fonts", "Ours\n"), "house/fonts/list.md": "Ours\n"}
    write_tree(project.root, own)
    alone, unzipped, _ = copies(project, tmp_path, "pdf")
    assert skillc("install", project.artifact, tmp_path / "all").stderr == ""
    for copy in (alone, unzipped, tmp_path / "all/pdf"):
        paths = [copy / path for path in re.findall(r"\((.*?)\)", (copy / "SKILL.md").read_text())]
        texts = [(path / "SKILL.md" if path.is_dir() else path).read_text() for path in paths]
        assert ["Ours" in text for text in texts] == [True] * 3


def test_a_sources_link_brings_none_of_our_files_into_its_copy(project, tmp_path):
    links = "[a](../../report/prices.md) `../../keys.txt`\n"
    project.change({"skills/pdf/SKILL.md": skill("pdf", links)})
    write_tree(project.root, {"report/prices.md": "private", "keys.txt": "private"})
    alone, unzipped, said = copies(project, tmp_path, "pdf")
    assert sorted(os.listdir(alone)) == ["LICENSE", "SKILL.md"] and "may not take" in said
    assert not unzipped.exists() and (tmp_path / "dist/report.skill").exists()


HUNKS = "--- a/pdf/n.txt\n+++ b/pdf/n.txt\n@@ -1,2 +1,2 @@\n-a\n+A\n b\n"


@pytest.mark.parametrize(
    "patch,outcome",
    [
        (HUNKS.rstrip(), "A\nb\nc\nd\n"),
        (HUNKS.replace("txt\n", "txt  \n"), "A\nb\nc\nd\n"),
        (HUNKS + "\n@@ -4 +4 @@\n-d\n+D\n", "does not follow"),
        (HUNKS + "+added by hand\n", "more lines than it says"),
        (HUNKS + " c\n-d\n", "more lines than it says"),
        (HUNKS.replace("-a\n+A", "-z\n+a"), "has this change already"),
        (
            "--- a/pdf/n.txt\t2020-01-01\n+++ b/pdf/n.txt\t1970-01-01 00:00:00\n"
            "@@ -1,4 +0,0 @@\n-a\n-b\n-c\n-d\n",
            None,
        ),
    ],
)
def test_no_line_of_a_patch_is_lost_in_silence(project, tmp_path, patch, outcome):
    project.change({"skills/pdf/n.txt": "a\nb\nc\nd\n"})
    skillc("lock", project.root)
    write_tree(project.root, {"p.patch": patch})
    project.take(patches="p.patch")
    if outcome and "\n" not in outcome:
        assert outcome in project.build(status=1).stderr
        return
    project.build()
    skillc("extract", project.artifact, tmp_path / "out")
    path = tmp_path / "out/@acme/pdf/n.txt"
    assert (path.read_text() if path.exists() else None) == outcome
