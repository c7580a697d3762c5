// Checks arguments, and shapes what addon.c returns. index.d.cts describes each export.
"use strict";
const { fileURLToPath } = require("node:url");

if (!require("node:fs").existsSync(`${__dirname}/skillrt.node`)) {
  throw new Error("skillrt has not been compiled: allow its install script, then `npm rebuild skillrt`");
}
const addon = require(`${__dirname}/skillrt.node`);

// Each in the order of its enum in skillrt.h.
const FORMATS = ["markdown", "xml"];
const LEVELS = ["full", "core", "summary"];
const STAGES = ["lexical", "semantic", "spread", "close", "encoder"];
const [SKILL, FILE] = [0, 1];
const [OPEN_VERIFY, OPEN_COPY] = [1, 2];
const ANY_CONFIDENCE = -1;
const NONE = 0xffffffff;

const NUMBERS_OF_A_HIT = 5;
const DEFAULT_BUDGET = 4000;
const MAX_EARLIER_TURNS = 3;

const VIEW = ["pin", "exclude", "paths", "metadata"];
const QUERY = [...VIEW, "limit", "seeds", "earlier", "minConfidence", "without"];
const LIMITS = ["budget", "maxBytes", "format"];
const SEARCH_OPTIONS = [...QUERY, "why"];
const CATALOG_OPTIONS = [...VIEW, ...LIMITS];
const BUNDLE_OPTIONS = [...QUERY, ...LIMITS, "have", "delivered", "materialize"];

// ---- Arguments. All of a caller's getters and iterators run here, before the addon does. ----

function refuse(Kind, message) {
  const code = Kind === TypeError ? "ERR_INVALID_ARG_TYPE" : "ERR_OUT_OF_RANGE";
  throw Object.assign(new Kind(message), { code });
}

function known(options, names) {
  if (typeof options !== "object" || options === null) refuse(TypeError, "options must be an object");
  for (const name in options) {
    if (!names.includes(name)) refuse(TypeError, `${name} is not one of ${names.join(", ")}`);
  }
  return options;
}

function string(value, name) {
  if (typeof value !== "string") refuse(TypeError, `${name}: expected a string, not ${typeof value}`);
  if (value.includes("\0")) refuse(RangeError, `${name} holds a NUL character`);
  return value;
}

function number(value, name) {
  if (typeof value !== "number") refuse(TypeError, `${name}: expected a number, not ${typeof value}`);
  return value;
}

// One string stands for itself, not for its characters.
function members(values, name) {
  if (typeof values === "string") return [values];
  if (!values?.[Symbol.iterator]) refuse(TypeError, `${name} must be a string or a list of them`);
  return [...values];
}

function list(values, name) {
  if (values == null) return undefined;
  return members(values, name).reduce((joined, value) => `${joined}${string(value, name)}\0`, "");
}

// 0 is the C library's default, or no limit.
function count(value, name) {
  if (value == null || value === Infinity) return 0;
  if (!Number.isInteger(number(value, name)) || value < 1) {
    refuse(RangeError, `${name} must be a whole number, at least 1`);
  }
  return Math.min(value, NONE);
}

function choice(value, choices) {
  if (!choices.includes(value)) {
    refuse(RangeError, `${String(value)} is not one of ${choices.join(", ")}`);
  }
  return choices.indexOf(value);
}

function confidence(least) {
  if (least == null) return 0;
  if (!(number(least, "minConfidence") >= 0 && least <= 1)) {
    refuse(RangeError, "minConfidence must be from 0 to 1");
  }
  return least || ANY_CONFIDENCE;
}

function stages(names) {
  if (names == null) return 0;
  return members(names, "without").reduce((bits, name) => bits | (1 << choice(name, STAGES)), 0);
}

function entries(mapping, name) {
  if (typeof mapping !== "object") refuse(TypeError, `${name} must be an object or a Map`);
  return mapping instanceof Map ? [...mapping] : Object.entries(mapping);
}

function filters(metadata) {
  if (metadata == null) return undefined;
  return entries(metadata, "metadata").flatMap(([key, given]) => {
    const values = members(given, `metadata.${key}`);
    // It would vanish from the filters, and so hide nothing.
    if (!values.length) refuse(RangeError, `the metadata key ${key} has no value`);
    return values.map((value) => `${key}=${value}`);
  });
}

function filePath(path, name) {
  return string(path instanceof URL ? fileURLToPath(path) : path, name);
}

function folder(path) {
  return path == null ? undefined : filePath(path, "materialize");
}

// As take_query in addon.c takes them.
function queryArguments(text, options) {
  const { limit, seeds } = options;
  const pairs = seeds == null ? undefined : entries(seeds, "seeds");
  return [
    string(text, "text"),
    limit === Infinity ? NONE : count(limit, "limit"),
    confidence(options.minConfidence),
    stages(options.without),
    list(options.earlier, "earlier"),
    list(options.pin, "pin"),
    list(options.exclude, "exclude"),
    list(options.paths, "paths"),
    list(filters(options.metadata), "metadata"),
    list(pairs?.map(([skill]) => skill), "seeds"),
    pairs && Float64Array.from(pairs, ([, weight]) => number(weight, "seeds")),
  ];
}

// As take_budget takes them.
/** @param {Record<string, any>} options */
function budgetArguments({ maxBytes, format, have, delivered }, budget) {
  return [
    count(budget, "budget"),
    count(maxBytes, "maxBytes"),
    choice(format ?? "markdown", FORMATS),
    list(have, "have"),
    string(delivered ?? "", "delivered"),
  ];
}

// ---- Results ----

function warn(notes) {
  if (notes) process.emitWarning(notes, { code: "SKILLRT_CHANGED_ON_DISK" });
}

// Hits share their skills, so nobody may change one.
function frozen(value) {
  if (typeof value === "object" && value !== null) Object.values(value).forEach(frozen);
  return Object.freeze(value);
}

function numbered({ first, count }, make) {
  return Array.from({ length: count }, (_, offset) => make(first + offset));
}

let hitNumbers = new Float64Array(64 * NUMBERS_OF_A_HIT);

class Library {
  #handle;
  #closed = false;
  #skills = new Map(); // by index: the skill, and the ranges of its parts

  constructor(source, options = {}) {
    const { verify, copy } = known(options, ["verify", "copy"]);
    const flags = (verify ? OPEN_VERIFY : 0) | (copy ? OPEN_COPY : 0);
    if (source instanceof Uint8Array) {
      this.#handle = addon.open(undefined, source, flags | OPEN_COPY);
      return;
    }
    const path = filePath(source, "path");
    try {
      this.#handle = addon.open(path, undefined, flags);
    } catch (error) {
      throw Object.assign(new Error(`${path}: ${error.message}`), { code: error.code, path });
    }
  }

  close() {
    addon.close(this.#handle);
    this.#skills.clear();
    this.#closed = true;
  }

  get closed() {
    return this.#closed;
  }

  [Symbol.dispose]() {
    this.close();
  }

  #entry(index) {
    let entry = this.#skills.get(index);
    if (!entry) {
      const { files, atoms, edges, incoming, ...skill } = addon.skillAt(this.#handle, index);
      skill.frontmatter = JSON.parse(skill.frontmatter);
      skill.source ||= null;
      skill.commit ||= null;
      entry = { skill: frozen(skill), files, atoms, edges, incoming };
      this.#skills.set(index, entry);
    }
    return entry;
  }

  #entryOf(id) {
    const { type, index } = addon.find(this.#handle, string(id, "id"));
    if (type !== SKILL) refuse(RangeError, `${id} is not the id of a skill`);
    return this.#entry(index);
  }

  search(text = "", options = {}) {
    const { why } = known(options, SEARCH_OPTIONS);
    const query = queryArguments(text, options);
    const size = addon.search(this.#handle, hitNumbers, ...query) * NUMBERS_OF_A_HIT;
    if (size > hitNumbers.length) {
      addon.search(this.#handle, (hitNumbers = new Float64Array(2 * size)), ...query);
    }
    const hits = [];
    for (let at = 0; at < size; at += NUMBERS_OF_A_HIT) {
      const { skill } = this.#entry(hitNumbers[at]);
      hits.push({
        id: skill.id,
        name: skill.name,
        description: skill.description,
        skill,
        score: hitNumbers[at + 1],
        confidence: hitNumbers[at + 2],
        copies: hitNumbers[at + 3],
        requiredBy: hitNumbers[at + 4] === NONE ? null : this.#entry(hitNumbers[at + 4]).skill.id,
        why: why ? addon.why(this.#handle, hitNumbers[at]) : null,
      });
    }
    return hits;
  }

  #shape({ notes, ...bundle }, wasSearched) {
    for (const part of ["skills", "atoms", "omitted", "next"]) {
      bundle[part] = bundle[part].map(({ type, index, ...item }) => {
        item.name = type === SKILL ? this.#entry(index).skill.name : null;
        item.why = wasSearched && part === "skills" ? addon.why(this.#handle, index) : null;
        item.level = part === "skills" || part === "atoms" ? LEVELS[item.level] : null;
        item.reason = part === "omitted" ? item.reason : null;
        return item;
      });
    }
    warn(notes);
    return Object.defineProperty(bundle, "toString", { value: () => bundle.text });
  }

  bundle(text = "", options = {}) {
    const { budget = DEFAULT_BUDGET, materialize } = known(options, BUNDLE_OPTIONS);
    const given = [...queryArguments(text, options), ...budgetArguments(options, budget)];
    return this.#shape(addon.bundle(this.#handle, folder(materialize), ...given), true);
  }

  catalog(options = {}) {
    const { budget } = known(options, CATALOG_OPTIONS);
    const given = [...queryArguments("", options), ...budgetArguments(options, budget)];
    return this.#shape(addon.catalog(this.#handle, ...given), false);
  }

  conversation(options = {}) {
    return new Conversation(this, options);
  }

  readBytes(id, level = "full", options = {}) {
    const { materialize } = known(options, ["materialize"]);
    const given = [string(id, "id"), choice(level, LEVELS), folder(materialize)];
    const { bytes, notes } = addon.read(this.#handle, ...given);
    warn(notes);
    return bytes;
  }

  read(id, level, options) {
    const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
    return decoder.decode(this.readBytes(id, level, options));
  }

  find(id) {
    const { type, index } = addon.find(this.#handle, string(id, "id"));
    if (type === SKILL) return this.#entry(index).skill;
    return (type === FILE ? addon.fileAt : addon.atomAt)(this.#handle, index);
  }

  has(id) {
    try {
      return Boolean(this.find(id));
    } catch (error) {
      if (error.code === "SKILLRT_NOT_FOUND") return false;
      if (error.code === "SKILLRT_AMBIGUOUS") return true;
      throw error;
    }
  }

  skill(id) {
    return this.#entryOf(id).skill;
  }

  files(skill) {
    return numbered(this.#entryOf(skill).files, (index) => addon.fileAt(this.#handle, index));
  }

  atoms(skill) {
    return numbered(this.#entryOf(skill).atoms, (index) => addon.atomAt(this.#handle, index));
  }

  edges(skill, options = {}) {
    const incoming = known(options, ["incoming"]).incoming ? 1 : 0;
    const range = this.#entryOf(skill)[incoming ? "incoming" : "edges"];
    return numbered(range, (index) => addon.edgeAt(this.#handle, index, incoming));
  }

  get info() {
    const info = addon.info(this.#handle);
    return { ...info, commit: info.commit || null };
  }

  [Symbol.iterator]() {
    const all = { first: 0, count: this.info.skills };
    return numbered(all, (index) => this.#entry(index).skill).values();
  }
}

class Conversation {
  earlier;
  delivered;
  #library;
  #options;

  constructor(library, options = {}) {
    const { earlier, delivered, ...rest } = known(options, BUNDLE_OPTIONS);
    this.earlier = members(earlier ?? [], "earlier");
    this.delivered = delivered ?? "";
    this.#library = library;
    this.#options = rest;
  }

  bundle(text, options = {}) {
    const { earlier, delivered } = this;
    const given = { earlier, delivered, ...this.#options, ...known(options, BUNDLE_OPTIONS) };
    const bundle = this.#library.bundle(text, given);
    this.earlier = [...earlier, text ?? ""].slice(-MAX_EARLIER_TURNS);
    this.delivered = bundle.delivered;
    return bundle;
  }

  forget() {
    this.delivered = "";
  }
}

function open(source, options) {
  return new Library(source, options);
}

function tokens(text) {
  return addon.tokens(Buffer.from(text));
}

const version = addon.version();

module.exports = { Conversation, Library, open, tokens, version };
