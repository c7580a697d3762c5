"""Runs real agent hosts in an empty home, against a model that is a mock on loopback."""

import json
import os
import platform
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from harness import BIN, ROOT, run, write_tree

MODULES = Path(os.environ.get("SKILLC_NODE_MODULES", ROOT / "build/tools/npm/node_modules"))
KEY = "made-up-key"


class Model(ThreadingHTTPServer):
    """Keeps each request. Answers "Done.", unless `calls` holds arguments for the tool bundle."""

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answer, self.requests, self.calls = answer, [], []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        events = self.server.answer(self.path)
        if not events:
            return self.send_error(404)
        self.send_response(200)
        is_stream = isinstance(events, list)
        self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
        self.end_headers()
        if not is_stream:
            return self.wfile.write(json.dumps(events).encode())
        self.server.requests.append(body)
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


class Agent:
    """The mock is the host's proxy too, and forwards nothing: no request leaves the machine."""

    def __init__(self, folder):
        self.home, self.model, self.has_begun = folder / "home", Model(self.answer), False
        self.work = folder / "work"
        self.work.mkdir(parents=True)
        self.home.mkdir()
        self.tokens = 1  # how full the model says that the context is
        self.environment = {
            "HOME": str(self.home),
            "PATH": f"{Path(shutil.which('node')).parent}:{os.defpath}",
            "NO_PROXY": "127.0.0.1",
            **dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"], self.model.url),
        }

    def say(self, prompt):
        """The last request that the model received for this turn."""
        before = len(self.model.requests)
        options = {"env": self.environment, "cwd": self.work, "stdin": subprocess.DEVNULL}
        result = run(*self.command(prompt), timeout=120, **options)
        assert len(self.model.requests) > before, result
        self.has_begun = True
        return self.model.requests[-1]

    def compact(self):
        """A host compacts between two calls of the model, if the first has filled the context."""
        self.tokens = 900_000
        self.model.calls.append(lambda: {"query": "nothing"})
        self.say("go on")

    def next_call(self):
        return self.model.calls.pop(0)() if self.model.calls else None


class Codex(Agent):
    name, program = "codex", MODULES / ".bin/codex"

    def configure(self, hooks=None, served=None):
        config = f"""
            model = "mock"
            model_provider = "mock"
            check_for_update_on_startup = false
            model_auto_compact_token_limit = 100000
            analytics.enabled = false
            feedback.enabled = false
            otel.metrics_exporter = "none"
            features = {{ plugins = false, apps = false, shell_snapshot = false }}
            [model_providers.mock]
            name = "mock"
            base_url = "{self.model.url}/v1"
            env_key = "MOCK_KEY"
        """
        if served:
            config += f"""
                [mcp_servers.skills]
                command = {json.dumps(str(BIN / "skillq"))}
                args = {json.dumps(["serve", str(served)])}
                required = true
            """
        write_tree(self.home / ".codex", {"config.toml": config, "hooks.json": hooks or "{}"})
        self.environment["MOCK_KEY"] = KEY

    def command(self, prompt):
        # A person trusts a new hook in /hooks. This flag is what Codex offers to scripts instead.
        flags = ["--skip-git-repo-check", "--dangerously-bypass-hook-trust"]
        return [self.program, "exec", *flags, *["resume", "--last"] * self.has_begun, prompt]

    def answer(self, path):
        if path != "/v1/responses":
            return None
        text = {"type": "output_text", "text": "Done."}
        item = {"type": "message", "role": "assistant", "content": [text]}
        if call := self.next_call():
            item = {"type": "function_call", "call_id": f"call{len(self.model.requests)}"}
            item |= {"namespace": "mcp__skills", "name": "bundle", "arguments": json.dumps(call)}
        usage = {"input_tokens": self.tokens, "output_tokens": 0, "total_tokens": self.tokens}
        self.tokens = 1
        return [
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": "response", "usage": usage}},
        ]


class Gemini(Agent):
    name, program = "gemini", MODULES / ".bin/gemini"

    def configure(self, hooks=None, served=None):
        settings = json.loads(hooks or "{}") | {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
        }
        if served:
            server = {"command": str(BIN / "skillq"), "args": ["serve", str(served)], "trust": True}
            settings["mcpServers"] = {"skills": server}
        trusted = json.dumps({str(self.work): "TRUST_FOLDER"})
        files = {"settings.json": json.dumps(settings), "trustedFolders.json": trusted}
        write_tree(self.home / ".gemini", files)
        self.environment |= {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": self.model.url}
        self.environment["GEMINI_CLI_NO_RELAUNCH"] = "true"

    def command(self, prompt):
        resume = ["--resume", "latest"] * self.has_begun
        return [self.program, "-m", "gemini-2.5-flash", *resume, "-p", prompt]

    def answer(self, path):
        def reply(part):
            content = {"role": "model", "parts": [part]}
            return {"candidates": [{"content": content, "finishReason": "STOP"}]}

        if ":generateContent" in path:
            return reply({"text": "<state_snapshot>A summary.</state_snapshot>"})
        if ":streamGenerateContent" not in path:
            return None
        call = self.next_call()
        part = {"functionCall": {"name": "mcp_skills_bundle", "args": call}}
        usage = {"usageMetadata": {"promptTokenCount": self.tokens}}
        self.tokens = 1
        return [reply(part if call else {"text": "Done."}) | usage]


class Claude(Agent):
    name = "claude"
    machine = {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
    program = MODULES / f"@anthropic-ai/claude-code-{sys.platform}-{machine}/claude"

    def configure(self, hooks=None, served=None):
        self.flags = ["--settings", hooks or "{}"]
        if served:
            server = {"command": str(BIN / "skillq"), "args": ["serve", str(served)]}
            self.flags += ["--mcp-config", json.dumps({"mcpServers": {"skills": server}})]
            self.flags += ["--allowedTools", "mcp__skills__bundle"]
        self.environment |= {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": self.model.url}
        self.environment["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"

    def command(self, prompt):
        return [self.program, *self.flags, *["--continue"] * self.has_begun, "-p", prompt]

    def compact(self):
        self.say("/compact")

    def answer(self, path):
        if path.split("?")[0] != "/v1/messages":
            return None
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
        if call := self.next_call():
            block = {"type": "tool_use", "id": f"call{len(self.model.requests)}", "input": {}}
            block["name"] = "mcp__skills__bundle"
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call)}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"m{len(self.model.requests)}", "role": "assistant", "content": []}
        stop = {"stop_reason": "tool_use" if call else "end_turn"}
        return [
            {"type": "message_start", "message": message | {"model": "mock", "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": stop, "usage": usage},
            {"type": "message_stop"},
        ]
