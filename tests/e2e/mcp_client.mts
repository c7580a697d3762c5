// Drives a server with the official TypeScript client, and prints what came back as JSON.
// usage: node mcp_client.mts MODE CALLS COMMAND ARGUMENT...
import { Client } from "@modelcontextprotocol/client";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [mode, calls, command, ...args] = process.argv.slice(2);
const client = new Client(
  { name: "test", version: "1" },
  { versionNegotiation: { mode: mode === "legacy" ? "legacy" : { pin: mode } } },
);
await client.connect(new StdioClientTransport({ command, args }));

const tools = (await client.listTools()).tools.map((tool) => tool.name);
const results = [];
for (const [name, given] of JSON.parse(calls) as [string, Record<string, unknown>][]) {
  results.push(await client.callTool({ name, arguments: given }));
}

// read() checks each file against its size and digest.
const extension = new SkillsClient(client);
const verified: string[] = [];
for (const skill of (await extension.list()).skills) {
  for (const file of skill.resources === "dynamic" ? [] : skill.resources) {
    await extension.read(skill, file.uri);
    verified.push(file.uri);
  }
}
const [{ uri }] = (await extension.list()).skills;
const folder = await extension.readDirectory(uri.replace("/SKILL.md", ""));
const children = folder.resources.map((child) => child.uri);
const version = client.getNegotiatedProtocolVersion();
console.log(JSON.stringify({ version, tools, results, verified, uri, children }));
await client.close();
