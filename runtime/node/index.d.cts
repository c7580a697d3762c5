/// <reference lib="esnext.disposable" />

export type Format = "markdown" | "xml";
export type Level = "full" | "core" | "summary";
export type Stage = "lexical" | "semantic" | "spread" | "close" | "encoder";
type Strings = string | Iterable<string>;
type Mapping<Value> = Readonly<Record<string, Value>> | Map<string, Value>;
type Path = string | { readonly href: string; readonly protocol: string };

/** The `code` of an error from the library. A bad argument is a TypeError or a RangeError. */
export type ErrorCode =
  | "SKILLRT_IO"
  | "SKILLRT_NOT_ARTIFACT"
  | "SKILLRT_UNSUPPORTED"
  | "SKILLRT_DAMAGED"
  | "SKILLRT_NOT_FOUND"
  | "SKILLRT_AMBIGUOUS"
  | "SKILLRT_INVALID"
  | "SKILLRT_NO_MEMORY"
  | "SKILLRT_WRITE"
  | "SKILLRT_CLOSED";

export interface OpenOptions {
  /** Hashes every byte now, instead of what is used when it is used. */
  verify?: boolean;
  /** Reads the file into memory, so that writing over it does no harm. */
  copy?: boolean;
}

export interface ViewOptions {
  /** Skills that come first. */
  pin?: Strings;
  /** Skills that never come. */
  exclude?: Strings;
  /** Only skills that match one of these globs, or lie under it. */
  paths?: Strings;
  /** Only skills with one of the values of each key. */
  metadata?: Mapping<Strings>;
}

export interface QueryOptions extends ViewOptions {
  /** The most skills to consider; 10 by default. */
  limit?: number;
  /** The host's own matches; a weight of 1 counts as much as the text's best match. */
  seeds?: Mapping<number>;
  /** The turns before this one, oldest first. */
  earlier?: Strings;
  /** From 0 to 1. With 0, a bundle never abstains. */
  minConfidence?: number;
  /** Stages of the search to turn off. */
  without?: Stage | Iterable<Stage>;
}

export interface SearchOptions extends QueryOptions {
  /** Fills in each hit's `why`. */
  why?: boolean;
}

export interface LimitOptions {
  /** In estimated tokens, or null for no limit. A bundle has 4,000 by default. */
  budget?: number | null;
  maxBytes?: number | null;
  format?: Format;
}

export interface ReadOptions {
  /** A folder to write the skills' files under, so that the commands in the text can be run. */
  materialize?: Path;
}

export interface BundleOptions extends QueryOptions, LimitOptions, ReadOptions {
  /** Ids of what the agent has read already. */
  have?: Strings;
  /** From the conversation's last bundle. */
  delivered?: string;
}

export interface Info {
  format: number;
  formatMinor: number;
  sourceDigest: string;
  commit: string | null;
  compiler: string;
  skills: number;
  files: number;
  atoms: number;
  edges: number;
  size: number;
}

/** Its id is its folder, from the library's root. */
export interface Skill {
  readonly id: string;
  readonly name: string;
  readonly description: string;
  readonly replacedBy: string | null;
  readonly meetsSpec: boolean;
  readonly manual: boolean;
  /** The source that it was linked from, and that source's commit. */
  readonly source: string | null;
  readonly commit: string | null;
  readonly frontmatter: Readonly<Record<string, unknown>>;
}

/** Its path is from its skill's folder. */
export interface File {
  id: string;
  skill: string;
  path: string;
  size: number;
  mode: number;
  sha256: string;
}

/** The smallest piece that makes sense alone. `skill`, `file` and `parent` are ids. */
export interface Atom {
  id: string;
  skill: string;
  file: string;
  parent: string | null;
  kind: string;
  heading: string;
  firstLine: number;
  lastLine: number;
  tokens: number;
  binding: boolean;
}

/** Reads as "source verb target". The ends are skills' ids, narrowed to atoms if need be. */
export interface Edge {
  source: string;
  verb: string;
  target: string;
  origin: string;
  weight: number;
  sourceAtom: string | null;
  targetAtom: string | null;
}

export interface Hit {
  id: string;
  name: string;
  description: string;
  skill: Skill;
  score: number;
  /** From 0 to 1: how likely it is to be right, in any library. */
  confidence: number;
  /** How many other skills are copies of it, and so are not listed. */
  copies: number;
  requiredBy: string | null;
  why: string | null;
}

/** A part of a bundle. What is in the text has a `level`, and what is omitted a `reason`. */
export interface Item {
  id: string;
  name: string | null;
  why: string | null;
  tokens: number;
  score: number;
  confidence: number;
  copies: number;
  level: Level | null;
  reason: string | null;
  required: boolean;
  requiredBy: string | null;
  contradicts: string | null;
}

export interface Bundle {
  text: string;
  tokens: number;
  /** Nothing that it requires is omitted. */
  complete: boolean;
  /** No skill fits the task; the text says so. */
  abstained: boolean;
  /** All that the conversation has been given now. */
  delivered: string;
  skills: Item[];
  atoms: Item[];
  omitted: Item[];
  /** What the text lists as worth fetching. */
  next: Item[];
}

/** An artifact that skillc built. Results own their data, and outlive it. */
export class Library implements Iterable<Skill>, Disposable {
  constructor(source: Path | Uint8Array, options?: OpenOptions);
  /** The best skills for a task first, with their prerequisites. */
  search(text?: string, options?: SearchOptions): Hit[];
  /** What to read for a task, within a budget. */
  bundle(text?: string, options?: BundleOptions): Bundle;
  /** The name and description of every visible skill that fits. */
  catalog(options?: ViewOptions & LimitOptions): Bundle;
  /** Begins a conversation, with options for each of its turns. */
  conversation(options?: BundleOptions): Conversation;
  /** The text of a skill, file or atom. Throws a TypeError if a file is not UTF-8. */
  read(id: string, level?: Level, options?: ReadOptions): string;
  readBytes(id: string, level?: Level, options?: ReadOptions): Uint8Array;
  /** Takes SKILL, SKILL:FILE, SKILL#fragment or SKILL:FILE#fragment. */
  find(id: string): Skill | File | Atom;
  has(id: string): boolean;
  skill(id: string): Skill;
  files(skill: string): File[];
  atoms(skill: string): Atom[];
  edges(skill: string, options?: { incoming?: boolean }): Edge[];
  readonly info: Info;
  /** Later calls throw SKILLRT_CLOSED. */
  close(): void;
  readonly closed: boolean;
  [Symbol.dispose](): void;
  /** Every skill, whether or not a model may see it. */
  [Symbol.iterator](): Iterator<Skill>;
}

/** Bundles that build on each other. Save `earlier` and `delivered` to go on another day. */
export class Conversation {
  constructor(library: Library, options?: BundleOptions);
  earlier: string[];
  delivered: string;
  /** What this turn needs and the agent lacks. */
  bundle(text: string, options?: BundleOptions): Bundle;
  /** Call it when the agent's context has been compacted. The subject is kept. */
  forget(): void;
}

/** Maps the file, or opens a copy of the bytes. */
export function open(source: Path | Uint8Array, options?: OpenOptions): Library;

/** The estimate that budgets are held to. */
export function tokens(text: string | Uint8Array): number;

export const version: string;
