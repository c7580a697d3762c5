"""Fits the weights of the token estimate to the o200k tokenizer, and measures its accuracy.

    calibrate_tokens.py fit   NAME=GLOB... > formats/text/token_weights.h
    calibrate_tokens.py check NAME=GLOB...

Each NAME is a group of text files, gettext catalogues (.mo) or gzipped text. `fit` never sees one
file in four; `check` compiles formats/text/tokens.c and scores those files, or every file
with --all.
Needs numpy, scipy, cc, and the npm package gpt-tokenizer where node finds it.
"""

import argparse
import base64
import ctypes
import glob
import gzip
import json
import random
import re
import struct
import subprocess
import tempfile
import textwrap
import uuid
import zlib
from pathlib import Path

import numpy as np
from scipy import optimize, sparse

ROOT = Path(__file__).resolve().parents[2]
UNITS_PER_TOKEN = 64
RIDGE = 2e-3
SCRIPT_SLOTS, GRAM_SLOTS, SLOTS = 512, 640, 4736
CLASSES = [rb"\n", rb"[A-Z]", rb"[0-9]", rb" ", rb"[a-z]", rb"[\x00-\x7f]", rb"[\x80-\xbf]", rb"."]
NEWLINE, DIGIT, CONTINUATION, LEAD = 0, 2, 6, 7
CLASS_OF = np.array(
    [next(i for i, c in enumerate(CLASSES) if re.match(c, bytes([b]))) for b in range(256)]
)
COUNTER = """
const {countTokens} = require("gpt-tokenizer/encoding/o200k_base");
const texts = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(texts.map(t => countTokens(t, {disallowedSpecial: new Set()}))));
"""


def o200k_counts(texts):
    done = subprocess.run(
        ["node", "-e", COUNTER],
        input=json.dumps(texts),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return np.array(json.loads(done.stdout))


def translations(catalogue):
    count, _, table = struct.unpack_from("<3I", catalogue, 8)
    spans = (struct.unpack_from("<2I", catalogue, table + 8 * i) for i in range(1, count))
    return b"\n".join(catalogue[at : at + size].split(b"\0")[0] for size, at in spans)


def read_text(path):
    data = path.read_bytes()
    if path.suffix == ".mo":
        data = translations(data)
    elif path.suffix == ".gz":
        data = gzip.decompress(data)
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return ""
    if re.search(r"(?m)^\.(TH|SH) ", text):  # a manual page: drop the roff markup
        text = re.sub(r"(?m)^['.].*\n|\\f\(..|\\f.|\\\(..|\\[&,/]|\\(?=-)", "", text)
    return text


def sections(text):
    """Splits at Markdown headings; text that has none, into runs of lines."""
    if re.search(r"(?m)^## ", text):
        return re.split(r"(?m)^(?=#{1,6} )", text)
    return re.findall(r"(?:.*\n){1,12}", text)


def samples(text, rng, least, most):
    """Runs of whole sections, with lengths spread evenly on a log scale."""
    run, goal = "", 0
    for section in sections(text):
        goal = goal or least * (most / least) ** rng.random()
        run += section
        if len(run.encode()) >= goal:
            yield run
            run, goal = "", 0


def generated(rng):
    """Text that is rare in any corpus, but would be costly to misjudge."""

    def number():
        return f"{rng.uniform(-1, 9) * 10 ** rng.randrange(7):.{rng.randrange(5)}f}"

    def row():
        return "| " + " | ".join(number().ljust(rng.choice([0, 14])) for _ in range(5)) + " |"

    def symbols():
        return " ".join(chr(rng.randrange(0x1F300, 0x1F650)) for _ in range(6))

    makers = {
        "hashes": lambda: rng.choice(
            [rng.randbytes(20).hex(), str(uuid.UUID(bytes=rng.randbytes(16)))]
        ),
        "base64": lambda: base64.b64encode(rng.randbytes(57)).decode(),
        "numbers": lambda: rng.choice([",", ", ", " "]).join(number() for _ in range(8)),
        "tables": row,
        "emoji": symbols,
    }
    return {name: ["".join(make() + "\n" for _ in range(2000))] for name, make in makers.items()}


def load_groups(arguments, wanted, rng):
    groups = {}
    for argument in arguments:
        name, pattern = argument.split("=", 1)
        paths = [Path(p) for p in sorted(glob.glob(pattern, recursive=True, include_hidden=True))]
        groups.setdefault(name, []).extend(read_text(p) for p in paths if p.is_file() and wanted(p))
    return groups | generated(rng)


def is_held_out(path):
    return zlib.crc32(f"{path.parent.name}/{path.name}".encode()) % 4 == 0


def features(text):
    """How often the text uses each weight: the rule of docs/tokens.md."""
    data = np.frombuffer(b"\n\n" + text.encode(), np.uint8).astype(int)
    a, b, c = data[:-2], data[1:-1], data[2:]
    second, last = CLASS_OF[b], CLASS_OF[c]
    first = np.where(second == NEWLINE, NEWLINE, CLASS_OF[a])
    shape = first * 64 + second * 8 + last
    script = SCRIPT_SLOTS + c % 64 * 2 + (second == CONTINUATION)
    gram = GRAM_SLOTS + (a * 0x9E37 + b * 0x6A09 + c * 0xBB67) % 65536 // 32 * 2 + c // 128
    by_shape = np.minimum.reduce([first, second, last]) <= DIGIT
    slots = np.select([last == LEAD, by_shape], [script, shape], gram)
    return np.bincount(slots, minlength=SLOTS).astype(np.float32)


def normal_equations(texts, rng):
    """For relative error. A group's say grows with the root of its size, so that all are heard."""
    runs = [run for text in texts for run in samples(text, rng, 300, 5000)]
    runs = rng.sample(runs, min(len(runs), 25000))
    counts = o200k_counts(runs)
    rows = sparse.vstack(
        [sparse.csr_array(features(r) / np.float32(n)) for r, n in zip(runs, counts)]
    ).tocsr()
    gram = np.zeros((rows.shape[1],) * 2, np.float32)
    for start in range(0, len(runs), 4096):
        block = rows[start : start + 4096].toarray()
        gram += block.T @ block
    say = len(runs) ** -0.25
    return gram * say, np.asarray(rows.sum(axis=0)).ravel() * say


def solve(gram, target):
    """Ridge regression with weights from 1 to 255, so that no byte is ever free."""
    sizes = np.diff([0, SCRIPT_SLOTS, GRAM_SLOTS, SLOTS])
    ridge = np.repeat([RIDGE / 10, RIDGE / 100, RIDGE], sizes)
    prior = np.repeat([0.5, 1.5, 0.3], sizes)  # for what the corpus lacks, a rare script above all
    gram = gram.astype(np.float64) + np.diag(ridge)
    target = target + ridge * prior
    scale = np.sqrt(np.diag(gram))

    def loss(scaled):
        weights = scaled / scale
        slope = gram @ weights - target
        return weights @ (slope - target) / 2, slope / scale

    bounds = optimize.Bounds(scale / UNITS_PER_TOKEN, scale * 255 / UNITS_PER_TOKEN)
    found = optimize.minimize(
        loss,
        prior * scale,
        jac=True,
        method="L-BFGS-B",
        bounds=bounds,
        options={"maxiter": 600, "ftol": 0},
    )
    return np.rint(found.x / scale * UNITS_PER_TOKEN).astype(int)


def print_header(weights):
    print("/* The weights of the token estimate, written by tests/bench/calibrate_tokens.py. */")
    print(
        "#ifndef FORMATS_TEXT_TOKEN_WEIGHTS_H\n#define FORMATS_TEXT_TOKEN_WEIGHTS_H\n\n"
        "#include <stdint.h>\n"
    )
    print(f"#define WEIGHT_PER_TOKEN {UNITS_PER_TOKEN}")
    print(f"#define SCRIPT_SLOTS {SCRIPT_SLOTS}\n#define GRAM_SLOTS {GRAM_SLOTS}\n")
    print(f"/* clang-format off */\nstatic const uint8_t TOKEN_WEIGHTS[{SLOTS}] = {{")
    print(textwrap.indent(textwrap.fill(" ".join(f"{w}," for w in weights), 96), "    "))
    print("};")
    print("/* clang-format on */\n\n#endif")


def fit(groups, rng):
    gram, target = 0, 0
    for texts in groups.values():
        group_gram, group_target = normal_equations(texts, rng)
        gram, target = gram + group_gram, target + group_target
    print_header(solve(gram, target))


class Slice(ctypes.Structure):
    _fields_ = (("data", ctypes.c_char_p), ("size", ctypes.c_size_t))


def compiled_estimate():
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/tokens.so"
        subprocess.run(
            [
                "cc",
                "-O2",
                "-shared",
                "-fPIC",
                f"-I{ROOT}",
                ROOT / "formats/text/tokens.c",
                "-o",
                library,
            ],
            check=True,
        )
        cost = ctypes.CDLL(library).token_cost
    cost.argtypes, cost.restype = [Slice], ctypes.c_uint64
    return lambda data: -(-cost(Slice(data, len(data))) // 256)


def check(groups, rng):
    estimate = compiled_estimate()
    print("| text | samples | within 15% | median error | 1st percentile | 99th percentile |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, texts in groups.items():
        runs = [run for text in texts for run in samples(text, rng, 600, 32000)]
        pairs = zip(runs, o200k_counts(runs))
        errors = np.array([estimate(run.encode()) / n - 1 for run, n in pairs if 200 <= n <= 8000])
        if len(errors):
            spread = " | ".join(f"{e:+.1%}" for e in np.percentile(errors, [50, 1, 99]))
            print(f"| {name} | {len(errors)} | {np.mean(abs(errors) <= 0.15):.1%} | {spread} |")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("command", choices=["fit", "check"])
    parser.add_argument("groups", nargs="+", metavar="NAME=GLOB")
    parser.add_argument("--all", action="store_true", help="use every file")
    options = parser.parse_args()
    checking = options.command == "check"
    rng = random.Random(options.command)
    groups = load_groups(
        options.groups, lambda path: options.all or is_held_out(path) == checking, rng
    )
    (check if checking else fit)(groups, rng)


if __name__ == "__main__":
    main()
