"""The hook and the MCP server inside real hosts. Codex is always run, the others if installed."""

import re

import pytest
from agents import Claude, Codex, Gemini
from harness import SANITIZED, skillq

pytestmark = pytest.mark.skipif(SANITIZED, reason="test_hook.py and test_serve.py cover our side")

TASK = "fill in a new column for 200 million rows with a batched backfill"
SMALL_TALK = "thanks, that worked"


@pytest.fixture(params=[Codex, Gemini, Claude], ids=lambda host: host.name)
def agent(request, tmp_path):
    if request.param is not Codex and not request.param.program.exists():
        pytest.skip("docs/hook.md says how to install it")
    agent = request.param(tmp_path)
    yield agent
    agent.model.shutdown()
    agent.model.server_close()


@pytest.fixture
def step(postgres):
    """Words from the body of the task's skill, as they stand in a request."""
    atoms = skillq("get", postgres, "batched-backfills").stdout.split("\n## ")
    return max(re.findall(r"[a-z ]+", atoms[1]), key=len)


def test_the_hook(agent, postgres, step):
    agent.configure(hooks=skillq("hook", postgres, "--settings", agent.name).stdout)
    assert "library of skills" not in agent.say(SMALL_TALK)
    assert agent.say(TASK).count(step) == 1
    assert agent.say(TASK).count(step) == 1
    agent.compact()
    assert step in agent.say(TASK).rsplit(TASK, 1)[1]


def test_the_mcp_server(agent, postgres, step):
    def again():
        token = re.findall(r"delivered: ([^\s\\\"]+)", agent.model.requests[-1])[-1]
        return {"query": TASK, "delivered": token}

    agent.configure(served=postgres)
    agent.model.calls += [lambda: {"query": SMALL_TALK}, lambda: {"query": TASK}]
    assert agent.say(TASK).count(step) == 1
    assert not re.search(rf"{step}|delivered: ", agent.model.requests[-2])
    agent.model.calls.append(again)
    request = agent.say(TASK)
    assert request.count(step) == 1 and "Nothing new matches." in request
