"""skillq serve with the protocol's official clients, and as the manual configures it."""

import asyncio
import json
import os
import shlex
import shutil
from pathlib import Path

import pytest
import tomllib
from harness import BIN, POSTGRES, SANITIZED, build, run, skill, write_tree
from manual import snippets
from mcp import Client, StdioServerParameters

pytestmark = pytest.mark.skipif(SANITIZED, reason="test_serve.py covers the same code")

CALLS = [
    ("search", {"query": "add a column to a large table"}, "- safe-migrations: "),
    ("bundle", {"query": "add a column to a large table", "budget": 1500}, "lock_timeout"),
    ("get", {"id": "safe-migrations:scripts/migrate.sh"}, "#!/"),
    ("neighbours", {"id": "safe-migrations"}, "safe-migrations requires lock-modes"),
    ("get", {"id": "safe-migration"}, "Nearest: safe-migrations"),
]
ERAS = [("legacy", "2025-11-25"), ("2026-07-28", "2026-07-28")]
ON_PATH = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}


def assert_every_tool_works(tools, results):
    assert set(tools) == {name for name, _, _ in CALLS}
    for (_, _, expected), result in zip(CALLS, results, strict=True):
        assert expected in result["content"][0]["text"]
        assert result["isError"] == expected.startswith("Nearest")


async def drive(command, mode):
    server = StdioServerParameters(command=command[0], args=command[1:], env=ON_PATH)
    async with Client(server, mode=mode, read_timeout_seconds=60) as client:
        tools = [tool.name for tool in (await client.list_tools()).tools]
        results = [await client.call_tool(name, arguments) for name, arguments, _ in CALLS]
        assert_every_tool_works(tools, [result.model_dump(by_alias=True) for result in results])
        first = (await client.list_resources()).resources[0]
        assert f"name: {first.name}\n" in (await client.read_resource(first.uri)).contents[0].text
        return client.protocol_version


@pytest.mark.parametrize(("mode", "version"), [*ERAS, ("auto", "2026-07-28")])
def test_python_client(postgres, mode, version):
    assert asyncio.run(drive(["skillq", "serve", str(postgres)], mode)) == version


@pytest.mark.parametrize(("mode", "version"), ERAS)
def test_typescript_client(postgres, tmp_path, mode, version):
    (tmp_path / "node_modules").symlink_to(os.environ["SKILLC_NODE_MODULES"])
    script = shutil.copy(Path(__file__).with_name("mcp_client.mts"), tmp_path)
    calls = json.dumps([call[:2] for call in CALLS])
    report = json.loads(run("node", script, mode, calls, BIN / "skillq", "serve", postgres).stdout)
    assert report["version"] == version
    assert_every_tool_works(report["tools"], report["results"])
    assert report["uri"] in report["children"]
    files = [path for path in POSTGRES.glob("*/*/**/*") if path.is_file()]
    assert set(report["verified"]) == {f"skill://{path.relative_to(POSTGRES)}" for path in files}


@pytest.mark.parametrize("era", ["legacy", "modern"])
def test_inspector_verifies_the_skills(tmp_path, era):
    files = {
        "a b/typed/SKILL.md": skill("typed", extra='metadata:\n  version: "1.0"\n  on: "null"\n'),
        "a b/typed/assets/é #1.bin": bytes(range(256)),
        "a b/typed/inner/SKILL.md": skill("inner", description=">\n  Folded\n  text."),
        "windows/SKILL.md": skill("windows").replace("\n", "\r\n"),
        "sloppy/SKILL.md": skill("Sloppy Name"),
    }
    shutil.copytree(POSTGRES, tmp_path / "tree", ignore=shutil.ignore_patterns("skillc.yaml"))
    tree = write_tree(tmp_path / "tree", files)
    server = [BIN / "skillq", "serve", build(tree, tmp_path / "tree.skb")]
    flags = ["--method", "skills/list", "--verify", "--protocol-era", era]
    result = run(
        "mcp-inspector", "--cli", *server, *flags, env=os.environ | {"HOME": str(tmp_path)}
    )
    verified = {json.loads(line)["name"] for line in result.stdout.splitlines()}
    sample = {path.parent.name for path in POSTGRES.rglob("SKILL.md")}
    assert verified == sample | {"typed", "inner", "windows"}


def configured_commands(host):
    if host == "Codex":
        entry = tomllib.loads(snippets("mcp.md", "toml", host)[0])["mcp_servers"]["skills"]
    else:
        entry = json.loads(snippets("mcp.md", "json", host)[0])["mcpServers"]["skills"]
    yield [entry["command"], *entry["args"]]
    if host != "Cursor":
        yield shlex.split(snippets("mcp.md", "sh", host)[0].split(" mcp add skills -- ")[1])


@pytest.mark.parametrize("host", ["Claude Code", "Codex", "Cursor"])
def test_the_manual_configures_a_working_server(postgres, tmp_path, host):
    shutil.copy(postgres, tmp_path / "skills.skb")
    for command in configured_commands(host):
        for folder in ("/srv", "${workspaceFolder}"):
            command = [word.replace(folder, str(tmp_path)) for word in command]
        asyncio.run(drive(command, "legacy"))


def test_the_manual_imports_tools(tmp_path):
    heading = "Importing a server's tools"
    (tmp_path / "tools.json").write_text(snippets("mcp.md", "json", heading)[0])
    script = snippets("mcp.md", "sh", heading)[0]
    text = run("sh", "-ec", script, cwd=tmp_path, env=os.environ | ON_PATH).stdout
    assert text.index("Starts a session.") < text.index("`createIssue`")
