"""skillq serve, on the wire."""

import base64
import hashlib
import json
import random
import re
import shutil

import pytest
from harness import POSTGRES, ROOT, build, query, run, skill, skillq, write_tree
from mcp_wire import PREFIX, STATELESS, Server

BINARY = bytes(range(256))
LONG = "".join(f"Line {i} of a long, löng file.\n" for i in range(8000))
TREE = {
    "team/deploy/SKILL.md": skill(
        "deploy",
        "# Deploy\n\nRun [it](scripts/run.sh) as [agreed](../../policy.md).\n\n## Steps\n\nShip.\n",
        extra='license: MIT\nmetadata:\n  requires: "login"\n  version: "1.0"\n',
    ),
    "team/deploy/scripts/run.sh": '#!/bin/sh\n. "${0%/*}/../../login/env.sh"\necho "$WHO"\n',
    "team/deploy/assets/a b#%é.bin": BINARY,
    "team/deploy/assets/long.txt": LONG,
    "team/sloppy/wide.md": "# Wide\n\nSaved by Notepad.\n".encode("utf-16"),
    "team/login/SKILL.md": skill("login").replace("\n", "\r\n"),
    "team/login/env.sh": "WHO=robot\n",
    "team/login/sso/SKILL.md": skill("sso"),
    "team/sloppy/SKILL.md": skill("Sloppy Name"),
    "other/sso/SKILL.md": skill("sso"),
    "policy.md": "Ask first.\n",
}


@pytest.fixture(scope="module")
def artifact(tmp_path_factory):
    folder = tmp_path_factory.mktemp("serve")
    return build(write_tree(folder / "tree", TREE), folder / "tree.skb")


@pytest.fixture
def server(artifact):
    with Server(artifact) as running:
        yield running


def tokens(tmp_path, text):
    """The project's estimate, by way of a file in an artifact."""
    tree = write_tree(tmp_path / "count", {"a/SKILL.md": skill("a"), "a/text.txt": text})
    return query("get", build(tree, tmp_path / "count.skb"), "a:text.txt")["tokens"]


@pytest.mark.parametrize(
    ("asked", "agreed"),
    [("2025-06-18", "2025-06-18"), ("2025-11-25", "2025-11-25"), ("1999-01-01", "2025-11-25")],
)
def test_handshake(server, asked, agreed):
    assert server.result("ping", meta=None) == {}
    assert server.code("tools/list", meta=None) == -32602
    hello = server.result("initialize", meta=None, protocolVersion=asked, capabilities={})
    assert hello["protocolVersion"] == agreed
    server.tell({"jsonrpc": "2.0", "method": "notifications/initialized"})
    assert list(server.result("tools/list", meta=None)) == ["tools"]
    assert server.code("resources/read", meta=None, uri="skill://no/SKILL.md") == -32002
    assert server.result("tools/list")["resultType"] == "complete"


def test_stateless(server):
    found = server.result("server/discover")
    assert "2026-07-28" in found["supportedVersions"]
    assert found["capabilities"]["extensions"] == {PREFIX + "skills": {"directoryRead": True}}
    for method in ("server/discover", "tools/list", "resources/list", "resources/templates/list"):
        result = server.result(method)
        assert (result["ttlMs"], result["cacheScope"]) == (0, "private")
        assert result["_meta"][PREFIX + "serverInfo"]["name"] == "skillq"
    error = server.ask("tools/list", meta=STATELESS | {PREFIX + "protocolVersion": "2099"})["error"]
    assert error["code"] == -32022
    assert error["data"] == {"supported": found["supportedVersions"], "requested": "2099"}
    assert server.code("tools/list", meta={PREFIX + "protocolVersion": "2026-07-28"}) == -32602
    assert server.code("ping") == -32601
    assert server.code("resources/read", uri="skill://no/SKILL.md") == -32602


def ping_with(params):
    return b'{"jsonrpc":"2.0","method":"ping","params":' + params + b',"id":7}'


MALFORMED = {
    "cut": (b'{"jsonrpc":"2.0","id":7,', -32700, None),
    "binary": (b"\xff\0\xfe", -32700, None),
    "not-utf-8": (ping_with(b'{"a":"\xff"}'), -32700, 7),
    "deep": (ping_with(b"[" * 100_000 + b"]" * 100_000), -32700, 7),
    "oversized": (ping_with(b'{"a":"' + b'x\\"}' * 1_100_000 + b'"}'), -32600, 7),
    "oversized-string": (ping_with(b'"' + b"\\\\x" * 1_500_000 + b'"'), -32600, 7),
    "oversized-noise": (b"x" * 5_000_000, -32600, None),
    "batch": (b"[" + ping_with(b"{}") + b"]", -32600, None),
    "scalar": (b"7", -32600, None),
    "no-version": ({"id": "a", "method": "ping"}, -32600, "a"),
    "no-method": ({"jsonrpc": "2.0", "id": 7}, -32600, 7),
    "null-id": ({"jsonrpc": "2.0", "id": None, "method": "ping"}, -32600, None),
    "unknown": ({"jsonrpc": "2.0", "id": 7, "method": "skills/burn"}, -32601, 7),
    "listed-params": (ping_with(b"[1]"), -32602, 7),
}


@pytest.mark.parametrize("case", MALFORMED)
def test_a_bad_message_gets_its_error_and_the_server_lives(server, case):
    line, code, request_id = MALFORMED[case]
    response = server.exchange(line)
    assert (response["error"]["code"], response["id"]) == (code, request_id)
    assert server.result("ping", meta=None) == {}


def test_what_needs_no_answer_gets_none(server):
    for line in (b"", b" \r", {"jsonrpc": "2.0", "method": "x"}, {"id": 1, "result": {}}):
        server.tell(line)
    assert server.exchange(b"\xef\xbb\xbf" + ping_with(b"{}") + b"\r")["result"] == {}


def test_any_valid_json_is_understood(server):
    expected = server.text("search", query="deploy")
    assert server.text("search", query="deploy \ud83d", limit=10**30) == expected


def test_random_parameters_always_get_an_answer(server):
    chance = random.Random(3)
    values = [None, True, -1, 0, 1, 2**62, 1.5, [], [1], ["deploy#", "%"], {}, "", "\0", "#", ":"]
    values += ["deploy", "deploy:", "deploy#steps", "sso", "skill://", "skill://team/%", "é" * 300]
    keys = {"bundle": "query budget have", "search": "query limit", "get": "id level offset"}
    for _ in range(1500):
        name = chance.choice([*keys, "neighbours"])
        given = keys.get(name, "id").split()[: chance.randint(1, 3)]
        arguments = {key: chance.choice(values) for key in given}
        assert server.result("tools/call", name=name, arguments=arguments)["content"][0]["text"]
        method = chance.choice(["skills/list", "skills/get", "resources/directory/read"])
        response = server.ask(method, uri=chance.choice(values), cursor=chance.choice(values))
        assert "result" in response or response["error"]["code"] == -32602


def test_tools_are_read_only_and_cheap(server, tmp_path):
    tools = server.result("tools/list")["tools"]
    assert [tool["name"] for tool in tools] == ["bundle", "search", "get", "neighbours"]
    assert all(tool["annotations"]["readOnlyHint"] for tool in tools)
    standing = json.dumps(tools, separators=",:") + server.result("server/discover")["instructions"]
    assert tokens(tmp_path, standing) < 600


def test_bad_arguments_tell_the_model_what_to_mend(server):
    assert "'query' must be a string" in server.text("search", fails=True)
    assert "takes query, limit, earlier, min_confidence." in server.text(
        "search", fails=True, query="a", k=3
    )
    assert "at least 1" in server.text("bundle", fails=True, query="a", budget=0)
    assert "one of: full core summary" in server.text("get", fails=True, id="deploy", level="x")
    assert server.code("tools/call", name="delete") == -32602


def test_search_and_bundle_agree_with_the_command_line(postgres):
    task = "add a column to a large table"
    with Server(postgres, "--budget", 900) as server:
        listed = re.findall(r"(?m)^- ([\w-]+)", server.text("search", query=task, limit=4))
        assert listed == [hit["name"] for hit in query("search", postgres, task, "-k", 4)["skills"]]
        have = "safe-migrations#short-lock-timeout"
        for arguments, flags in (
            ({}, ["--budget", 900]),
            ({"budget": 1500, "have": [have, "gone"]}, ["--budget", 1500, "--have", have]),
        ):
            expected = query("bundle", postgres, task, *flags)["text"]
            assert server.blocks("bundle", query=task, **arguments)[0]["text"] == expected


def test_get(server):
    text, files = server.blocks("get", id="deploy")
    assert text["text"] == TREE["team/deploy/SKILL.md"]
    ids = re.findall("(?m)^- (.*)", files["text"])
    assert len(ids) == 4
    assert all(server.blocks("get", id=each) for each in ids)
    assert server.text("get", id="team/deploy#steps") == "## Steps\n\nShip.\n"
    assert "- deploy#steps" in server.text("get", id="deploy", level="summary")
    assert server.text("get", id="Sloppy Name:wide.md") == "# Wide\n\nSaved by Notepad.\n"
    _, attached = server.blocks("get", id="deploy:assets/a b%23%25é.bin")
    assert base64.b64decode(attached["resource"]["blob"]) == BINARY


def test_a_long_text_comes_in_pages(server):
    pages, offset = [], 0
    while offset is not None:
        page, *note = server.blocks("get", id="deploy:assets/long.txt", offset=offset)
        pages.append(page["text"])
        offset = int(re.search(r"offset (\d+)", note[0]["text"])[1]) if note else None
    assert len(pages) == 4
    assert "".join(pages) == LONG


@pytest.mark.parametrize(
    ("written", "suggested"),
    [
        ("delpoy", "Nearest: deploy"),
        ("team/logn#steps", "Nearest: login"),
        ("deploy#step", "Nearest: deploy#steps"),
        ("deploy:run.sh", "Nearest: deploy:scripts/run.sh"),
        ("how-to-ship-things", "Nearest: deploy"),
        ("sso", "other/sso\nteam/login/sso"),
    ],
)
def test_an_unknown_id_suggests_the_nearest(server, written, suggested):
    assert suggested in server.text("get", fails=True, id=written)
    assert suggested in server.text("neighbours", fails=True, id=written)


def test_neighbours(postgres):
    with Server(postgres) as server:
        around = server.text("neighbours", id="safe-migrations")
        assert "- safe-migrations requires lock-modes (declared): " in around
        assert "- batched-backfills requires safe-migrations (declared)" in around
        assert len(set(around.splitlines())) == len(around.splitlines())
        atom = "safe-migrations#short-lock-timeout"
        lines = server.text("neighbours", id=atom).splitlines()
        assert all(atom in line for line in lines)
        assert any(f"{atom} requires lock-modes#lock-queue" in line for line in lines)


def test_the_extension_serves_exact_files_of_conforming_skills(server):
    entries = {entry["uri"]: entry for entry in server.result("skills/list")["skills"]}
    folders = ["other/sso", "team/deploy", "team/login", "team/login/sso"]
    assert list(entries) == [f"skill://{folder}/SKILL.md" for folder in folders]
    assert [len(entry["resources"]) for entry in entries.values()] == [1, 4, 3, 1]
    assert entries["skill://team/deploy/SKILL.md"]["frontmatter"]["metadata"]["version"] == "1.0"
    for uri, entry in entries.items():
        assert server.result("skills/get", uri=uri)["skill"] == entry
        for file in entry["resources"]:
            (read,) = server.result("resources/read", uri=file["uri"])["contents"]
            data = read["text"].encode() if "text" in read else base64.b64decode(read["blob"])
            assert "sha256:" + hashlib.sha256(data).hexdigest() == file["digest"]
            assert (read["uri"], len(data)) == (file["uri"], file["size"])
    for uri in ("team/sloppy/SKILL.md", "team/deploy/../../policy.md", "team/deploy"):
        assert server.code("skills/get", uri=f"skill://{uri}") == -32602
        assert server.code("resources/read", uri=f"skill://{uri}") == -32602
    assert "Sloppy Name" in server.text("get", id="team/sloppy")


def test_frontmatter_that_a_client_would_refuse_spoils_no_listing(tmp_path):
    files = {
        "2048/SKILL.md": skill("2048"),
        "true/SKILL.md": skill("true"),
        "dated/SKILL.md": skill("dated", description="2024"),
        "endless/SKILL.md": skill("endless", extra="metadata:\n  limit: .inf\n"),
        "42/SKILL.md": skill('"42"'),
    }
    with Server(build(write_tree(tmp_path / "tree", files), tmp_path / "tree.skb")) as server:
        assert [s["frontmatter"]["name"] for s in server.result("skills/list")["skills"]] == ["42"]
        assert "name: 2048" in server.text("get", id="2048")


def test_directories(server):
    children = server.result("resources/directory/read", uri="skill://team/deploy")["resources"]
    assert [(child["uri"], child["mimeType"]) for child in children] == [
        ("skill://team/deploy/SKILL.md", "text/markdown"),
        ("skill://team/deploy/assets", "inode/directory"),
        ("skill://team/deploy/scripts", "inode/directory"),
    ]
    assert server.code("resources/directory/read", uri="skill://team/deploy/SKILL.md") == -32602


def test_paging_a_root_skill_and_the_file_limit(tmp_path):
    names = [f"s{i:03}" for i in range(230)]
    files = {f"{name}/SKILL.md": skill(name) for name in [*names, "huge"]}
    files |= {f"huge/assets/{i}.txt": "" for i in range(512)}
    with Server(build(write_tree(tmp_path / "many", files), tmp_path / "many.skb")) as server:
        pages = [page["skills"] for page in server.pages("skills/list")]
        assert [len(page) for page in pages] == [100, 100, 30]
        assert [entry["frontmatter"]["name"] for page in pages for entry in page] == names
        assert server.code("skills/list", cursor="nonsense") == -32602
    files = {"SKILL.md": skill("solo"), "inner/SKILL.md": skill("inner")}
    with Server(build(write_tree(tmp_path / "solo", files), tmp_path / "solo.skb")) as server:
        uris = [entry["uri"] for entry in server.result("skills/list")["skills"]]
        assert uris == ["skill://solo/SKILL.md", "skill://solo/inner/SKILL.md"]


def everything_said(server, ids):
    """The answers to all that can be asked without naming a hidden skill."""
    said = [server.result("skills/list"), server.result("resources/list")]
    for name in ids:
        said += [server.text("neighbours", id=name), server.text("get", id=name, level="summary")]
        said += [server.text("search", query=name, limit=50)]
        said += [server.text("bundle", query=name, budget=size) for size in (150, 700, 20000)]
        said += [server.ask("resources/directory/read", uri=f"skill://{name}")]
    return json.dumps(said)


@pytest.mark.parametrize(
    "flags",
    [
        ["--exclude", "a/zebra", "--exclude", "zebra-cub", "--exclude", "b/twin"],
        ["--metadata", "team=ours"],
        [],
    ],
    ids=["excluded", "filtered", "manual"],
)
def test_a_hidden_skill_leaks_through_nothing(tmp_path, flags):
    ours, theirs = "metadata:\n  team: ours\n", "" if flags else "disable-model-invocation: true\n"
    edges = "metadata:\n  requires: stable\n  precedes: horse\n  replaced-by: horse\n"
    files = {
        "a/horse/SKILL.md": skill("horse", extra=ours + "  requires: zebra\n"),
        "a/horse/zebra-cub/SKILL.md": skill("zebra-cub", "A horse.\n", extra=theirs),
        "a/stable/SKILL.md": skill("stable", extra=ours),
        "a/twin/SKILL.md": skill("twin", extra=ours),
        "b/twin/SKILL.md": skill("twin", "Zebra.\n", extra=theirs),
        "a/zebra/SKILL.md": skill("zebra", "A horse in a stable.\n", extra=theirs + edges),
        "a/zebra/run.sh": "#!/bin/sh\n",
    }
    built = build(write_tree(tmp_path / "tree", files), tmp_path / "tree.skb")
    with Server(built, *flags, "--materialize", tmp_path / "files") as server:
        said = everything_said(server, ["a/horse", "a/stable", "twin"])
        said = said.replace('"requires": "zebra"', "")  # horse's own frontmatter
        assert "horse" in said
        assert not re.findall("(?i).{0,60}(?:zebra|b/twin)", said)
        assert "zebra" not in server.text("get", fails=True, id="zebr")
        assert server.text("search", query="zebra cub") == "No skill matches."
        for form in ("{}", "a/{}", "{}#_top", "{}:run.sh", "{}:gone"):
            hidden = server.text("get", fails=True, id=form.format("zebra"))
            absent = server.text("get", fails=True, id=form.format("okapi"))
            assert hidden.replace("zebra", "okapi") == absent
        for method in ("skills/get", "resources/read"):
            for folder in ("a/zebra", "a/horse/zebra-cub"):
                assert server.code(method, uri=f"skill://{folder}/SKILL.md") == -32602
    assert list((tmp_path / "files").rglob("horse"))
    assert not list((tmp_path / "files").rglob("zebra*"))
    if not flags:
        with Server(built, "--pin", "zebra") as server:
            assert "A horse in a stable." in server.text("get", id="zebra")


def test_a_path_filter_holds_throughout_the_sample_corpus(postgres):
    shown = [path.parent.name for path in POSTGRES.glob("schema/*/SKILL.md")]
    hidden = {path.parent.name for path in POSTGRES.glob("*/*/SKILL.md")} - set(shown)
    with Server(postgres, "--path", "schema") as server:
        assert len(server.result("skills/list")["skills"]) == len(shown)
        for name in hidden:
            said = server.text("search", query=name) + server.text("get", fails=True, id=name[1:])
            assert not hidden & set(re.findall(r"[\w-]+", said))


def test_materialized_scripts_run(artifact, tmp_path):
    with Server(artifact, "--materialize", "./files/", cwd=tmp_path) as server:
        server.text("search", query="deploy")
        assert not (tmp_path / "files").exists()
        script = re.search(r"(?m)^- (/.*run\.sh)$", server.text("get", id="deploy"))[1]
        assert run(script).stdout == "robot\n"
        (version,) = (tmp_path / "files").iterdir()
        assert sorted(path.name for path in version.iterdir()) == ["policy.md", "team"]

        (version / "team/login/env.sh").write_text("WHO=me\n")
        shutil.rmtree(version / "team/deploy")
        text, note = server.blocks("bundle", query="deploy", budget=300)
        assert f"{version}/team/deploy" in text["text"]
        assert "Changed on disk" in note["text"]
        assert run(script).stdout == "me\n"
        assert tokens(tmp_path, text["text"]) <= 300


def test_a_folder_that_cannot_be_written_is_told(artifact, tmp_path):
    (tmp_path / "file").touch()
    refusal = skillq("serve", artifact, "--materialize", tmp_path / "file", status=3, input="")
    assert "not a folder" in refusal.stderr
    with Server(artifact, "--materialize", tmp_path / "later") as server:
        server.result("tools/list")
        (tmp_path / "later").touch()
        text, note = server.blocks("get", id="login")
        assert "name: login" in text["text"]
        assert note["text"].startswith("Cannot write")


def flipped(data):
    return data[:-200] + bytes([data[-200] ^ 1]) + data[-199:]


def test_it_refuses_to_start_on_damage_or_a_bad_filter(artifact, tmp_path):
    (tmp_path / "bad.skb").write_bytes(flipped(artifact.read_bytes()))
    result = skillq("serve", tmp_path / "bad.skb", status=3, input="")
    assert (result.stdout, "damaged" in result.stderr) == ("", True)
    assert "'gone'" in skillq("serve", artifact, "--exclude", "gone", status=1, input="").stderr


def test_it_follows_the_file_and_outlives_damage(artifact, postgres, tmp_path):
    path, old, new = tmp_path / "live.skb", artifact.read_bytes(), postgres.read_bytes()
    path.write_bytes(old)
    with Server(path) as server:
        assert server.text("get", id="deploy")
        for damaged in (b"", new[: len(new) // 2], flipped(new)):
            path.write_bytes(damaged)
            assert server.text("get", id="deploy")
        assert "still serving the previous artifact" in server.log()
        path.write_bytes(new)
        assert server.text("get", id="lock-modes")
        path.unlink()
        assert server.text("get", id="lock-modes")
        shutil.copy(artifact, tmp_path / "next.skb")
        (tmp_path / "next.skb").rename(path)
        assert server.text("get", id="deploy")


def test_a_short_soak(artifact, postgres):
    soak = ROOT / "tests" / "bench" / "soak_serve.py"
    result = run("python3", soak, postgres, artifact, "--requests", 2000, "--replacements", 12)
    assert json.loads(result.stdout)["answered"] == 2000
