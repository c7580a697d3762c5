"""The command line's JSON, MCP, Python and Node give the same answers under the same names."""

import dataclasses
import json
import os
import re

import pytest
from harness import commit, query, run, skill, skillc, skillq, write_tree
from mcp_wire import Server
from packages import node_project, skillrt, unsanitized  # noqa: F401

TASK = "add a column to a large table"
FLAGS = {"paths": "--path", "seeds": "--seed"}
ONLY_IN_JSON = {"path", "skill", "kind", "file", "first_line", "last_line", "binding"}  # see find()
OF_THE_SERVER = {"without", "pin", "exclude", "paths", "materialize"}
OF_A_BUNDLE = {"budget", "max_bytes", "have", "delivered", "materialize", "format"}
NOT_IN_MCP = {"max_bytes", "format", "seeds", "limit"}
NODE = """
const library = require("skillrt").open(process.argv[1]);
console.log(JSON.stringify(JSON.parse(process.argv[2]).map(([text, searching, bundling]) =>
  [library.search(text, { why: true, ...searching }), library.bundle(text, bundling)])));
"""


def flags_for(options):
    for key, value in options.items():
        if isinstance(value, dict):
            value = [f"{name}={weight}" for name, weight in value.items()]
        for each in value if isinstance(value, list) else [value]:
            yield from (FLAGS.get(key, "--" + key.replace("_", "-")), each)


def part(options, keys, inside=True):
    return {key: value for key, value in options.items() if (key in keys) == inside}


def camel(options):
    return {re.sub(r"_(.)", lambda m: m[1].upper(), key): value for key, value in options.items()}


def snake(members):
    return {re.sub(r"[A-Z]", lambda m: "_" + m[0].lower(), key): v for key, v in members.items()}


def assert_holds(actual, expected):
    """Whatever the JSON says, a package says too."""
    if isinstance(expected, dict):
        for key in expected.keys() - ONLY_IN_JSON:
            assert_holds(actual[key], expected[key])
    elif isinstance(expected, list):
        for pair in zip(actual, expected, strict=True):
            assert_holds(*pair)
    else:
        assert actual == (pytest.approx(expected, 1e-5) if type(expected) is float else expected)


def assert_mcp_agrees(artifact, text, options, hits, bundle):
    arguments = part(options, OF_THE_SERVER, False)
    with Server(artifact, *flags_for(part(options, OF_THE_SERVER))) as server:
        listing = server.text("search", query=text, **part(arguments, OF_A_BUNDLE, False))
        blocks = [block["text"] for block in server.blocks("bundle", query=text, **arguments)]
    found = re.findall(r"(?m)^- ([\w-]+).* \(confidence (.*)\)$", listing)
    assert [name for name, _ in found] == [hit["name"] for hit in hits]
    confidences = [float(confidence) for _, confidence in found]
    assert confidences == pytest.approx([hit["confidence"] for hit in hits], abs=0.0051)
    token = [f"delivered: {bundle['delivered']}\n"] * bool(bundle["skills"])
    assert blocks == [bundle["text"], *token]


@unsanitized
def test_all_four_agree(skillrt, node_project, postgres):  # noqa: F811
    token = query("bundle", postgres, TASK, "--budget", 600)["delivered"]
    cases = [
        (TASK, {}),
        (TASK, {"budget": 500, "exclude": ["lock-modes"], "have": ["gone#stale"]}),
        (TASK, {"delivered": token, "pin": ["job-queue"], "without": ["spread", "encoder"]}),
        (TASK, {"materialize": str(node_project / "files"), "paths": ["schema"]}),
        (TASK, {"max_bytes": 3000, "format": "xml", "seeds": {"disk-full": 2}, "limit": 3}),
        (TASK, {"min_confidence": 0.99}),
        ("now the same for orders", {"earlier": [TASK]}),
        ("thanks, that worked", {}),
        ("thanks, that worked", {"min_confidence": 0}),
    ]
    calls = [(text, camel(part(o, OF_A_BUNDLE, False)), camel(o)) for text, o in cases]
    printed = run("node", "-e", NODE, postgres, json.dumps(calls), cwd=node_project).stdout
    library, seen = skillrt.open(postgres), set()
    for (text, options), in_node in zip(cases, json.loads(printed, object_hook=snake), strict=True):
        searching = part(options, OF_A_BUNDLE, False)
        hits = query("search", postgres, text, *flags_for(searching))["skills"]
        bundle = query("bundle", postgres, text, *flags_for(options))
        found = library.search(text, why=True, **searching)
        in_python = [
            [dataclasses.asdict(hit) | {"id": hit.id, "name": hit.name} for hit in found],
            json.loads(json.dumps(dataclasses.asdict(library.bundle(text, **options)))),
        ]
        assert_holds(in_python, [hits, bundle])
        assert_holds(in_node, [hits, bundle])
        assert in_node[1] == in_python[1]
        if not options.keys() & NOT_IN_MCP:
            assert_mcp_agrees(postgres, text, options, hits, bundle)
        seen |= {key for key, value in bundle.items() if value}
    assert seen == bundle.keys()  # no key agrees only by being empty everywhere


@unsanitized
def test_all_name_the_source_of_a_linked_skill(skillrt, node_project):  # noqa: F811
    upstream = write_tree(node_project / "upstream", {"pdf/SKILL.md": skill("pdf")})
    pinned = commit(upstream)
    config = f"sources:\n  acme:\n    git: {upstream.as_uri()}\n"
    tree = write_tree(node_project / "tree", {"own/SKILL.md": skill("own"), "skillc.yaml": config})
    environment = os.environ | {"XDG_CACHE_HOME": str(node_project / "cache")}
    skillc("lock", tree, env=environment)
    artifact = node_project / "a.skb"
    skillc("build", tree, "-o", artifact, env=environment)
    listed = query("list", artifact)["skills"]
    assert [(s["source"], s["commit"]) for s in listed] == [("acme", pinned), (None, None)]
    script = 'console.log(JSON.stringify([...require("skillrt").open("a.skb")]))'
    printed = run("node", "-e", script, cwd=node_project).stdout
    assert_holds(json.loads(printed, object_hook=snake), listed)
    assert_holds([dataclasses.asdict(found) for found in skillrt.open(artifact)], listed)
    (source,) = query("info", artifact)["sources"]
    assert (source["name"], source["commit"], source["patches"]) == ("acme", pinned, [])
    assert f"@acme: git {upstream.as_uri()} at {pinned}\n" in skillq("info", artifact).stdout
