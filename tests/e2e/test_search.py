"""What `skillq search` finds, in what order, and what it says of each hit."""

import json
import os
import random
import struct
from urllib.parse import unquote

import pytest
from harness import build, query, skill, skillc, skillq, write_tree


def meta(**values):
    return "metadata:\n" + "".join(f'  {k.replace("_", "-")}: "{v}"\n' for k, v in values.items())


def library(folder, skills, *flags):
    """Builds {path: (description, body, more frontmatter)}; the last two may be left out."""
    files = {}
    for path, (description, *rest) in skills.items():
        body, extra = (*rest, "", "")[:2]
        files[f"{path}/SKILL.md"] = skill(
            path.split("/")[-1], body or "Go on.\n", description, extra
        )
    return build(write_tree(folder / "tree", files), folder / "skills.skb", *flags)


def hits(artifact, *arguments):
    return {hit["id"]: hit for hit in query("search", artifact, *arguments)["skills"]}


def ids(artifact, *arguments):
    return list(hits(artifact, *arguments))


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    return library(
        tmp_path_factory.mktemp("office"),
        {
            "mail/send": ("Sends the newsletter.", "", meta(requires="login", team="growth")),
            "mail/login": ("Opens a session.", "", meta(requires="vault", team="core")),
            "ops/vault": ("Keeps secrets.", "", meta(team="core")),
            "ops/wipe": ("Erases disks.", "", "disable-model-invocation: true\n"),
            "ops/fax": ("Transmits facsimiles.", "", meta(replaced_by="scan")),
            "ops/scan": ("Digitises paper.",),
            "web/tabs": ("Indents source with tabs.", "", meta(conflicts="spaces")),
            "web/spaces": ("Indents source with spaces.",),
            "web/charts": ("Plots with d3.js.", "Call `renderTooltip`. Un café. 数据库迁移\n"),
            "web/bake": ("Bakes bread.", "", meta(see_also="flour")),
            "web/flour": ("Mills grain.", "", meta(enhances="sieve")),
            "web/sieve": ("Removes lumps.",),
        },
    )


@pytest.mark.parametrize("text", ["D3js", "tooltips", "render_tooltip", "CAFE", "迁移", "plotting"])
def test_a_word_is_found_however_it_is_written(office, text):
    assert ids(office, text) == ["web/charts"]


@pytest.mark.parametrize("text", ["zzyzx", "the zzyzx of a qwxyz", "?!", " "])
def test_a_query_that_matches_nothing_returns_nothing(office, text):
    assert ids(office, text) == []


def test_prerequisites_follow_the_hit_that_needs_them(office):
    found = hits(office, "newsletter")
    assert list(found) == ["mail/send", "mail/login", "ops/vault"]
    assert [hit["why"] for hit in found.values()] == [
        "matches newsletter",
        "required by send",
        "required by login",
    ]
    assert ids(office, "newsletter", "--without", "close", "--without", "spread") == ["mail/send"]


def test_why_gives_the_edges_that_rank_came_by(office):
    why = hits(office, "bread")["web/sieve"]["why"]
    assert why == "reached by bake -see-also-> flour -enhances-> sieve"
    assert hits(office, "grain")["web/bake"]["why"] == "reached by flour <-see-also- bake"


def test_why_names_no_hidden_skill(office):
    assert "flour" not in hits(office, "bread", "--exclude", "flour")["web/sieve"]["why"]


def test_only_the_better_of_two_conflicting_skills_comes(office):
    assert ids(office, "indent source with tabs") == ["web/tabs"]
    assert ids(office, "indent source with spaces") == ["web/spaces"]
    assert ids(office, "indent source with tabs", "--pin", "spaces") == ["web/spaces"]


def test_a_hit_goes_to_its_successor(office):
    found = hits(office, "facsimile")
    assert list(found) == ["ops/scan"]
    assert found["ops/scan"]["why"].startswith("replaces fax")
    assert ids(office, "facsimile", "--exclude", "scan") == ["ops/fax"]


def test_a_manual_skill_comes_only_when_pinned(office):
    assert ids(office, "erase disks") == []
    assert ids(office, "erase disks", "--seed", "wipe") == []
    assert ids(office, "paper", "--pin", "wipe") == ["ops/wipe", "ops/scan"]


def test_a_pin_lifts_no_filter_or_exclusion(office):
    assert ids(office, "--pin", "scan", "--path", "web") == []
    assert ids(office, "--pin", "scan", "--exclude", "scan") == []


@pytest.mark.parametrize(
    ("view", "expected"),
    [
        (["--path", "mail"], ["login", "send"]),
        (["--path", "./mail/"], ["login", "send"]),
        (["--path", "mai"], []),
        (["--path", "*/s*", "--path", "ops/**"], ["send", "vault"]),
        (["--path", "**/mail/**/send"], ["send"]),
        (["--path", "**/ail/*"], []),
        (["--path", "**/*i*/*n"], ["login"]),
        (["--path", "*n"], []),
        (["--path", "."], ["login", "send", "vault"]),
        (["--metadata", "team=core"], ["login", "vault"]),
        (["--metadata", "team=core", "--metadata", "team=growth"], ["login", "send", "vault"]),
        (["--metadata", "team=core", "--metadata", "requires=vault"], ["login"]),
        (["--metadata", "team=core", "--path", "ops"], ["vault"]),
    ],
)
def test_a_view_narrows_the_hits(office, view, expected):
    found = ids(office, "newsletter session secrets", *view)
    assert sorted(path.split("/")[-1] for path in found) == expected


def test_seeds_are_weighed_against_the_best_match(office):
    assert ids(office, "paper", "--seed", "charts=0.5") == ["ops/scan", "web/charts"]
    assert ids(office, "paper", "--seed", "charts=2") == ["web/charts", "ops/scan"]
    assert hits(office, "--seed", "login=1e300")["ops/vault"]["why"] == "required by login"
    assert "nobody" in skillq("search", office, "--seed", "nobody", status=None).stderr


def test_words_in_a_row_beat_the_same_words_apart(tmp_path):
    artifact = library(
        tmp_path,
        {
            "one": ("Helps.", "Drop a table, then lock an index.\n"),
            "two": ("Helps.", "Lock a table, then drop an index.\n"),
        },
    )
    assert ids(artifact, "lock the tables")[0] == "two"
    assert ids(artifact, "drop the tables")[0] == "one"


def test_hits_that_are_merged_away_leave_room_for_others(tmp_path):
    old = {f"old{i}": ("Widget widget widget.", "", meta(replaced_by="new")) for i in range(60)}
    artifact = library(tmp_path, {**old, "new": ("Gadget.",), "other": ("One mere widget here.",)})
    assert ids(artifact, "widget") == ["new", "other"]


@pytest.mark.parametrize("folder", ['say"so', "back\\slash", "café", "tab\there"])
def test_any_name_comes_back_whole_in_json(tmp_path, folder):
    files = {f"{folder}/SKILL.md": skill("kettle", description="Boils water.")}
    artifact = build(write_tree(tmp_path / "tree", files), tmp_path / "x.skb")
    [hit] = hits(artifact, "water").values()
    assert hit["path"] == query("list", artifact)["skills"][0]["path"]
    assert unquote(hit["path"]) == folder


def test_a_long_chain_and_a_hub(tmp_path):
    chain = {f"s{i}": (f"Step w{i}x.", "", meta(requires=f"s{i + 1} hub")) for i in range(400)}
    artifact = library(tmp_path, {**chain, "s400": ("Last.",), "hub": ("Centre.",)})
    found = ids(artifact, "w100x", "-k", "30")
    assert set(found) >= {"hub", *(f"s{i}" for i in range(100, 110))}
    assert set(ids(artifact, "w100x", "-k", "1000")) >= {f"s{i}" for i in range(100, 401)}
    assert ids(artifact, "centre")[0] == "hub"


def test_vectors_change_nothing_in_a_small_tree(office):
    for text in ["newsletter secrets", "indent, then plot", "bread and paper"]:
        assert hits(office, text) == hits(office, text, "--without", "semantic")


TOPICS, EACH = 130, 10


@pytest.fixture(scope="module")
def topics(tmp_path_factory):
    """Each skill uses some of its topic's words, and two of its own."""
    rng = random.Random(1)
    skills = {}
    for i in range(EACH * TOPICS):
        words = [f"t{i % TOPICS}w{w}" for w in rng.sample(range(14), 13)]
        noise = [f"n{rng.randrange(300)}" for _ in range(6)]
        skills[f"s{i}"] = (f"Does only{i} and just{i}.", " ".join(6 * words + noise) + "\n")
    folder = tmp_path_factory.mktemp("topics")
    return library(folder, skills, "-j", "2"), folder / "tree"


def test_learned_vectors_find_skills_that_share_no_word_with_the_query(topics):
    artifact, _ = topics
    found = hits(artifact, "only7", "--without", "spread", "-k", "6")
    assert len(found) == 6 and all(int(path[1:]) % TOPICS == 7 for path in found)
    assert "meaning" in list(found.values())[-1]["why"]
    assert ids(artifact, "only7", "--without", "spread", "--without", "semantic") == ["s7"]


def test_term_vectors_alone_find_the_topic(topics):
    found = ids(topics[0], "t9w1 t9w2 t9w3 t9w4", "--without", "lexical", "-k", "5")
    assert len(found) == 5 and all(int(path[1:]) % TOPICS == 9 for path in found)


def test_similar_skills_are_linked(topics):
    edges = [e for e in query("edges", topics[0])["edges"] if e["verb"] == "similar-to"]
    assert len(edges) >= EACH * TOPICS and {edge["origin"] for edge in edges} == {"inferred"}
    assert all((int(e["from"][1:]) - int(e["to"][1:])) % TOPICS == 0 for e in edges)


def test_a_view_reaches_skills_far_below_the_best(topics):
    better = " ".join(f"t{t}w{w}" for t in range(10) for w in range(4))
    assert "s50" not in ids(topics[0], better + " t50w0 t50w1", "-k", "60")
    assert ids(topics[0], better + " t50w0 t50w1", "--path", "s50") == ["s50"]


@pytest.mark.parametrize("level", ["scalar", pytest.param("avx2", marks=pytest.mark.threads)])
def test_bytes_and_rankings_depend_on_no_thread_count_or_instruction_set(topics, tmp_path, level):
    artifact, tree = topics
    env = {**os.environ, "SKILLRT_SIMD": level}
    skillc("build", tree, "-o", tmp_path / "other.skb", "-j", "1", env=env)
    assert (tmp_path / "other.skb").read_bytes() == artifact.read_bytes()
    batch = "".join(
        json.dumps({"id": i, "query": f"t{i}w1 only{3 * i}, n{i} and"}) + "\n"
        for i in range(TOPICS)
    )
    search = ["search", artifact, "--batch", "-", "--json"]
    assert skillq(*search, input=batch, env=env).stdout == skillq(*search, input=batch).stdout


def write_model(folder, senses):
    """A Model2Vec model with one dimension for each group of words."""
    words = [(word, sense) for sense, group in enumerate(senses) for word in group.split()]
    rows = [[0] * len(senses)] + [[s == sense for s in range(len(senses))] for _, sense in words]
    data = b"".join(struct.pack(f"<{len(row)}f", *row) for row in rows)
    tensor = {"dtype": "F32", "shape": [len(rows), len(senses)], "data_offsets": [0, len(data)]}
    header = json.dumps({"embeddings": tensor}).encode()
    vocabulary = {"[UNK]": 0} | {word: i + 1 for i, (word, _) in enumerate(words)}
    tokenizer = {
        "normalizer": {"type": "BertNormalizer", "lowercase": True},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": vocabulary,
        },
    }
    files = {
        "config.json": "{}",
        "tokenizer.json": json.dumps(tokenizer),
        "model.safetensors": struct.pack("<Q", len(header)) + header + data,
    }
    return write_tree(folder, files)


def test_a_pretrained_model_finds_a_synonym_and_no_gibberish(tmp_path):
    model = write_model(tmp_path / "model", ["car automobile q ##q", "bread loaf", "violin"])
    skills = {"garage": ("Mends a car.",), "bakery": ("Makes bread.",)}
    artifact = library(tmp_path, skills, "--embed-model", model)
    (model / "model.safetensors").unlink()
    assert ids(artifact, "automobile") == ["garage"]
    assert query("bundle", artifact, "automobile")["skills"][0]["id"] == "garage"
    assert ids(artifact, "a loaf") == ["bakery"]
    assert ids(artifact, "violin") == ids(artifact, "qqqq") == []
    failed = skillc("build", tmp_path / "tree", "-o", artifact, "--embed-model", model, status=None)
    assert failed.returncode != 0 and "model.safetensors" in failed.stderr
