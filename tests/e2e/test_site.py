"""skillc site: its pages, its discovery index, and what it does to a folder."""

import hashlib
import json
import os
import random
import re
import shlex
import shutil
import zipfile

import pytest
from harness import POSTGRES, build, commit, query, skill, skillc, write_tree
from web import Page, read_pages

ENTRY = "skills/a/index.html"


def make_site(folder, files, *flags, status=0):
    shutil.rmtree(folder / "tree", ignore_errors=True)
    build(write_tree(folder / "tree", files), folder / "lib.skb")
    return skillc("site", folder / "lib.skb", folder / "site", *flags, status=status)


def page_of(folder, body, more=None):
    make_site(folder, {"a/SKILL.md": skill("a", body), **(more or {})})
    return Page(folder / "site" / ENTRY)


def snapshot(folder):
    return {str(p.relative_to(folder)): p.is_file() and p.read_bytes() for p in folder.rglob("*")}


def needs(*names):
    return f"metadata:\n  requires: {' '.join(names)}\n" if names else ""


@pytest.fixture(scope="module")
def sample(postgres, tmp_path_factory):
    site = tmp_path_factory.mktemp("host") / "deep/path"
    skillc("site", postgres, site)
    return site


def test_every_link_leads_to_a_page_and_an_anchor(sample):
    pages, reached = read_pages(sample), set()
    for page in pages.values():
        assert len(page.ids) == len(set(page.ids))
        for url in page.urls():
            if not url.startswith("https://"):
                path, fragment = page.follow(url)
                assert path.is_file() and sample in path.parents, (page.path, url)
                assert not fragment or fragment in pages[path].ids, (page.path, url)
                reached.add(path)
    assert reached >= set(pages)


def test_pages_show_every_atom_and_every_edge_both_ways(sample, postgres):
    pages = read_pages(sample)
    other_files = sum(not page.find("div", "columns") for page in pages.values()) - 1
    atoms = sum(len(page.find("section", "atom")) for page in pages.values())
    assert atoms + other_files == query("info", postgres)["atoms"]
    for edge in query("edges", postgres)["edges"]:
        for here, there in [(edge["from"], edge["to"]), (edge["to"], edge["from"])]:
            listed = pages[sample / "skills" / here / "index.html"].find("dd")
            assert here == there or any(there.split("/")[-1] in e["text"] for e in listed)


@pytest.mark.threads
def test_the_same_artifact_gives_the_same_site(sample, postgres, tmp_path):
    skillc("site", postgres, tmp_path, "-j1", env={**os.environ, "TZ": "EAST-14"})
    assert snapshot(tmp_path) == snapshot(sample)


def test_links_find_files_skills_and_anchors(tmp_path):
    body = (
        "[one](refs/a%20b.md#usage-1) [two](../b/) [three](../b/SKILL.md#kept) [four][far]\n"
        "[five](<refs/a b.md#mine>)\n"
        "`refs/a b.md` [gone](absent.md) [web](https://example.invalid/?a=1&amp;b=2)\n"
        "[root]({baseDir}/run.sh) ![drawn](p.svg) ![shot](p.PNG) https://example.invalid/bare.\n\n"
        "# Later\n\nText.\n\n[far]: ../notes.md#spot\n"
    )
    more = {
        "a/refs/a b.md": "# A\n\n## Usage\n\nOne.\n\n# B {#mine}\n\n## Usage\n\nTwo.\n",
        "a/run.sh": "#!/bin/sh\n",
        "a/p.svg": "<svg/>",
        "a/p.PNG": b"\x89PNG",
        "b/SKILL.md": skill("b", "<!-- atom: rule id=kept -->\nNever guess.\n"),
        "notes.md": 'Intro.\n\n<a name="spot"></a>Here.\n',
    }
    page = page_of(tmp_path, body, more)
    links = {e["text"]: e["href"] for e in page.find("a")}
    for text, title, anchor in [
        ("one", "refs/a b.md", "usage-1"),
        ("two", "b", ""),
        ("five", "refs/a b.md", "mine"),
        ("three", "b", "kept"),
        ("four", "../notes.md", "spot"),
        ("refs/a b.md", "refs/a b.md", ""),
        ("root", "run.sh", ""),
    ]:
        path, fragment = page.follow(links[text])
        assert (Page(path).find("h1")[0]["text"], fragment) == (title, anchor)
        assert not anchor or anchor in Page(path).ids
    assert links["web"] == "https://example.invalid/?a=1&b=2"
    assert "https://example.invalid/bare" in links and "gone" not in links
    images = {e["alt"]: e["src"] for e in page.find("img")}
    assert images["drawn"] == "data:image/svg+xml;base64,PHN2Zy8+"
    assert page.follow(images["shot"])[0].read_bytes() == b"\x89PNG"


def test_a_link_to_a_folder_leads_to_what_is_in_it(tmp_path):
    body = "[own](refs) [deep](./refs/x/) [other](../g/b/bin/) [group](../g) [all](..) [no](ref/)\n"
    more = {"a/refs/1.md": "1", "a/refs/x/2.md": "2", "g/b/SKILL.md": skill("b"), "g/b/bin/r": "r"}
    page = page_of(tmp_path, body, more)
    links = {e["text"]: e["href"] for e in page.find("a")}
    for text, first in [("own", "refs/1.md"), ("deep", "refs/x/2.md"), ("other", "bin/r")]:
        path, anchor = page.follow(links[text])
        assert [e["text"].split()[0] for e in Page(path).find("li") if e.get("id") == anchor] == [
            first
        ]
    assert (links["group"], links["all"]) == ("../../index.html?in=g", "../../index.html?in=")
    assert [e["text"] for e in page.find("span", "dead")] == ["no"]


def test_a_link_to_a_missing_anchor_is_marked(tmp_path):
    body = "[here](#none) [there](r.md#none) [top](#top) [case](r.md#ÜBER) [line](s.sh#L2)\n"
    page = page_of(tmp_path, body, {"a/r.md": "Text.\n\n# Über\n", "a/s.sh": "ls\n"})
    assert [e["text"] for e in page.find("span", "dead")] == ["here"]
    assert [(e["text"], e["href"]) for e in page.find("a", "dead")] == [("there", "r-md.html")]
    links = {e["text"]: page.follow(e["href"]) for e in page.find("a")}
    assert [links[text][1] for text in ["top", "case", "line"]] == ["", "über", ""]


AS_ON_GITHUB = {
    "Text\n|a|\n|---|\n|b|\n": "<p>Text</p><table><tr><th>a</th></tr><tr><td>b</td></tr></table>",
    "a|b\n-:|-\n": "<table><tr><th>a</th><th>b</th></tr></table>",
    "> T\n> |a|\n> |-|\n": "<blockquote><p>T</p><table><tr><th>a</th></tr></table></blockquote>",
    "- Text\n  |a|\n  |-|\n": "<ul><li><p>Text</p><table><tr><th>a</th></tr></table></li></ul>",
    "|a|\n|-|\n```\nb\n```\n": "<table><tr><th>a</th></tr></table><pre><code>b</code></pre>",
    "||`a\\|b`|\n|-|-|\n": "<table><tr><th></th><th><code>a|b</code></th></tr></table>",
    "|a|b|\n|---|\n": "<table><tr><th>a</th><th>b</th></tr></table>",
    "    Text\n    ||a|\n    |-|-|\n": "<pre><code>Text||a||-|-|</code></pre>",
    "> [!CAUTION]\n> Hot.\n": "<blockquote><b>Caution</b><p>Hot.</p></blockquote>",
    "> [!NOTE] Not alone.\n": "<blockquote><p>[!NOTE] Not alone.</p></blockquote>",
    "~~a~~ ~b~\n": "<p><del>a</del> <del>b</del></p>",
    "(~5) **~6** (~7)\n": "<p>(~5) <strong>~6</strong> (~7)</p>",
    "(http://h/a_(b)), www.h.\n": "<p>(<a>http://h/a_(b)</a>), <a>www.h</a>.</p>",
    "**http://h/~a?b=1&c=2**\n": "<p><strong><a>http://h/~a?b=1&amp;c=2</a></strong></p>",
    "A[^1] [^2]\n\n[^1]: B\n": "<p>A<sup><a>1</a></sup> [^2]</p><p><span>1.</span> B</p>",
}


def test_markdown_is_shown_as_on_github(tmp_path):
    page_of(tmp_path, "[a](http://h/~b?c&d)", {f"a/{i}.md": t for i, t in enumerate(AS_ON_GITHUB)})
    assert "http://h/~b?c&d" in Page(tmp_path / "site" / ENTRY).urls()
    for i, expected in enumerate(AS_ON_GITHUB.values()):
        html = (tmp_path / f"site/skills/a/{i}-md.html").read_text().replace("\n", "")
        prose = "".join(re.findall('class="prose">(.*?)</section>', html))
        assert re.sub('</?div.*?>| [a-z]+="[^"]*"', "", prose) == expected


def test_a_skill_lists_its_steps_rules_and_checks_with_their_edges(tmp_path):
    body = (
        "## Back up\n<!-- atom: method id=save validates-with=#count -->\nCopy it.\n\n"
        "## Words\n<!-- atom: term -->\nA word.\n\n"
        "## Care\n<!-- atom: rule -->\nNever guess.\n\n"
        "## Count rows\n<!-- atom: check id=count -->\nCompare them.\n"
    )
    text = " ".join(page_of(tmp_path, body).find("details", "structure")[0]["text"].split())
    assert re.match(
        "Inside: 1 step, 1 rule, 1 check ?Steps Back up #save ?validates with #count "
        "Rules Care.* Checks Count rows #count ?validates #save$",
        text,
    )


def test_a_skill_shows_its_licence_and_inventory(tmp_path):
    body = "# A\n\nText.\n\n## Run\n\n```sh\ncurl -H $API_KEY https://api.weather.invalid/x\n```\n"
    licence = (POSTGRES / "LICENSE").read_text()
    more = {
        "LICENSE": licence,
        "b/SKILL.md": skill("b", extra="license: <Mine>\n"),
        "b/LICENSE": "B",
    }
    page = page_of(tmp_path, body, more)
    assert page.find("section", "source")[0]["text"].endswith("MIT")
    rows = Page(tmp_path / "site/index.html").find("a", "row")
    assert [row["text"].split(" · ")[1] for row in rows] == ["MIT", "<Mine>"]
    listed = {e["text"]: e["href"] for e in page.find("a") if e.get("title") == "SKILL.md:13"}
    assert listed == dict.fromkeys(["curl", "api.weather.invalid", "API_KEY"], "#run")
    for name, text in [("a", licence), ("b", "B")]:
        with zipfile.ZipFile(tmp_path / f"site/.well-known/agent-skills/{name}.zip") as archive:
            assert archive.namelist() == ["LICENSE", "SKILL.md"]
            assert archive.read("LICENSE").decode() == text


def test_a_skill_from_another_repository_shows_where_it_is_from(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    pinned = commit(write_tree(tmp_path / "theirs", {"pdf/SKILL.md": skill("pdf")}))
    config = "sources:\n  acme:\n    git: ../theirs\n"
    tree = write_tree(tmp_path / "ours", {"a/SKILL.md": skill("a"), "skillc.yaml": config})
    skillc("lock", tree)
    skillc("site", build(tree, tmp_path / "lib.skb"), tmp_path / "site")
    own, other = (Page(tmp_path / f"site/skills/{p}/index.html") for p in ["a", "acme/pdf"])
    assert "this library" in [e["text"] for e in own.find("dd")]
    assert {"@acme", "../theirs", pinned} <= {e["text"] for e in other.find("dd")}


def test_atoms_show_their_kinds_costs_and_edges(tmp_path):
    body = "<!-- atom: rule id=x requires=#y -->\nBe brief.\n\n<!-- atom: term id=y -->\nA word.\n"
    page = page_of(tmp_path, body + "\n<!-- an agent reads this -->\n")
    atoms = {e["id"]: e["text"] for e in page.find("section", "atom")}
    assert re.match(r"rule \d+ tokens.*Be brief\.\s*requires #y", atoms["x"], re.DOTALL)
    assert re.match(r"term \d+ tokens.*A word\..*required by #x", atoms["y"], re.DOTALL)
    assert [e["text"] for e in page.find("div", "raw")] == ["<!-- an agent reads this -->"]


def test_a_list_that_spans_atoms_keeps_counting(tmp_path):
    page = page_of(tmp_path, "".join(f"1. step {i} {'word ' * 60}\n" for i in range(1, 31)))
    lists = page.find("ol")
    assert len(lists) > 1
    assert all(e["text"].startswith(f"step {e['start']} ") for e in lists)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    text = skill("a", "# Größe\n\n- [x] done\n\n```sh\nls\n```\n")
    plain = page_of(tmp_path, "", {"a/SKILL.md": text}).find("article")
    saved = text.replace("\n", "\r\n").encode(encoding)
    assert page_of(tmp_path, "", {"a/SKILL.md": saved}).find("article") == plain


def test_random_markdown_stays_text(tmp_path):
    pieces = [
        *["\n", "\n\n", "# ", "- ", "1. ", "> ", "    ", "```", "`", "*", "**", "word ", "\\", "|"],
        *["[", "](", ")", "![", "]: ", "<", ">", '"', "'", "&quot;", "&#106;", "\n|-|-|\n", "\t"],
        *["<script>", "<img src=x onerror=y>", "<!--", "-->", "\n<!-- -->\n", '<a id="', "<pre>"],
        *["~", "~~", "[^a]", "\n[^a]: ", "\n> [!TIP]\n", "www.h", "(", "||", "\n|a|\n|-|\n"],
        *["javascript:x", "[a](JaVa&#115;cript:x)", "<data:x>", "[b](//h)", "http://h/", "\x01"],
    ]
    rng = random.Random(5)
    files = {f"a/{i}.md": "".join(rng.choices(pieces, k=120)) for i in range(300)}
    page_of(tmp_path, "Text.\n", files)
    pages = read_pages(tmp_path / "site")
    assert len(pages) == 302
    for page in pages.values():
        assert [e["src"].rsplit("/")[-1] for e in page.find("script")] == ["site.js"]
        assert [e["src"].rsplit("/")[-1] for e in page.find("img")] == ["icon.svg"]
        assert not any(key.startswith(("on", "style")) for e in page.elements for key in e)
        for path, anchor in (page.follow(u) for u in page.urls() if not u.startswith("http://")):
            assert path.is_file() and (not anchor or anchor in pages[path].ids), page.path


def test_a_repeated_drawing_does_not_swell_its_page(tmp_path):
    drawing = f"<svg>{' ' * 200_000}</svg>"
    make_site(tmp_path, {"a/SKILL.md": skill("a", "![x](p.svg)\n\n" * 500), "a/p.svg": drawing})
    assert (tmp_path / "site" / ENTRY).stat().st_size < 10_000_000


def test_any_path_gets_a_page_of_its_own(tmp_path):
    names = ["index", "index.html", "x.md", "X.md", "x-md", "s.php", ".htaccess", "é#?%.txt", "b/f"]
    files = {f"a/{name}": name for name in names}
    files |= {f"{id}/SKILL.md": skill("a") for id in ["a", "A", ".a", "a/b", "n" * 255]}
    make_site(tmp_path, {"SKILL.md": skill("root"), **files})
    written = [p for p in (tmp_path / "site/skills").rglob("*") if p.is_file()]
    assert sum(p.suffix == ".html" for p in written) == len(files) + 1
    assert all(re.fullmatch(r"[\w-]+\.(html|zip)", p.name) for p in written)
    assert len({str(p).lower() for p in written}) == len(written)


def test_the_picture_of_a_hub_or_a_chain_stays_small(tmp_path):
    files = {f"c{i}/SKILL.md": skill(f"c{i}", extra=needs(f"c{i + 1}")) for i in range(12)}
    files |= {f"u{i}/SKILL.md": skill(f"u{i}", extra=needs("c12")) for i in range(100)}
    make_site(tmp_path, {"c12/SKILL.md": skill("c12"), **files})
    hub, head = (Page(tmp_path / f"site/skills/{name}/index.html") for name in ["c12", "c0"])
    assert len(hub.find("a", "box")) <= 14
    assert sum(e["text"].endswith("declared") for e in hub.find("dd")) == 101
    chain = [e["text"] for e in head.find("a", "verb-requires")]
    assert [text.split()[0] for text in chain] == ["c1", "c2", "c3", "c4"]
    assert chain[-1].endswith("+1 beyond")
    order = head.find("ol", "costs")[0]["text"].split()[::2]
    assert order == [f"c{i}" for i in range(12, -1, -1)]


def test_a_base_url_gives_commands_that_need_no_script(tmp_path):
    files = {"a/SKILL.md": skill("a", extra=needs("b")), "b/SKILL.md": skill("b")}
    make_site(tmp_path, files, "--base-url", "https://example.invalid/it's/")
    page = Page(tmp_path / "site" / ENTRY)
    blocks = [e for e in page.find("div", "code") if "hidden" not in e]
    client, own = (shlex.split(e["text"]) for e in blocks)
    assert client == ["npx", "skills", "add", "https://example.invalid/it's", "--skill", "b", "a"]
    assert own[2] == "https://example.invalid/it's/all-skills.skb"
    assert (tmp_path / "site/all-skills.skb").read_bytes() == (tmp_path / "lib.skb").read_bytes()


@pytest.mark.parametrize("url", ["", "example.invalid", "https://", "http://h/a b", "http://h/?a"])
def test_a_base_url_must_be_a_web_address(postgres, tmp_path, url):
    assert "--base-url" in skillc("site", postgres, tmp_path, "--base-url", url, status=2).stderr
    assert not os.listdir(tmp_path)


def test_a_zip_is_offered_with_those_of_its_prerequisites(sample):
    page = Page(sample / "skills/schema/safe-migrations/index.html")
    zips = [page.follow(e["href"])[0] for e in page.find("a") if "download" in e]
    order = page.find("ol", "costs")[0]["text"].split()[::2]
    assert len(order) > 2 and [path.stem for path in zips] == order[-1:] + order[:-1]
    assert all("SKILL.md" in zipfile.ZipFile(path).namelist() for path in zips)


def test_the_discovery_index_lists_each_valid_name_once(tmp_path):
    files = {
        "a/skill.md": skill("a", "[out](../out.md)\n", description="😀" * 600),
        "a/bin/run": "#!/bin/sh\n",
        "a/inner/SKILL.md": skill("inner"),
        "a-b/SKILL.md": skill("Not Valid"),
        "deep/er/inner/SKILL.md": skill("inner"),
        "out.md": "Outside.\n",
    }
    assert "2 left out of the discovery index" in make_site(tmp_path, files).stderr
    folder = tmp_path / "site/.well-known/agent-skills"
    index = json.loads((folder / "index.json").read_text())
    assert index["$schema"] == "https://schemas.agentskills.io/discovery/0.2.0/schema.json"
    assert [(e["name"], e["type"]) for e in index["skills"]] == [
        ("a", "archive"),
        ("inner", "archive"),
    ]
    assert index["skills"][0]["description"] == "😀" * 512
    for entry in index["skills"]:
        digest = hashlib.sha256((folder / entry["url"]).read_bytes()).hexdigest()
        assert entry["digest"] == f"sha256:{digest}"
    with zipfile.ZipFile(folder / "a.zip") as archive:
        modes = {i.filename: i.external_attr >> 16 & 0o777 for i in archive.infolist()}
    assert modes == {"SKILL.md": 0o644, "bin/run": 0o755, "inner/SKILL.md": 0o644}


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_a_new_site_removes_only_its_own_stale_files(tmp_path, ending):
    site, kept = tmp_path / "site", {"a/SKILL.md": skill("a")}
    make_site(tmp_path, {**kept, "a/old.md": "Old.\n", "x/b/SKILL.md": skill("b")})
    mine = {"CNAME": "mine", "skills/a/notes.html": "mine", ".well-known/security.txt": "mine"}
    write_tree(site, mine)
    listing = site / ".skillc-site"
    listing.write_bytes(listing.read_bytes().replace(b"\n", ending))
    make_site(tmp_path, kept)
    skillc("site", tmp_path / "lib.skb", tmp_path / "fresh")
    assert snapshot(site) == snapshot(write_tree(tmp_path / "fresh", mine))


@pytest.mark.parametrize("name", ["index.html", ENTRY, ".skillc-site"])
def test_a_foreign_file_in_the_way_stops_everything(tmp_path, name):
    site, files = write_tree(tmp_path / "site", {name: "mine"}), {"a/SKILL.md": skill("a")}
    before = snapshot(site)
    assert name in make_site(tmp_path, files, status=1).stderr
    assert snapshot(site) == before
    make_site(tmp_path, files, "--force")
    assert (site / name).read_text() != "mine"


def test_nothing_is_written_or_removed_outside_the_site(tmp_path):
    site, files = tmp_path / "site", {"a/SKILL.md": skill("a")}
    elsewhere = write_tree(tmp_path / "elsewhere", {"file": "mine"})
    make_site(tmp_path, files)
    (site / "link").symlink_to(elsewhere)
    with (site / ".skillc-site").open("a") as listing:
        listing.write(f"../elsewhere/file\nlink/file\n{elsewhere}/file\n")
    make_site(tmp_path, files)
    shutil.rmtree(site / "skills")
    (site / "skills").symlink_to(elsewhere)
    assert "symlink" in make_site(tmp_path, files, "--force", status=1).stderr
    assert snapshot(elsewhere) == {"file": b"mine"}


def test_names_that_no_archive_may_hold_are_refused_before_anything_is_written(tmp_path):
    files = {f"{name}/SKILL.md": skill(name) for name in "abc"}
    files |= {"b/..\\x": "x", "c/y\\.git\\config": "y"}
    assert make_site(tmp_path, files, status=1).stderr.count("unsafe to unpack") == 2
    assert not (tmp_path / "site").exists()
