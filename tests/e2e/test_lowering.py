"""Atoms of the trees in golden/lowering, and files that come back as they were saved."""

import pytest
from harness import ROOT, build, query, skill, skillc, skillq, write_tree

GOLDEN = ROOT / "tests/golden/lowering"


@pytest.mark.parametrize("expected", sorted(GOLDEN.glob("*.dump")), ids=lambda path: path.stem)
def test_dump(expected):
    assert skillc("dump", "--no-git", expected.with_suffix("")).stdout == expected.read_text()


TEXT = skill("tea", "# Thé\n\nWarm the pot.\n\n## Steps\n\n1. Pour.\n2. Wait.\n")
SAVED = {
    "clean": TEXT.encode(),
    "bom": TEXT.encode("utf-8-sig"),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "bom-crlf": TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
    "mixed": TEXT.replace("\n", "\r\n", 5).encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "utf-16": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "latin-1": TEXT.encode("latin-1"),
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_atoms_are_clean_and_the_file_is_as_saved(tmp_path, saved):
    artifact = build(write_tree(tmp_path / "tree", {"tea/SKILL.md": saved}), tmp_path / "out.skb")
    assert skillq("get", artifact, "tea:SKILL.md", text=False).stdout == saved
    assert skillq("get", artifact, "tea", text=False).stdout == TEXT.encode()
    atom = query("get", artifact, "tea#steps")
    assert atom["text"] == "## Steps\n\n1. Pour.\n2. Wait.\n"
    assert (atom["trail"], atom["first_line"], atom["last_line"]) == (["Thé", "Steps"], 10, 13)


def test_identical_files_are_stored_once(tmp_path):
    noise = bytes(i * i * 7919 // 13 % 251 for i in range(300_000))
    sizes = []
    for names in ("a", "abcd"):
        files = {f"{n}/SKILL.md": skill(n) for n in names} | {f"{n}/x.bin": noise for n in names}
        artifact = build(write_tree(tmp_path / names, files), tmp_path / f"{names}.skb")
        assert skillq("get", artifact, f"{names[-1]}:x.bin", text=False).stdout == noise
        sizes.append(query("info", artifact)["sections"]["text"])
    assert sizes[1] - sizes[0] < 500 < sizes[0]


def test_a_linked_file_from_outside_is_stored_with_the_skill(tmp_path):
    files = {
        "skills/a/SKILL.md": skill("a", "See [the style](../../shared/style.md).\n"),
        "shared/style.md": "# Style\n\nBe brief. See [more](more.md).\n",
        "shared/more.md": "Not linked by a skill.\n",
    }
    artifact = build(write_tree(tmp_path / "tree", files), tmp_path / "out.skb")
    assert (
        query("get", artifact, "a:../../shared/style.md#style")["text"] == files["shared/style.md"]
    )
    assert query("info", artifact)["files"] == 2


@pytest.mark.parametrize(
    ("section", "kind"),
    [
        ("## Status\n\n- [x] Signed\n- [x] Sent\n", "check"),
        ("## When to use this skill\n\nOn Mondays.\n", "index"),
        ("## When to use a join\n\nTwo tables share a key.\n", "fact"),
        ("## Timeouts\n\n- Restart the server.\n- Run it again.\n", "method"),
        ("## Style\n\n- Prefer short names.\n- Keep lines short.\n", "pattern"),
        ("## Fields\n\n- `path`: Find the file here.\n", "fact"),
        ("## Layers\n\n1. **Disk**: slow\n2. **Memory**: fast\n", "fact"),
    ],
)
def test_the_kind_of_a_section_in_a_reference(tmp_path, section, kind):
    write_tree(tmp_path, {"a/SKILL.md": skill("a", "See [b](b.md).\n"), "a/b.md": section})
    lines = skillc("dump", tmp_path).stdout.splitlines()
    assert [line.split()[2] for line in lines if line.startswith("  atom a:b.md")] == [kind]
