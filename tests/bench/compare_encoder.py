"""Compares skillc's sentence encoder with other implementations of the same model.

    compare_encoder.py cosine PROGRAM MODEL_FOLDER TEXTS [QUERY_PREFIX]
    compare_encoder.py speed PROGRAM MODEL_FOLDER TEXTS MODEL.onnx

PROGRAM is the build's embed_texts, and TEXTS a file with one text on each line.
`cosine` needs sentence-transformers, and fails if any cosine is below 0.99.
`speed` needs onnxruntime. Both sides get one thread and take turns at each text; a text's time is
the least processor time of five rounds. Ours includes tokenizing and pooling; theirs does not.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

MAX_TOKENS = 128
CLS, SEP = 101, 102
ROUNDS = 5


def start(program, model):
    """Returns a function from a text to what embed_texts says of it."""
    process = subprocess.Popen(
        [program, "query", model], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )

    def encode(text):
        process.stdin.write(text.encode() + b"\0")
        process.stdin.flush()
        return json.loads(process.stdout.readline())

    return encode


def compare_cosines(encode, model, texts, prefix=""):
    from sentence_transformers import SentenceTransformer

    package = SentenceTransformer(model, device="cpu")
    package.max_seq_length = min(package.max_seq_length, MAX_TOKENS)
    theirs = package.encode([prefix + text for text in texts], normalize_embeddings=True)
    cosines = (np.array([encode(text)["vector"] for text in texts]) * theirs).sum(axis=1)
    print(
        f"{len(texts)} texts; cosine: median {np.median(cosines):.4f}, least {cosines.min():.4f}, "
        f"for {texts[cosines.argmin()][:60]!a}"
    )
    return bool(cosines.min() < 0.99)


def time_onnx(session, tokens):
    ids = np.array([[CLS, *tokens[: MAX_TOKENS - 2], SEP]])
    inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
    started = time.thread_time()
    session.run(None, inputs)
    return ids.size, time.thread_time() - started


def compare_speed(encode, _model, texts, onnx):
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(onnx, options, providers=["CPUExecutionProvider"])

    def measure(text):
        ours = encode(text)
        return *time_onnx(session, ours["tokens"]), ours["seconds"]

    rows = np.min([[measure(text) for text in texts] for _ in range(ROUNDS)], axis=0)
    print("tokens   texts   skillc ms   ONNX Runtime ms")
    for low, high in (3, 8), (9, 16), (17, 32), (33, 64), (65, MAX_TOKENS):
        some = rows[(rows[:, 0] >= low) & (rows[:, 0] <= high)]
        if len(some):
            _, theirs, ours = some.mean(axis=0) * 1000
            print(f"{low:3}-{high:<3} {len(some):6} {ours:11.2f} {theirs:17.2f}")
    return bool(rows[:, 2].sum() > rows[:, 1].sum())


def main():
    modes = {"cosine": compare_cosines, "speed": compare_speed}
    if len(sys.argv) < 5 or sys.argv[1] not in modes:
        return __doc__
    mode, program, model, path, *rest = sys.argv[1:]
    texts = [line for line in Path(path).read_text().split("\n") if line.strip()]
    return modes[mode](start(program, model), model, texts, *rest)


if __name__ == "__main__":
    sys.exit(main())
