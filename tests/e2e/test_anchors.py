"""A heading has the anchor that GitHub gives it, for links and in its atom's id."""

import html.entities
import json

from harness import build, query, skill, skillc, skillq, write_tree

ANCHORS = {
    "Caf&eacute; &amp; cr&egrave;me": "café--crème",
    "&Omega; &#x3A9; &#937; &fjlig;ord": "ω-ω-ω-fjord",
    "&LT;tag&GT; &QUOT;q&QUOT; &nvlt;": "tag-q-\u20d2",
    "&unknown; &amp;lt;": "unknown-lt",
    "İstanbul": "i\u0307stanbul",
    "Ⓐ and ⓑ, ① and 🅰": "ⓐ-and-ⓑ--and-🅰",
}


def library(folder, headings, links=""):
    sections = "".join(f"## {heading}\n\nText.\n\n" for heading in headings)
    return write_tree(folder / "tree", {"a/SKILL.md": skill("a", f"{links}\n\n{sections}")})


def test_links_to_those_anchors_hold_and_others_do_not(tmp_path):
    fragments = [*ANCHORS.values(), "İstanbul", "istanbul", "cafeacute--cregraveme"]
    tree = library(tmp_path, ANCHORS, "\n".join(f"[see](#{each})" for each in fragments))
    findings = json.loads(skillc("check", tree, "--format", "json", status=None).stdout)
    broken = [each["message"] for each in findings["diagnostics"] if "anchor" in each["code"]]
    assert len(broken) == 2 and "istanbul" in broken[0] and "cafeacute" in broken[1]


def test_an_atom_is_named_by_its_anchor(tmp_path):
    artifact = build(library(tmp_path, ANCHORS), tmp_path / "a.skb")
    for anchor in ANCHORS.values():
        assert query("get", artifact, f"a#{anchor}")["id"] == f"a#{anchor}"


def test_every_entity_of_html_is_decoded(tmp_path):
    entities = {name: text for name, text in html.entities.html5.items() if name.endswith(";")}
    named = "".join(f"&{name}" for name in entities)
    numbered = "".join(f"&#{ord(character)};" for character in "".join(entities.values()))
    outlines = []
    for heading in named, numbered:
        artifact = build(library(tmp_path, [heading]), tmp_path / "a.skb")
        outlines.append(skillq("get", artifact, "a", "--level", "summary").stdout)
    assert outlines[0] == outlines[1] and "æ" in outlines[0]
