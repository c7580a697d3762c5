"""Times whole runs of `skillq hook` beside an empty C program, from spawning to reaping.

Each query is the first prompt of a new conversation, and then its second. The runs are interleaved.
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from harness import BIN, run

RUNS = 500


def time_run(command, event, answer):
    """Processor time and elapsed time, in microseconds."""
    with event.open("rb") as source, answer.open("wb") as sink:
        actions = [(os.POSIX_SPAWN_DUP2, file.fileno(), n) for n, file in enumerate((source, sink))]
        start = time.perf_counter()
        _, status, usage = os.wait4(
            os.posix_spawn(command[0], command, {}, file_actions=actions), 0
        )
        elapsed = time.perf_counter() - start
    assert status == 0
    return (usage.ru_utime + usage.ru_stime) * 1e6, elapsed * 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("artifact")
    parser.add_argument("queries", type=Path, help='JSON Lines with "query"')
    options = parser.parse_args()
    queries = [json.loads(line)["query"] for line in options.queries.read_text().splitlines()]
    times = defaultdict(list)
    with tempfile.TemporaryDirectory() as name:
        empty, event, answer, state = (Path(name, n) for n in ("empty", "in", "out", "state"))
        run("cc", "-O2", Path(__file__).with_name("empty.c"), "-o", empty)
        hook = [BIN / "skillq", "hook", options.artifact, "--state", state]
        for number, prompt in enumerate((queries * RUNS)[:RUNS]):
            members = {"hook_event_name": "UserPromptSubmit", "session_id": str(number)}
            event.write_text(json.dumps(members | {"prompt": prompt}))
            times["empty program"].append(time_run([empty], event, answer))
            for turn in ("first", "second"):
                measured = time_run(hook, event, answer)
                outcome = "adds text" if answer.stat().st_size else "adds nothing"
                times[f"{turn} prompt, {outcome}"].append(measured)
    medians = {name: [*map(statistics.median, zip(*t, strict=True))] for name, t in times.items()}
    base = medians["empty program"]
    for name, (processor, elapsed) in sorted(medians.items()):
        print(f"{name:28} {len(times[name]):4} runs", end="")
        print(f"  processor {processor:6.0f} us ({processor / base[0]:.2f}x)", end="")
        print(f"  elapsed {elapsed:6.0f} us ({elapsed / base[1]:.2f}x)")


if __name__ == "__main__":
    main()
