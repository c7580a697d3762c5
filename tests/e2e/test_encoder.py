"""build --encoder with the real all-MiniLM-L6-v2, which the manual's command downloads once."""

import array
import contextlib
import json
import math
import os
import pty
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import BIN, BUILD, ROOT, SANITIZED, build, query, run, skill, skillc, write_tree

pytestmark = pytest.mark.skipif(SANITIZED, reason="too slow; the unit tests have a tiny model")

SKILLS = {
    "page-speed": "Optimises web performance: bundle size, lazy loading and caching.",
    "sourdough": "Plans the fermentation and baking of bread.",
    "tax-return": "Prepares a yearly income tax filing.",
}


@pytest.fixture(scope="module")
def model():
    """The folder that the manual's command makes."""
    cache = Path(os.environ.get("SKILLC_TOOLS", BUILD / "tools")) / "models"
    folder = cache / "minilm"
    if not (folder / "model.safetensors").exists():
        manual = (ROOT / "docs/encoder.md").read_text().replace("\\\n", "")
        cache.mkdir(parents=True, exist_ok=True)
        download = run(*shlex.split(re.search("(?m)^hf .*", manual)[0]), cwd=cache, status=None)
        if download.returncode == 1:
            pytest.skip(f"the model hub cannot be reached: {download.stderr[-200:]}")
        assert download.returncode == 0, download.stderr
    return folder


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    files = {f"{name}/SKILL.md": skill(name, description=text) for name, text in SKILLS.items()}
    return write_tree(tmp_path_factory.mktemp("tree"), files)


@pytest.fixture(scope="module")
def artifact(model, tree, tmp_path_factory):
    return build(tree, tmp_path_factory.mktemp("out") / "skills.skb", "--encoder", model)


def test_vectors_agree_with_sentence_transformers(model):
    """The expected ones are those of version 5.3, cut at 128 tokens and rounded to bytes."""
    lines = Path(__file__).with_name("minilm_vectors.jsonl").read_text("utf-8").splitlines()
    cases = [json.loads(line) for line in lines]
    texts = "".join(case["text"] + "\0" for case in cases).encode()
    output = run(BUILD / "tests/bench/embed_texts", "query", model, input=texts, text=False).stdout
    assert len(output.splitlines()) == len(cases) == 4
    for case, line in zip(cases, output.splitlines()):
        ours, theirs = json.loads(line)["vector"], array.array("b", bytes.fromhex(case["vector"]))
        assert sum(a * b for a, b in zip(ours, theirs)) / math.hypot(*theirs) > 0.995, case["text"]


def test_a_task_finds_a_skill_that_has_none_of_its_words(artifact):
    task = "pictures and scripts make the site take eight seconds to appear"
    answers = [
        query("search", artifact, task, env={**os.environ, "SKILLRT_SIMD": level})["skills"]
        for level in ("best", "avx2", "scalar")
    ]
    assert answers[0][0]["path"] == "page-speed"
    assert answers[0] == answers[1] == answers[2]
    assert query("search", artifact, task, "--without", "encoder")["skills"] == []


def test_bytes_depend_on_no_instruction_set_thread_count_or_place(model, tree, artifact, tmp_path):
    moved = shutil.copytree(model, tmp_path / "other", copy_function=os.symlink)
    for level, threads in ("avx2", 1), ("scalar", 3):
        again = tmp_path / f"{level}.skb"
        env = {**os.environ, "SKILLRT_SIMD": level}
        skillc("build", tree, "-o", again, "--encoder", moved, "-j", threads, env=env)
        assert again.read_bytes() == artifact.read_bytes()


def test_a_cached_build_after_an_edit_has_the_bytes_of_a_clean_one(model, tree, artifact, tmp_path):
    edited = shutil.copytree(tree, tmp_path / "tree")
    flags = "--encoder", model, "--cache", tmp_path / "cache"
    write_tree(edited, {"sourdough/SKILL.md": skill("sourdough", description="Feeds a starter.")})
    before = build(edited, tmp_path / "a.skb", *flags).read_bytes()
    shutil.copytree(tree, edited, dirs_exist_ok=True)
    assert build(edited, tmp_path / "a.skb", *flags).read_bytes() == artifact.read_bytes() != before


def test_the_artifact_holds_the_model_and_says_how_it_was_made(artifact):
    assert 23e6 < artifact.stat().st_size < 25e6
    assert "--encoder" in json.dumps(query("info", artifact))


def test_a_terminal_sees_progress_and_the_depfile_lists_the_model(model, tree, tmp_path):
    ours, theirs = pty.openpty()
    command = [BIN / "skillc", "build", tree, "-o", tmp_path / "a.skb", "-MF", tmp_path / "a.d"]
    env = {**os.environ, "TERM": "xterm"}
    process = subprocess.Popen([*command, "--encoder", model, "-j", "1"], stderr=theirs, env=env)
    os.close(theirs)
    shown = b""
    with contextlib.suppress(OSError), open(ours, "rb", buffering=0) as terminal:
        while part := terminal.read(4096):
            shown += part
    assert process.wait() == 0
    assert re.findall(rb"encoding skill (\d) of 3", shown) == [b"1", b"2", b"3"]
    assert "1_Pooling/config.json" in (tmp_path / "a.d").read_text()


@pytest.mark.parametrize(
    ("name", "content", "status", "message"),
    [
        ("model.safetensors", None, 3, "model.safetensors: No such file"),
        ("model.safetensors", "version https://git-lfs.github.com/spec/v1\n", 1, "Git LFS pointer"),
        ("model.safetensors", "<html>Not found</html>", 1, "not a safetensors file"),
        ("modules.json", None, 1, "not a sentence-transformers model"),
        (
            "config.json",
            '{"model_type": "mpnet"}',
            1,
            'config.json: unsupported model_type "mpnet"',
        ),
    ],
)
def test_a_bad_model_is_refused(model, tree, tmp_path, name, content, status, message):
    broken = shutil.copytree(model, tmp_path / "broken", copy_function=os.symlink)
    (broken / name).unlink()
    if content:
        (broken / name).write_text(content)
    output = write_tree(tmp_path, {"old.skb": "kept"}) / "old.skb"
    assert message in skillc("build", tree, "-o", output, "--encoder", broken, status=status).stderr
    assert output.read_text() == "kept"
