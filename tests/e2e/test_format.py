"""The bytes are what docs/format.md says, and released artifacts still open."""

import hashlib
import json
import os
import shutil

import pytest
from harness import POSTGRES, ROOT, build, query, run, skill, skillc, skillq, write_tree
from second_reader import Artifact, short_hash

VERBS = (
    "requires conflicts contradicts precedes supplies-to enhances validates-with specializes "
    "alternative-to see-also similar-to includes"
).split()


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    copy = shutil.copytree(POSTGRES, tmp_path_factory.mktemp("format") / "tree")
    windows = copy / "schema/lock-modes/SKILL.md"
    windows.write_bytes(windows.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    build(copy, copy.parent / "out.skb", "--profile", "default")
    return copy


def test_a_second_reader_gets_every_file_back(tree):
    artifact, lines = Artifact((tree.parent / "out.skb").read_bytes()), {}
    for file in artifact.files:
        path = f"{artifact.string(artifact.skills[file.skill].path)}/{artifact.string(file.path)}"
        assert artifact.original(file) == (tree / path).read_bytes()
        assert file.flags & 1 == os.access(tree / path, os.X_OK)
        digest = hashlib.sha256(artifact.original(file)).hexdigest()
        lines[path.encode()] = f"{755 if file.flags & 1 else 644} {digest} {path}\0".encode()
    assert len(lines) == sum(path.is_file() for path in tree.glob("*/**/*"))
    assert (
        hashlib.sha256(b"".join(map(lines.get, sorted(lines)))).digest() == artifact.source_digest
    )


def test_a_second_reader_finds_the_same_atoms_and_edges(tree):
    artifact = Artifact((tree.parent / "out.skb").read_bytes())
    for file in artifact.files:
        text = artifact.blob(file.text, file.text_count)
        atoms = artifact.atoms[file.atoms :][: file.atom_count]
        for atom, end in zip(atoms, [a.offset for a in atoms[1:]] + [len(text)], strict=True):
            assert atom.line == text.count(b"\n", 0, atom.offset) + 1
            body = atom.offset + atom.body_and_summary % 2**20
            assert atom.hash == short_hash(text[body:end].strip())
    paths = [artifact.string(skill.path) for skill in artifact.skills]
    assert [(paths[e.source], VERBS[e.verb], paths[e.target]) for e in artifact.edges] == [
        (e["from"], e["verb"], e["to"]) for e in query("edges", tree.parent / "out.skb")["edges"]
    ]


def test_lmdb_opens_it(postgres):
    report = run("mdb_stat", "-n", postgres).stdout
    assert "Leaf pages: 1\n" in report
    assert f"Entries: {len(query('info', postgres)['sections']) + 1}\n" in report


# The first release wrote these files, and the results of searching them. Every later version must
# pass on these very files: never rebuild them. The one with a model has pages of 8 KiB.
GOLDEN = ROOT / "tests/golden"
FORMAT_1 = GOLDEN / "format-1.skb"
RELEASED = {
    "format-1.skb": "9356ded56a4e4b9bfdbf3aadf3d05f6158e3d349380cf22fcc0625458947f129",
    "format-1-vectors.skb": "ba025934f874e453a31b6faec6df02efd2119628cefe24e42a635034b5784aef",
    "format-1-model.skb": "10d31c63886f21232d1bc3329636e40e71668ff43d69aaeeddaf51bb2357b662",
}


@pytest.mark.parametrize("name", RELEASED)
def test_format_1_opens_whole(name, tmp_path):
    skillq("verify", GOLDEN / name, "--sha256", RELEASED[name])
    info = query("info", GOLDEN / name)
    assert (info["format"], info["format_minor"]) == (1, 0)
    skillc("extract", GOLDEN / name, tmp_path / "tree")
    rebuilt = build(tmp_path / "tree", tmp_path / "rebuilt.skb", "--no-git")
    assert query("info", rebuilt)["source_digest"] == info["source_digest"]


@pytest.mark.parametrize("name", RELEASED)
def test_format_1_is_searched_as_it_was(name):
    lines = (GOLDEN / "format-1-searches.jsonl").read_text(encoding="utf-8").splitlines()
    searches = [search for search in map(json.loads, lines) if search["artifact"] == name]
    assert searches
    for search in searches:
        hits = query("search", GOLDEN / name, search["query"], "-k", "5")["skills"]
        assert [[hit["id"], hit["score"], hit["why"]] for hit in hits] == [
            [path, pytest.approx(score, abs=1e-5), why] for path, score, why in search["hits"]
        ], search["query"]


def test_format_1_answers_queries():
    bundle = query(
        "bundle", FORMAT_1, "our integer primary key is about to run out, move it to bigint"
    )
    assert bundle["complete"]
    chain = [
        "transaction-basics",
        "lock-modes",
        "safe-migrations",
        "batched-backfills",
        "column-replacement",
    ]
    assert [skill["name"] for skill in bundle["skills"] if skill["name"] in chain] == chain
    atom = query("get", FORMAT_1, "column-replacement#steps")
    assert (atom["kind"], atom["text"].splitlines()[3]) == ("method", "2. Backfill the old rows.")


def test_headings_of_any_length_come_back(tmp_path):
    """Short ones stand in the blocks of atoms, of which this takes three; long ones do not."""
    headings = [f"h{size}".ljust(size, "x") for size in range(4, 300)]
    body = "".join(f"## {heading}\n\nOne.\n\n" for heading in headings + headings[245:260])
    artifact = build(
        write_tree(tmp_path / "tree", {"a/SKILL.md": skill("a", body)}), tmp_path / "a"
    )
    stored = [atom.heading for atom in Artifact(artifact.read_bytes()).atoms if atom.heading]
    assert stored == headings + headings[245:260]
    for heading in headings[245:260]:
        for fragment in (heading, f"{heading}-1"):
            assert query("get", artifact, f"a#{fragment}")["text"].startswith(f"## {heading}\n")
