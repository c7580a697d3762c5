#!/usr/bin/env python3
"""Measures skillc beside its peers on a skill tree, and prints a Markdown table."""

import argparse
import json
import os
import platform
import random
import re
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import peers
from generate_library import generate, is_skill

PARTS = ["build", "rebuild", "asset", "open", "search", "peers", "check", "scale"]
LINTER_PATIENCE = 60  # seconds


def show(amount: float, unit: str) -> str:
    steps = {
        "s": [(1, "s"), (1e-3, "ms"), (1e-6, "µs")],
        "B": [(1e9, "GB"), (1e6, "MB"), (1e3, "KB")],
    }
    size, name = next((step for step in steps[unit] if amount >= step[0]), steps[unit][-1])
    return f"{amount / size:.3g} {name}"


def report(what: str, ours: float, beside: str, theirs: float, unit: str = "s") -> None:
    ratio = (
        f"{ours / theirs:.2f}×"
        if ours * 4 > theirs
        else f"1/{theirs / ours:.{int(theirs < 10 * ours)}f}"
    )
    print(
        f"| {what} | {show(ours, unit)} | {beside} | {show(theirs, unit)} | {ratio} |", flush=True
    )


class Bench:
    def __init__(self, arguments: argparse.Namespace, scratch: Path) -> None:
        self.tree: Path = arguments.tree
        self.folder: Path = arguments.build
        self.rounds: int = arguments.rounds
        self.sizes: list[int] = arguments.skills or []
        self.encoder: Path | None = arguments.encoder
        self.scratch = scratch
        self.artifact = scratch / "tree.skb"
        self.markdown = sorted(p for p in self.tree.rglob("*.md") if p.is_file())
        self.rows = [peers.read_row(file) for file in self.markdown if is_skill(file)]
        self.queries = {
            file.stem: [
                json.loads(line)["query"] for line in file.read_bytes().splitlines() if line
            ]
            for file in arguments.queries
        }
        subprocess.run(
            self.build_command(self.tree, self.artifact), check=True, stderr=subprocess.DEVNULL
        )

    def measure(
        self, *words: object, strings: Iterable[str] = (), timeout: int | None = None
    ) -> dict[str, float]:
        command = [str(word) for word in (self.folder / "tests/bench/measure", *words)]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True) as process:
            try:
                output, _ = process.communicate(
                    "".join(f"{s}\0" for s in strings).encode(), timeout
                )
            except BaseException:
                os.killpg(process.pid, signal.SIGKILL)
                raise
        if process.returncode:
            raise SystemExit(f"{' '.join(command)} failed")
        return dict(json.loads(output))

    def build_command(self, tree: Path, artifact: Path, *flags: str) -> list[str]:
        skillc = self.folder / "bin/skillc"
        return [
            str(word) for word in (skillc, "build", tree, "-o", artifact, "--skip-invalid", *flags)
        ]

    def take_turns(
        self, commands: list[list[str]], rounds: int, warm_up: bool = False
    ) -> list[dict[str, float]]:
        """Medians for each. A shared machine's speed drifts, and in turns all feel that alike."""

        def run(command: list[str]) -> dict[str, float]:
            if warm_up:  # the other's long turn may have driven its files from the cache
                self.measure("run", *command)
            return self.measure("run", *command)

        turns = [[run(command) for command in commands] for _ in range(rounds)]
        return [
            {key: statistics.median(each[key] for each in runs) for key in runs[0]}
            for runs in zip(*turns, strict=True)
        ]

    def build(self) -> None:
        cells = [cell for file in self.markdown for cell in peers.read_row(file)]
        command = self.build_command(self.tree, self.artifact)
        turns = [
            {
                **self.measure("run", *command),
                "fts5": self.measure("fts5-index", ":memory:", strings=cells)["index"],
                "one": self.measure("run", *command, "-j1")["time"],
                "two": self.measure("run", *command, "-j2")["time"],
            }
            for _ in range(self.rounds)
        ]
        typical = {key: statistics.median(turn[key] for turn in turns) for key in turns[0]}
        source = sum(file.stat().st_size for file in self.markdown)
        report("`skillc build`", typical["time"], "FTS5 indexing all Markdown", typical["fts5"])
        report("the same on one core", typical["one"], "on two", typical["two"])
        report("its peak memory", typical["memory"], "the Markdown", source, "B")
        report("the artifact", self.artifact.stat().st_size, "the Markdown", source, "B")

    @cached_property
    def edited(self) -> Path:
        return Path(shutil.copytree(self.tree, self.scratch / "edited", symlinks=True))

    def after_edits(self, command: list[str], rival: list[str]) -> tuple[float, float]:
        """The command with a cache that is one edit behind, and its rival. The mean counts the
        edits that change what all skills share, which a median would hide."""
        cached = [*command, "--cache", str(self.scratch / "cache")]
        self.measure("run", *cached)
        files = sorted(file for file in self.edited.rglob("*.md") if is_skill(file))
        ours, theirs = [], []
        for file in random.Random(1).choices(files, k=self.rounds):
            file.write_bytes(file.read_bytes() + b"\nOne more sentence.\n")
            os.sync()  # or the build's own sync would wait for what came before it
            ours.append(self.measure("run", *cached)["time"])
            if not theirs or "--encoder" not in rival:  # which takes minutes
                theirs.append(self.measure("run", *rival)["time"])
        return statistics.mean(ours), statistics.mean(theirs)

    def rebuild(self) -> None:
        build = self.build_command(self.edited, self.scratch / "edited.skb")
        commands = {"`skillc build`": build}
        if self.encoder:
            commands["`skillc build --encoder`"] = [*build, "--encoder", str(self.encoder)]
        for name, command in commands.items():
            warm, clean = self.after_edits(command, command)
            report(f"{name} after one edit, with `--cache`", warm, "without", clean)

    def asset(self) -> None:
        tree, size = self.scratch / "large", 200_000_000
        tree.mkdir()
        (tree / "SKILL.md").write_text("---\nname: large\ndescription: Holds an asset.\n---\nx\n")
        (tree / "asset.bin").write_bytes(os.urandom(size))
        peak = self.measure("run", *self.build_command(tree, self.scratch / "large.skb"))["memory"]
        report("peak memory, with one incompressible asset", peak, "the asset", size, "B")

    def open(self) -> None:
        times = self.measure("open", self.artifact)
        report("open + close", times["ours"], "LMDB: open, get, close", times["theirs"])
        if self.encoder:
            encoded = self.scratch / "encoded.skb"
            flags = ["--encoder", str(self.encoder), "--cache", str(self.scratch / "cache")]
            self.measure("run", *self.build_command(self.tree, encoded, *flags))
            times = self.measure("open", encoded)
            report("the same with the encoder", times["ours"], "LMDB", times["theirs"])
        query = statistics.median_low(
            sorted((len(q), q) for qs in self.queries.values() for q in qs)
        )[1]
        search = [self.folder / "bin/skillq", "search", self.artifact, "--", query]
        times = self.measure("spawn", self.folder / "tests/bench/empty", "--", *search)
        report(
            "`skillq search`, whole process", times["ours"], "an empty C program", times["theirs"]
        )
        stripped = self.scratch / "libskillrt.so"
        subprocess.run(["strip", "-o", stripped, self.folder / "lib/libskillrt.so"], check=True)
        report("`libskillrt.so`, stripped", stripped.stat().st_size, "its budget", 250e3, "B")

    def search(self) -> None:
        database = self.scratch / "fts5.db"
        self.measure("fts5-index", database, strings=(cell for row in self.rows for cell in row))
        for name, queries in self.queries.items():
            ours = self.measure("query", self.artifact, strings=queries)
            fts5 = self.measure("fts5-query", database, strings=map(peers.fts5_match, queries))
            report(f"search, {name}", ours["search"], "FTS5", fts5["search"])
            report(f"4,000-token bundle, {name}", ours["bundle"], "our search", ours["search"])

    def peers(self) -> None:
        for peer, make in peers.ENGINES.items():
            try:
                search = make(self.rows)
            except ImportError:
                print(f"{peer} is not installed", file=sys.stderr)
                continue
            for name, queries in self.queries.items():
                ours = self.measure("query", self.artifact, strings=queries)
                report(f"search, {name}", ours["search"], peer, peers.median_time(search, queries))

    def check(self) -> None:
        check = [str(self.folder / "bin/skillc"), "check", str(self.tree)]
        for name, command in peers.linters(self.tree).items():
            try:
                self.measure("run", *command, timeout=LINTER_PATIENCE)
                ours, theirs = self.take_turns([check, command], self.rounds)
            except subprocess.TimeoutExpired:
                name, theirs = f"{name}, stopped unfinished", {"time": LINTER_PATIENCE}
                [ours] = self.take_turns([check], self.rounds)
            report("`skillc check`", ours["time"], name, theirs["time"])
            if name == "agnix":
                rival = peers.linters(self.edited)[name]
                warm, other = self.after_edits([*check[:2], str(self.edited)], rival)
                report("the same after one edit, with `--cache`", warm, name, other)

    def scale(self) -> None:
        beside = f"{len(self.rows):,} skills"
        for skills in self.sizes or [10 * len(self.rows)]:
            with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
                tree, artifact = Path(folder, "tree"), Path(folder, "tree.skb")
                generate(self.tree, tree, skills)
                os.sync()
                builds = [
                    self.build_command(tree, artifact),
                    self.build_command(self.tree, self.artifact),
                ]
                large, small = self.take_turns(builds, min(self.rounds, 3), warm_up=True)
                size = f"{skills:,} skills"
                report(f"build, {size}", large["time"], beside, small["time"])
                source = sum(file.stat().st_size for file in tree.rglob("*.md"))
                report(f"peak memory, {size}", large["memory"], "its Markdown", source, "B")
                times = [self.measure("open", a)["ours"] for a in (artifact, self.artifact)]
                report(f"open + close, {size}", times[0], beside, times[1])
                for name, queries in self.queries.items():
                    runs = [
                        self.measure("query", a, strings=queries) for a in (artifact, self.artifact)
                    ]
                    report(f"search, {name}, {size}", runs[0]["search"], beside, runs[1]["search"])


def describe_machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {platform.system()}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("queries", type=Path, nargs="+", help='JSON Lines with "query"')
    parser.add_argument("--only", action="append", choices=PARTS, help="repeatable")
    parser.add_argument(
        "--skills",
        action="append",
        type=int,
        help="a size to scale to (default: ten times the tree)",
    )
    parser.add_argument("--encoder", type=Path, help="a model, to rebuild and open with it too")
    parser.add_argument("--rounds", type=int, default=7, help="of each whole command")
    parser.add_argument(
        "--build", type=Path, default=Path(__file__).resolve().parents[2] / "build/bench"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments, Path(scratch))
        print(f"{len(bench.rows):,} skills; {describe_machine()}; medians\n")
        print("| what | skillc | beside | theirs | ratio |\n|---|--:|---|--:|--:|")
        for part in arguments.only or PARTS:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
