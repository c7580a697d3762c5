import json
import random
import re
import shutil

import pytest
import yaml
from harness import POSTGRES, commit, git, skill, skillc, write_tree
from split_audit import breaches, links, lost_blocks, tokens

WORDS = "index page query table buffer commit schema row lock plan cursor vacuum replica".split()


def prose(seed, words=150):
    return " ".join(random.Random(seed).choices(WORDS, k=words)).capitalize() + ".\n\n"


def section(title, text="", level=2):
    return f"{'#' * level} {title}\n\n{text}{prose(title)}"


def findings(folder):
    run = skillc("check", folder, "--profile", "graph", "--format", "json", status=None)
    return {each["code"] for each in json.loads(run.stdout)["diagnostics"]}


def contents(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


class Split:
    def __init__(self, tmp_path, body, files=None, extra=""):
        self.source, self.result = tmp_path / "source" / "demo", tmp_path / "result" / "demo"
        write_tree(self.source, {"SKILL.md": skill("demo", body, extra=extra), **(files or {})})
        before = contents(self.source)
        self.report = json.loads(skillc("split", self.source, "-o", self.result, "--json").stdout)
        assert contents(self.source) == before
        assert lost_blocks(self.source, self.result) == []

    def __getitem__(self, path):
        return (self.result / path).read_text()


def test_the_index_keeps_the_opening_and_rules_and_says_what_each_reference_is_for(tmp_path):
    split = Split(
        tmp_path,
        "# Demo\n\nTunes a database.\n\n"
        + "## Rules\n\n- Take a backup first.\n\n"
        + section("Reading plans", "Find the node that takes most time. ")
        + "Never run EXPLAIN ANALYZE on a write.\n\n"
        + "## 🔒 Locks\n\n"
        + section("Row locks", level=3)
        + section("Table locks", level=3),
    )
    assert split["SKILL.md"] == skill(
        "demo",
        "# Demo\n\nTunes a database.\n\n## Rules\n\n- Take a backup first.\n\n"
        "## Keep in mind\n\nFrom [Reading plans](references/reading-plans.md):\n\n"
        "Never run EXPLAIN ANALYZE on a write.\n\n"
        "## Where to look\n\nRead what the task needs.\n\n"
        "| Reference | What it covers |\n|---|---|\n"
        "| [Reading plans](references/reading-plans.md) | Find the node that takes most time |\n"
        "| [Locks](references/locks.md) | Row locks; Table locks |\n"
        "| [All files](references/overview.md) | Every reference |\n",
    )
    assert split["references/locks.md"].startswith("# 🔒 Locks\n\n## Row locks\n")
    assert split.report["tokens_after"] * 3 < split.report["tokens_before"]
    assert findings(split.result) == set()


def test_a_long_topic_becomes_a_folder_and_a_long_page_gets_contents(tmp_path):
    listing = "```sql\n" + "SELECT 1;\n" * 60 + "```\n\n"
    parts = section("Small", listing, level=4) + section("Large", listing, level=4)
    split = Split(
        tmp_path,
        "# Demo\n\n## Migration\n\nTwo steps.\n\n"
        + section("Step 1: Copy the data", level=3)
        + parts
        + section("Step 2: Switch", level=3),
    )
    assert "](step-2-switch.md)" in split["references/migration/overview.md"]
    page = split["references/migration/step-1-copy-data.md"]
    assert "## Contents\n\n- [Small](#small)\n- [Large](#large)\n" in page
    assert findings(split.result) == set()


def test_a_long_page_without_headings_lists_its_parts(tmp_path):
    code = "".join(f"def {name}():\n" + "    pass\n" * 60 for name in ("load", "save"))
    split = Split(tmp_path, f"# Demo\n\n## Client\n\n```python\n{code}```\n\n" + section("Beta"))
    assert "\n## Contents\n\n- load\n- save\n\n## In full\n" in split["references/client.md"]
    assert findings(split.result) == set()


def test_every_kind_of_pointer_still_leads_to_the_same_place(tmp_path):
    pointers = (
        "[a](#notes-1) [b](#demo) [c](./scripts/run.sh) [d](references/old.md#top) [e][Spec]\n"
        "![f](<assets/a b.png>) <img src='assets/a%20b.png'> [g](https://example.invalid/#x)\n"
        "[h](SKILL.md#here) `scripts/run.sh` `SKILL.md#beta`\n\n"
        "```md\n[example](#beta)\n```\n\n"
    )
    split = Split(
        tmp_path,
        "# Demo\n\nSee [beta](#beta) and [the spec][spec].\n\n"
        + section("Alpha", pointers + "### Notes\n\n")
        + section("Beta", '<a id="here"></a>\n\n### Notes\n\n')
        + '[spec]: references/old.md "Title"\n',
        {
            "scripts/run.sh": "#!/bin/sh\n# Runs the job.\n",
            "assets/a b.png": b"\x89PNG",
            "references/old.md": b"# Top\r\n\r\n[x](../SKILL.md#notes-1) [y](../SKILL.md)\r\n",
        },
    )
    assert split["references/alpha.md"].startswith(
        "# Alpha\n\n[a](beta.md#notes) [b](../SKILL.md#demo) [c](../scripts/run.sh) "
        "[d](old.md#top) [e][Spec]\n![f](<../assets/a b.png>) <img src='../assets/a%20b.png'> "
        "[g](https://example.invalid/#x)\n"
        "[h](beta.md#here) `scripts/run.sh` `references/beta.md#beta`\n\n"
        "```md\n[example](#beta)\n```\n"
    )
    assert split["references/alpha.md"].endswith('\n\n[spec]: old.md "Title"\n')
    assert split["SKILL.md"].endswith('\n\n[spec]: references/old.md "Title"\n')
    assert "[beta](references/beta.md#beta)" in split["SKILL.md"]
    old = (split.result / "references/old.md").read_bytes()
    assert old == b"# Top\r\n\r\n[x](beta.md#notes) [y](../SKILL.md)\r\n"
    assert "(../scripts/run.sh) | Runs the job |" in split["references/overview.md"]
    assert (split.result / "scripts/run.sh").stat().st_mode & 0o100
    assert findings(split.result) == set()


def test_annotations_follow_their_targets(tmp_path):
    split = Split(
        tmp_path,
        "# Demo\n\n"
        + section("Alpha", "<!-- atom: method requires=#basics enhances=#beta -->\n\n")
        + section("Beta")
        + "<!-- atom: fact id=basics -->\n\nRows have versions.\n",
    )
    expected = "requires=:references/beta.md#basics enhances=:references/beta.md#beta"
    assert expected in split["references/alpha.md"]
    assert findings(split.result) == set()


def test_existing_files_keep_their_names_and_are_all_reached(tmp_path):
    names = ["overview.md", "Alpha.md", "api/get.md", "api/put.md", "odd (1).md"]
    files = {f"references/{name}": f"# Old {name}\n" for name in names}
    split = Split(tmp_path, "# Demo\n\n" + section("Alpha") + section("Skill"), files)
    assert all(split[path] == text for path, text in files.items())
    assert split["references/alpha-notes.md"].startswith("# Alpha\n")
    assert split["references/skill-notes.md"].startswith("# Skill\n")
    assert breaches(split.result) == []
    assert findings(split.result) == set()


@pytest.mark.parametrize(
    "metadata",
    [
        "metadata:\n    version: old\n",
        "metadata: {version: old}\n",
        "metadata:\n  {version: old}\n",
    ],
)
def test_forbidden_keys_move_under_metadata(tmp_path, metadata):
    extra = (
        f"version: 2\ntags:\n- a\n- b\n{metadata}# why\nlicense: MIT\nrequires: python3\n"
        "disable-model-invocation: true\nhooks: {stop: [x]}\nnote: |\n  one\n\n  two\n"
    )
    split = Split(tmp_path, section("Alpha") + section("Beta"), extra=extra)
    frontmatter = yaml.safe_load(split["SKILL.md"].split("---\n")[1])
    assert list(frontmatter) == ["name", "description", "license", "metadata"]
    assert frontmatter["metadata"] == {
        "version": "old",
        "original-version": "2",
        "tags": "a, b",
        "depends-on": "python3",
        "disable-model-invocation": "true",
        "hooks": '{"stop":["x"]}',
        "note": "one\n\ntwo\n",
    }
    assert "# why\n" in split["SKILL.md"]
    warned = [warning.split("'")[1] for warning in split.report["warnings"]]
    assert warned == ["disable-model-invocation", "hooks"]
    assert findings(split.result) == set()


def test_what_a_host_fills_in_stays_in_the_index(tmp_path):
    body = "# Demo\n\n" + section("Alpha") + "## Request\n\n$ARGUMENTS\n\n" + section("Beta")
    assert "## Request\n\n$ARGUMENTS\n" in Split(tmp_path, body)["SKILL.md"]


def test_a_fence_that_never_closes_does_not_swallow_the_table(tmp_path):
    body = "# Demo\n\n" + section("Alpha") + section("Beta") + "## Rules\n\n```\nBe brief.\n"
    assert breaches(Split(tmp_path, body).result) == []


def test_a_rule_stays_with_its_annotation_but_not_with_a_long_example(tmp_path):
    example = "Always bind values.\n\n```\n" + "query()\n" * 20 + "```\n\n"
    declared = "## Quoting\n<!-- atom: rule id=quote -->\nQuote names.\n\n"
    split = Split(tmp_path, "# Demo\n\n" + section("Alpha", example) + declared + section("Beta"))
    assert f"\nAlways bind values.\n\n{declared}## Where to look" in split["SKILL.md"]


def test_rules_that_do_not_fit_are_pointed_out(tmp_path):
    rules = "## Rules\n\n" + "".join(f"- Never do thing {n}.\n" for n in range(300))
    split = Split(tmp_path, f"# Demo\n\n{rules}\n" + section("Beta"))
    assert "(references/rules.md) | Read first" in split["SKILL.md"]
    assert "references/rules.md" in split.report["warnings"][0]
    assert breaches(split.result) == []


def test_the_origin_names_the_commit_and_the_licence_travels(tmp_path):
    text = skill("demo", "# Demo\n\n" + section("Alpha") + section("Beta"))
    repository = write_tree(tmp_path / "repo", {"LICENSE": "MIT", "skills/demo/SKILL.md": text})
    head = commit(repository)
    git(repository, "remote", "add", "origin", "https://me:secret@example.invalid/skills.git")
    skillc("split", repository / "skills" / "demo", "-o", tmp_path / "demo")
    origin = (tmp_path / "demo" / "ORIGIN.md").read_text()
    assert "- Source: skills/demo/SKILL.md\n" in origin
    assert f"- Repository: https://example.invalid/skills.git\n- Commit: {head}\n" in origin
    assert "| 8-11 | [references/alpha.md](references/alpha.md) |" in origin
    assert (tmp_path / "demo" / "LICENSE").read_text() == "MIT"


def test_in_place_gives_the_same_files_and_a_second_split_changes_nothing(tmp_path):
    split = Split(tmp_path, "# Demo\n\n" + section("Alpha") + section("Beta"))
    for _ in range(2):
        assert "always loaded" in skillc("split", split.source, "--in-place").stdout
        assert contents(split.source) == contents(split.result)


def test_links_that_cross_the_skills_border_are_reported(tmp_path):
    body = "# Demo\n\n" + section("Alpha", "[up](../other/SKILL.md)\n\n") + section("Beta")
    other = skill("other", "See [beta](../demo/SKILL.md#beta).\n")
    write_tree(tmp_path / "source", {"skillc.yaml": "", "other/SKILL.md": other})
    split = Split(tmp_path, body)
    assert "[up](../../other/SKILL.md)" in split["references/alpha.md"]
    assert split.report["warnings"] == [
        "the link to ../other/SKILL.md works only once the result takes the source's place",
        "other/SKILL.md:6 points at text that is now in references/beta.md",
    ]


@pytest.mark.parametrize("encoding,newline", [("utf-8-sig", "\r\n"), ("utf-16", "\n")])
def test_any_encoding_gives_the_same_text_and_is_kept(tmp_path, encoding, newline):
    clean = Split(tmp_path, "# Demo\n\n" + section("Café") + section("Beta", "[é](#café)\n\n"))
    text = (clean.source / "SKILL.md").read_text().replace("\n", newline)
    saved = write_tree(tmp_path / "saved", {"SKILL.md": text.encode(encoding)})
    skillc("split", saved, "-o", tmp_path / "demo")
    expected = {
        name: data.decode().replace("\n", newline).encode(encoding)
        for name, data in contents(clean.result).items()
    }
    assert contents(tmp_path / "demo") | {"ORIGIN.md": 0} == expected | {"ORIGIN.md": 0}


def test_refusals_write_nothing(tmp_path):
    text = skill("demo", section("Alpha") + section("Beta"))
    files = {"demo/SKILL.md": text, "full/a": "", "bad/SKILL.md": "# Bad\n", "demo/references": ""}
    before = contents(write_tree(tmp_path, files))
    skillc("split", "demo", cwd=tmp_path, status=2)
    skillc("split", "demo", "-o", "out", "--in-place", cwd=tmp_path, status=2)
    assert "not empty" in skillc("split", "demo", "-o", "full", cwd=tmp_path, status=1).stderr
    assert "frontmatter" in skillc("split", "bad", "-o", "out", cwd=tmp_path, status=1).stderr
    assert "one skill" in skillc("split", ".", "-o", "out", cwd=tmp_path, status=1).stderr
    skillc("split", "demo", "--in-place", cwd=tmp_path, status=3)
    skillc("split", "demo", "-o", "out", cwd=tmp_path, status=3)
    assert contents(tmp_path) == before
    assert not (tmp_path / "out").exists()


def generate(seed):
    """Markdown of every shape. A link whose text is markN leads to the Nth heading."""
    rng = random.Random(seed)
    titles = ["Setup", "Rules", "Notes", "Overview", "References", "Contents", "数据", "A/B: c"]
    count = rng.choice([1, 4, 15, 70])
    headings = [rng.choice([*titles, f"Topic {n}", f"Topic {n}"]) for n in range(count)]
    slugs = [re.sub(r"[/:]", "", title.lower()).replace(" ", "-") for title in headings]
    anchors = [f"{s}-{slugs[:n].count(s)}" if s in slugs[:n] else s for n, s in enumerate(slugs)]

    def block():
        text, to = prose(rng.random(), rng.choice([3, 20, 200])).strip(), rng.randrange(count)
        return rng.choice(
            [
                text,
                f"Never {text}",
                f"{text}:\n\n```sh\n# not a heading\n"
                + "echo [a](#b)\n" * rng.choice([1, 70])
                + "```",
                f"- {text}\n  - [mark{to}](#{anchors[to]})\n- **Always** {text}",
                f"1. {text}\n\n   ~~~\n   ## code\n   ~~~\n2. [mark{to}][label{to}]",
                f"| a | b |\n|---|---|\n| {text} | [mark{to}](SKILL.md#{anchors[to]}) |",
                f"> {text}\n> more",
                f"<details>\n<summary>{text}</summary>\n</details>",
                "***",
            ]
        )

    parts = [block() for _ in range(rng.choice([0, 1, 12]))]
    for n, title in enumerate(headings):
        level = rng.choice([1, 2, 2, 2, 3, 3, 4])
        is_underlined = level < 3 and rng.random() < 0.2
        parts.append(
            f"{title}\n{'=-'[level - 1] * 3}" if is_underlined else f"{'#' * level} {title}"
        )
        parts += [f"mark{n}", *(block() for _ in range(rng.randrange(5)))]
    parts += [f"[label{n}]: #{anchor}" for n, anchor in enumerate(anchors)]
    return "\n\n".join(parts) + "\n"


def heading_at(path, anchor):
    """The text of the heading that has an anchor, by GitHub's rules."""
    seen, parsed = [], tokens(path)
    for opening, inline in zip(parsed, parsed[1:]):
        if opening.type == "heading_open":
            slug = re.sub(r"[^\w -]", "", inline.content.lower()).replace(" ", "-")
            if anchor == (f"{slug}-{seen.count(slug)}" if slug in seen else slug):
                return inline.content
            seen.append(slug)
    return None


def marked_links(paths):
    found = {link for path in paths for link in links(path) if re.fullmatch(r"mark\d+", link[0])}
    return {(text, heading_at(file, anchor)) for text, file, anchor in found}


@pytest.mark.parametrize("seed", range(16))
def test_every_block_and_link_of_a_generated_skill_survives(tmp_path, seed):
    split = Split(tmp_path, generate(seed))
    assert breaches(split.result) == []
    assert marked_links(split.result.rglob("*.md")) == marked_links([split.source / "SKILL.md"])
    assert findings(split.result) - findings(split.source) <= {"missing-toc", "duplicate-passage"}


def test_every_block_of_the_corpus_survives_and_the_library_still_checks(tmp_path):
    library = shutil.copytree(POSTGRES, tmp_path / "library")
    for index in sorted(POSTGRES.rglob("SKILL.md")):
        result = library / index.parent.relative_to(POSTGRES)
        skillc("split", result, "--in-place")
        assert lost_blocks(index.parent, result) == []
        assert breaches(result) == []
    assert findings(library) == set()


def test_a_borrowed_definition_is_whole(tmp_path):
    note = "[^1]: One line\nand another.\n\n    A second paragraph.\n"
    link = '[site]: https://example.com\n  "Its title"\n'
    split = Split(
        tmp_path,
        section("Alpha", "See [site].[^1]\n\n") + section("Beta") + f"{link}\n{note}\nThe end.\n",
    )
    assert split["references/alpha.md"].endswith(f"\n\n{link}\n{note}")


def test_an_html_element_stays_on_one_page(tmp_path):
    details = f"<details>\n<summary>More</summary>\n\n{section('Hidden')}</details>\n\n"
    tagged = f"<advice>\n\n{section('Beta')}{section('Gamma')}</advice>\n\n"
    rest = section("Delta") + section("Epsilon")
    split = Split(tmp_path, "# Demo\n\n" + section("Alpha") + details + tagged + rest)
    assert split["references/alpha.md"].endswith("</details>\n")
    assert split["references/beta.md"].startswith("<advice>\n\n# Beta\n")
    assert split["references/beta.md"].endswith("</advice>\n")
    wrapped = Split(tmp_path / "wrapped", f"<skill>\n\n{rest}</skill>\n")
    assert wrapped["references/epsilon.md"].startswith("# Epsilon\n")


def test_a_bare_title_takes_the_first_paragraph_of_a_long_overview(tmp_path):
    overview = section("Overview", "Tunes a database.\n\n") + prose("more")
    split = Split(tmp_path, "# Demo\n\n" + overview + section("Alpha"))
    assert "# Demo\n\n## Overview\n\nTunes a database.\n\n## Where to look" in split["SKILL.md"]
    assert split["references/introduction.md"].startswith("# Introduction\n\n" + prose("Overview"))


def test_a_lean_skill_still_has_its_keys_moved_and_its_licence_brought(tmp_path):
    write_tree(tmp_path / "source", {"LICENSE": "Terms.\n"})
    split = Split(tmp_path, "# Demo\n\nShort.\n", extra="author: Ann\n")
    assert split["SKILL.md"] == skill(
        "demo", "# Demo\n\nShort.\n", extra="metadata:\n  author: Ann\n"
    )
    assert split["LICENSE"] == "Terms.\n"
    assert "Keys moved under metadata: author" in split["ORIGIN.md"]


def test_in_place_writes_nothing_through_a_symlink_that_leaves_the_skill(tmp_path):
    text = skill("demo", section("Alpha") + section("Beta"))
    write_tree(tmp_path, {"skillc.yaml": "", "demo/SKILL.md": text, "shared/a.md": "# A\n"})
    (tmp_path / "demo/references").symlink_to("../shared")
    before = contents(tmp_path)
    assert "symlink" in skillc("split", tmp_path / "demo", "--in-place", status=3).stderr
    assert contents(tmp_path) == before


def test_a_centred_title_is_the_title(tmp_path):
    title = '<div align="center">\n<img src="https://example.com/a.png">\n\n# Demo\n\n</div>\n\n'
    split = Split(tmp_path, title + section("Option A") + section("Option B"))
    assert split["SKILL.md"].startswith(skill("demo", title))
    assert split["references/option-a.md"].startswith("# Option A\n")


def test_a_long_listing_with_one_definition_is_listed_by_its_comments(tmp_path):
    code = "```\ndef main():\n" + "".join(f"# {name}\n" + "x\n" * 60 for name in ("Load", "Save"))
    split = Split(tmp_path, f"# Demo\n\n## Alpha\n\n{code}```\n\n" + section("Beta"))
    assert "## Contents\n\n- main\n- Load\n- Save\n" in split["references/alpha.md"]
