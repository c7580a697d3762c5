#!/usr/bin/env python3
"""Fits the models of runtime/search/confidence.c, and writes their weights.

Each folder of DATA holds a library, tree/, and files of queries as `skillc eval` takes them,
*.jsonl. The project's own corpus is added, a few libraries of five skills are cut from each, and
corpora/small-talk.jsonl is put to them all. Some tasks are joined in pairs. The report
judges each library by weights that were fitted without it.

Needs numpy, and the build targets skillc, skillq and print_signs.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
HEADER = ROOT / "runtime/search/confidence_weights.h"
BUILD = (
    "--no-git --skip-invalid --severity dependency-cycle=warning --severity unknown-target=warning"
)

# The signs that each question is judged by: from words alone, and with an encoder.
FIT = "ONE EVIDENCE CLAIMED JARGON_COVER JARGON_MISSED DESCRIPTION_SIZE"
NEED = "ONE PART OPEN MARGIN NAME_COVER"
MODELS = {
    "WORDS": {
        "FIT": FIT + " TASK_COVER LIBRARY_SIZE MARGIN",
        "LEAD": "ONE CLAIMED MARGIN",
        "NEED": NEED,
    },
    "ENCODER": {"FIT": FIT + " NAME_COVER", "LEAD": "ONE EVIDENCE MARGIN", "NEED": NEED},
}

# How much the tasks that need no skill weigh, beside a library's others. More makes it quieter.
SILENCE_WEIGHT = {"WORDS": 0.6, "ENCODER": 1.4}
SMALL_TALK_WEIGHT, SMALL_LIBRARY_WEIGHT = 0.08, 0.04
SMALL_LIBRARIES, SMALL_SIZE = 4, 5
PAIRS, PAIR_WEIGHT = 100, 0.2
LINE = 0.2  # SKILLRT_DEFAULT_CONFIDENCE

Query = dict[str, Any]
Array = Any


@dataclass
class Trial:
    """A task, and what a search made of it."""

    library: str
    group: str
    weight: float
    gold: set[int]
    main: set[int]  # the skills that count as the first of the gold
    hits: list[int]
    candidates: list[tuple[int, dict[str, float]]]  # the first, then the best of each open part


def output(*command: str | Path, stdin: str = "") -> str:
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stdout


def read_queries(file: Path) -> list[Query]:
    return [json.loads(line) for line in file.read_bytes().splitlines()]


class Searches:
    """Builds libraries in a work folder, where an artifact that exists is used again."""

    def __init__(self, programs: Path, work: Path, encoder: Path | None) -> None:
        self.programs, self.work = programs, work
        self.flags: list[str | Path] = ["--encoder", encoder] if encoder else []
        work.mkdir(parents=True, exist_ok=True)

    def build(self, name: str, tree: Path) -> Path:
        artifact = self.work / f"{name}.skb"
        if not artifact.exists():
            skillc = self.programs / "skillc"
            output(
                skillc, "build", tree, "--root", tree, "-o", artifact, *BUILD.split(), *self.flags
            )
        return artifact

    def paths(self, artifact: Path) -> dict[str, int]:
        listing = json.loads(output(self.programs / "skillq", "list", artifact, "--json"))
        return {skill["path"]: n for n, skill in enumerate(listing["skills"])}

    def ask(
        self, artifact: Path, library: str, group: str, weight: float, queries: list[Query]
    ) -> Iterator[Trial]:
        tasks = "".join(query["query"] + "\0" for query in queries)
        names, *lines = output(self.programs / "print_signs", artifact, stdin=tasks).splitlines()
        numbers = self.paths(artifact)
        for query, answer in zip(queries, map(json.loads, lines), strict=True):
            gold = [{numbers.get(path, -1) for path in paths} for paths in query["gold"]] or [set()]
            signs = [
                (c[0], dict(zip(names.split(), c[1:], strict=True))) for c in answer["candidates"]
            ]
            hits = [hit[0] for hit in answer["hits"]]
            each = weight / max(len(queries), 100 if query["gold"] else 50)
            yield Trial(library, group, each, set.union(*gold), gold[0], hits, signs)

    def cut(self, name: str, tree: Path, paths: list[str]) -> Path:
        """A library of just these skills, without their other files."""
        small = self.work / name
        for path in paths:
            (small / path).mkdir(parents=True, exist_ok=True)
            shutil.copy(tree / path / "SKILL.md", small / path)
        return self.build(name, small)


def join(first: Query, second: Query) -> Query:
    text = f"{first['query'].rstrip('.?')}, and then {second['query']}"
    return {"query": text, "gold": first["gold"] + second["gold"]}


def try_library(
    searches: Searches, name: str, tree: Path, files: list[Path], silence: float
) -> Iterator[Trial]:
    artifact = searches.build(name, tree)
    talk = read_queries(ROOT / "corpora/small-talk.jsonl")
    queries = [query for file in files for query in read_queries(file)]
    tasks, others = [q for q in queries if q["gold"]], [q for q in queries if not q["gold"]]
    yield from searches.ask(artifact, name, name, 1, tasks)
    yield from searches.ask(artifact, name, name, silence, others)
    yield from searches.ask(artifact, name, "small talk", SMALL_TALK_WEIGHT, talk)
    chance = random.Random(name)
    pairs = [join(*chance.sample(tasks, 2)) for _ in range(PAIRS)]
    yield from searches.ask(artifact, name, "two needs", PAIR_WEIGHT, pairs)
    for n in range(SMALL_LIBRARIES):
        paths = chance.sample(sorted({q["gold"][0][0] for q in tasks}), SMALL_SIZE)
        small = searches.cut(f"{name}-{n}", tree, paths)
        held = searches.paths(small)
        own = [q for q in tasks if q["gold"][0][0] in held][:40]
        unrelated = chance.sample(others + talk, 20)
        yield from searches.ask(small, name, "five skills", SMALL_LIBRARY_WEIGHT * 5, own)
        yield from searches.ask(small, name, "five skills", SMALL_LIBRARY_WEIGHT * 2, unrelated)


def examples(question: str, trial: Trial) -> list[tuple[dict[str, float], bool]]:
    """What the trial teaches. A task whose skill was not found at all teaches no fit."""
    if not trial.candidates:
        return []
    (first, signs), *parts = trial.candidates
    is_found = bool(trial.gold & set(trial.hits))
    if question != "NEED" and trial.group == "two needs":
        return []
    if question == "FIT":
        return [(signs, is_found)] if is_found or not trial.gold else []
    if question == "LEAD":
        return [(signs, first in trial.gold)] if trial.gold else []
    return [(signs, skill in trial.gold) for skill, signs in parts] if trial.gold else []


def logistic(x: Array) -> Array:
    return 1 / (1 + np.exp(-x))


def fit(question: str, names: list[str], trials: list[Trial]) -> dict[str, float]:
    """Weighted logistic regression, by Newton's method."""
    rows = [(s, right, t.weight) for t in trials for s, right in examples(question, t)]
    x = np.array([[signs[name] for name in names] for signs, _, _ in rows])
    y, w = (np.array([row[n] for row in rows], float) for n in (1, 2))
    weights, ridge = np.zeros(len(names)), 0.0005
    for _ in range(10):
        p = logistic(x @ weights)
        curvature = (x.T * (w * p * (1 - p))) @ x + ridge * np.eye(len(names))
        weights += np.linalg.solve(curvature, x.T @ (w * (y - p)) - ridge * weights)
    return dict(zip(names, weights.tolist(), strict=True))


def fit_all(mode: str, trials: list[Trial]) -> dict[str, dict[str, float]]:
    return {q: fit(q, names.split(), trials) for q, names in MODELS[mode].items()}


def confidence(models: dict[str, dict[str, float]], trial: Trial) -> float:
    """Of the first candidate, as judge_first reckons it."""
    if not trial.candidates:
        return 0
    signs = trial.candidates[0][1]
    fits, lead = (
        float(logistic(sum(weight * signs[name] for name, weight in models[question].items())))
        for question in ("FIT", "LEAD")
    )
    return fits * (2 * LINE if fits < 0.5 else max(lead, 2 * LINE))


def mean(values: list[Any]) -> str:
    return f"{sum(values) / len(values):9.3f}" if values else f"{'-':>9}"


def report(mode: str, trials: list[Trial]) -> None:
    libraries = sorted({t.library for t in trials})
    without = {n: fit_all(mode, [t for t in trials if t.library != n]) for n in libraries}
    judged = [(t, confidence(without[t.library], t)) for t in trials]
    print(f"{mode:12} answered    top 8   silent  and how many first hits are right, given about")
    print(" " * 39 + "".join(f"{low / 10 + 0.1:9.1f}" for low in range(0, 10, 2)))
    for group in [*libraries, "five skills", "two needs", "small talk", "all"]:
        rows = [(t, c) for t, c in judged if group in (t.group, "all")]
        cells = [
            [c >= LINE for t, c in rows if t.gold],
            [c >= LINE and bool(t.main & set(t.hits[:8])) for t, c in rows if t.gold],
            [c < LINE for t, c in rows if not t.gold],
        ]
        for band in range(5):
            cells.append([t.hits[0] in t.gold for t, c in rows if t.hits and int(c * 5) == band])
        print(f"{group:12}" + "".join(map(mean, cells)))


def write_weights(mode: str, models: dict[str, dict[str, float]]) -> None:
    rows = "".join(
        f"    [QUESTION_{question}] = {{\n"
        + "".join(f"        [SIGN_{name}] = {weight:.3f}F,\n" for name, weight in weights.items())
        + "    },\n"
        for question, weights in models.items()
    )
    table = rf"(?s)(BY_{mode}\[.*?\n).*?(?=^}};)"
    HEADER.write_text(re.sub(table, lambda m: m[1] + rows, HEADER.read_text(), count=1, flags=re.M))


def gather(arguments: argparse.Namespace, mode: str) -> list[Trial]:
    searches = Searches(arguments.bin, arguments.work / mode.lower(), arguments.encoder)
    folders = [tree.parent for tree in sorted(arguments.data.glob("*/tree"))]
    libraries = [(f.name, f / "tree", sorted(f.glob("*.jsonl"))) for f in folders]
    libraries.append(
        ("postgres", ROOT / "corpora/postgres", sorted(ROOT.glob("corpora/postgres*.jsonl")))
    )
    return [t for each in libraries for t in try_library(searches, *each, SILENCE_WEIGHT[mode])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path, help="for artifacts; empty it when the index changes")
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin")
    parser.add_argument("--encoder", type=Path, help="fit the models that use this encoder")
    arguments = parser.parse_args()
    mode = "ENCODER" if arguments.encoder else "WORDS"
    trials = gather(arguments, mode)
    report(mode, trials)
    write_weights(mode, fit_all(mode, trials))


if __name__ == "__main__":
    main()
