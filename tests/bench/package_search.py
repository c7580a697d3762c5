"""Times the same searches from C, Python and Node, and fails if a package takes half as long again.

Needs the shared library built, and skillrt installed by pip and, in the current folder, by npm.
Each figure is the best of several passes, in processor time.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

import skillrt

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from harness import BUILD, ROOT, run

ROUNDS, PASSES = 5, 10
PROGRAM = r"""
#include <skillrt.h>
#include <stdio.h>
#include <time.h>

int main(int argc, char **argv) {
    skillrt_library *library;
    skillrt_context *context;
    if (skillrt_open(argv[1], 0, &library, NULL) || skillrt_context_new(library, &context))
        return 1;
    for (int pass = 0; pass < PASSES; pass++) {
        clock_t start = clock();
        for (int i = 2; i < argc; i++) {
            skillrt_query query = {.size = sizeof query, .text = argv[i]};
            const skillrt_hit *const *hits;
            size_t count;
            if (skillrt_search(context, &query, &hits, &count))
                return 1;
        }
        printf("%f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
    }
}
"""
NODE = """
const [passes, artifact, ...queries] = process.argv.slice(1);
const library = require("skillrt").open(artifact);
for (let pass = 0; pass < passes; pass++) {
  const start = process.cpuUsage();
  for (const query of queries) library.search(query);
  const { user, system } = process.cpuUsage(start);
  console.log((user + system) / 1e6);
}
"""


def time_python(library, queries):
    start = time.process_time()
    for query in queries:
        library.search(query)
    return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("artifact")
    parser.add_argument("queries", type=Path, help='JSON Lines with "query"')
    options = parser.parse_args()
    queries = [json.loads(line)["query"] for line in options.queries.read_text().splitlines()]
    queries = (queries * 500)[:500]
    in_c, in_python, in_node = [], [], []
    with tempfile.TemporaryDirectory() as folder, skillrt.open(options.artifact) as library:
        flags = ["-O2", f"-DPASSES={PASSES}", f"-I{ROOT}/runtime", f"-L{BUILD}/lib", "-lskillrt"]
        program = Path(folder) / "search"
        run("cc", "-xc", "-", "-o", program, *flags, f"-Wl,-rpath,{BUILD}/lib", input=PROGRAM)
        for _ in range(ROUNDS):
            in_c += map(float, run(program, options.artifact, *queries).stdout.split())
            in_python += (time_python(library, queries) for _ in range(PASSES))
            node = run("node", "-e", NODE, "--", PASSES, options.artifact, *queries)
            in_node += map(float, node.stdout.split())
    c, python, node = (min(times) / len(queries) * 1e6 for times in (in_c, in_python, in_node))
    print(f"C {c:.1f} us, Python {python:.1f} us ({python / c:.2f}x), ", end="")
    print(f"Node {node:.1f} us ({node / c:.2f}x)")
    sys.exit(max(python, node) > 1.5 * c)


if __name__ == "__main__":
    main()
