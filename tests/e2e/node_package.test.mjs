// Run by test_node.py, in a folder that has the package and skills.skb.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import skillrt, { open, tokens, version } from "skillrt";

const TASK = "add a column to a large table";
const require = createRequire(import.meta.url);
const library = open("skills.skb");

test("both kinds of module are one package", () => {
  assert.equal(require("skillrt").open, open);
  assert.equal(skillrt.open, open);
  assert.equal(version, require("skillrt/package.json").version);
});

test("the file is mapped, unless a copy is asked for", { skip: process.platform !== "linux" }, () => {
  fs.copyFileSync("skills.skb", "own.skb");
  const isMapped = () => fs.readFileSync("/proc/self/maps", "utf8").includes("own.skb");
  const [copied, wasMapped] = [open("own.skb", { copy: true }), isMapped()];
  const mapped = open(pathToFileURL("own.skb"));
  assert.deepEqual([wasMapped, isMapped()], [false, true]);
  mapped.close();
  assert.equal(isMapped(), false);
  fs.truncateSync("own.skb");
  assert.deepEqual(copied.search(TASK), library.search(TASK));
});

test("walking", () => {
  const skills = [...library];
  assert.equal(skills.length, library.info.skills);
  assert.equal(skills.flatMap(({ id }) => library.edges(id)).length, library.info.edges);
  assert.deepEqual([library.info.size, library.info.commit], [fs.statSync("skills.skb").size, null]);
  assert.equal(library.skill("safe-migrations").frontmatter.metadata.requires, "lock-modes");
  for (const file of library.files("safe-migrations")) {
    assert.equal(createHash("sha256").update(library.readBytes(file.id)).digest("hex"), file.sha256);
    assert.deepEqual(library.find(file.id), file);
  }
  const rule = library.find("safe-migrations#short-lock-timeout");
  assert.deepEqual([rule.kind, rule.skill, rule.binding], ["rule", "schema/safe-migrations", true]);
  assert.ok(library.atoms(rule.skill).some(({ id }) => id === rule.id));
  assert.ok(library.edges("lock-modes", { incoming: true }).some((e) => e.sourceAtom === rule.id));
  assert.deepEqual([library.has("lock-modes"), library.has("gone")], [true, false]);
  assert.ok(tokens(`${library.catalog({ budget: 200 })}`) <= 200);
  assert.throws(() => (library.search(TASK)[0].skill.frontmatter.name = "changed"), TypeError);
});

test("a search may find any number of skills", () => {
  const many = open("many.skb");
  const ids = many.search("widget", { limit: Infinity }).map(({ id }) => id);
  assert.deepEqual(ids.sort(), [...many].map(({ id }) => id).sort());
  assert.ok(ids.length > 64);
});

test("a conversation repeats nothing until it forgets, and can be taken up again", () => {
  const conversation = library.conversation({ budget: null });
  const first = conversation.bundle(TASK);
  assert.ok(first.atoms.length);
  const resumed = library.conversation({ budget: null, ...JSON.parse(JSON.stringify(conversation)) });
  assert.deepEqual([conversation.bundle(TASK).text, resumed.bundle(TASK).text], ["", ""]);
  conversation.forget();
  assert.equal(conversation.bundle(TASK).skills[0].id, first.skills[0].id);
});

test("errors have codes", () => {
  const damaged = fs.readFileSync("skills.skb");
  damaged[damaged.length >> 1] ^= 1;
  const [TYPE, RANGE] = ["ERR_INVALID_ARG_TYPE", "ERR_OUT_OF_RANGE"];
  for (const [code, message, call] of [
    ["SKILLRT_IO", /gone.skb: cannot open/, () => open("gone.skb")],
    ["SKILLRT_NOT_ARTIFACT", /folder/, () => open(".")],
    ["SKILLRT_NOT_ARTIFACT", /./, () => open(new Uint8Array())],
    ["SKILLRT_DAMAGED", /damaged/, () => open(damaged, { verify: true })],
    ["SKILLRT_NOT_FOUND", /'gone'/, () => library.bundle(TASK, { pin: "gone" })],
    ["SKILLRT_WRITE", /skills.skb/, () => library.read("lock-modes", "full", { materialize: "skills.skb" })],
    [TYPE, /string/, () => open()],
    [TYPE, /max_bytes is not one of/, () => library.bundle(TASK, { max_bytes: 9 })],
    [TYPE, /exclude/, () => library.search(TASK, { exclude: [1] })],
    [TYPE, /seeds/, () => library.search(TASK, { seeds: { "lock-modes": "1" } })],
    [RANGE, /NUL/, () => library.read("lock-modes\0")],
    [RANGE, /at least 1/, () => library.bundle(TASK, { budget: 0 })],
    [RANGE, /from 0 to 1/, () => library.search(TASK, { minConfidence: NaN })],
    [RANGE, /full, core, summary/, () => library.read("lock-modes", "short")],
    [RANGE, /no value/, () => library.search(TASK, { metadata: { team: [] } })],
    [RANGE, /not the id of a skill/, () => library.files("lock-modes:SKILL.md")],
  ]) {
    assert.throws(call, { code, message });
  }
  assert.ok(library.search(`${TASK}\ud83d`).length);
});

test("it may be closed at any moment", () => {
  const own = open("skills.skb");
  const [bundle, skills] = [own.bundle(TASK), own[Symbol.iterator]()];
  function* pin() {
    own.close();
    yield "job-queue";
  }
  assert.throws(() => own.search(TASK, { pin: pin() }), { code: "SKILLRT_CLOSED" });
  own.close();
  for (const call of [() => own.bundle(TASK), () => own.info, () => own.has("a"), () => [...own]]) {
    assert.throws(call, { code: "SKILLRT_CLOSED" });
  }
  assert.deepEqual([own.closed, bundle, [...skills]], [true, library.bundle(TASK), [...library]]);
});

test("a worker may be ended while it searches", async () => {
  const source = `
    const library = require("skillrt").open("skills.skb");
    require("node:worker_threads").parentPort.postMessage(library.bundle("${TASK}").text);
    for (;;) library.bundle("${TASK}");`;
  const worker = new Worker(source, { eval: true });
  const text = await new Promise((resolve, reject) => worker.on("message", resolve).on("error", reject));
  await worker.terminate();
  assert.equal(text, library.bundle(TASK).text);
});
