"""Compares skillc's tokens and vectors with those of the model2vec package.

    compare_model2vec.py PROGRAM MODEL_FOLDER GLOB...

Takes lines, paragraphs and whole texts from the files: text, gettext catalogues or gzipped text.
Fails if any cosine is below 0.99. PROGRAM is the build's embed_texts. Needs model2vec and scipy.
"""

import argparse
import glob
import json
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
from calibrate_tokens import read_text
from model2vec import StaticModel

FILES_PER_GLOB = 300


def our_encodings(program, model, texts):
    output = subprocess.check_output(
        [program, "static", model], input="".join(t + "\0" for t in texts).encode()
    )
    return [json.loads(line) for line in output.splitlines()]


def sample_texts(pattern, rng):
    paths = [p for p in map(Path, sorted(glob.glob(pattern, recursive=True))) if p.is_file()]
    for path in rng.sample(paths, min(len(paths), FILES_PER_GLOB)):
        text = read_text(path).replace("\0", "")
        yield text
        for parts in (text.split("\n"), text.split("\n\n")[1:]):
            yield from rng.sample(parts, min(len(parts), 4))


def cosine(ours, theirs):
    lengths = np.linalg.norm(ours), np.linalg.norm(theirs)
    return float(ours @ theirs / np.prod(lengths)) if all(lengths) else float(not any(lengths))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("program")
    parser.add_argument("model")
    parser.add_argument("globs", nargs="+")
    options = parser.parse_args()
    rng = random.Random(0)
    texts = sorted({text for pattern in options.globs for text in sample_texts(pattern, rng)})
    package = StaticModel.from_pretrained(options.model)
    ours = our_encodings(options.program, options.model, texts)
    vectors = package.encode(texts).astype(float)
    cosines = [cosine(np.array(o["vector"]), v) for o, v in zip(ours, vectors, strict=True)]
    ids, starts = package.rust_tokenizer.tokenize(texts, max_length=package.max_length)
    tokens = np.split(ids, starts[1:-1])
    differing = [
        t
        for t, o, theirs in zip(texts, ours, tokens, strict=True)
        if o["tokens"] != theirs.tolist()
    ]
    print(
        f"{len(texts)} texts, {sum(not t.isascii() for t in texts)} not ASCII, "
        f"{sum(len(t) > 4000 for t in texts)} over 4,000 characters"
    )
    print(
        f"{len(differing)} tokenized differently",
        *(ascii(t[:60]) for t in differing[:10]),
        sep="\n  ",
    )
    print(f"cosine: least {min(cosines):.6f}, median {np.median(cosines):.6f}")
    return min(cosines) < 0.99


if __name__ == "__main__":
    sys.exit(main())
