"""The Python package, as pip installs it."""

# ruff: noqa: F811 (a test's parameters name the imported fixtures)

import dataclasses
import gc
import hashlib
import importlib
import pickle
import shutil
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import POSTGRES, ROOT, build, query, run, skill, write_tree
from manual import snippets
from packages import python, skillrt, unsanitized  # noqa: F401

pytestmark = unsanitized

TASK = "add a column to a large table"


@pytest.fixture
def library(skillrt, postgres):
    with skillrt.open(postgres) as opened:
        yield opened


def run_example(python, example, postgres, folder):
    shutil.copy(postgres, folder / "skills.skb")
    return run(python, "-I", "-c", example, cwd=folder).stdout


def test_the_manual_runs_and_type_checks(python, postgres, tmp_path):
    examples = snippets("python.md", "python")
    outputs = [run_example(python, example, postgres, tmp_path) for example in examples]
    first, searching, conversing, walking = outputs
    assert len(examples[0].splitlines()) == 5
    assert first == query("bundle", postgres, TASK, "--budget", 2000)["text"] + "\n"
    assert "schema/column-replacement (matches " in searching
    assert "<available_skills>" in searching
    assert "# safe-migrations" in conversing
    assert "safe-migrations 4 ['schema/lock-modes']" in walking
    mistake = "number: int = library.search('a')[0].skill.name"
    (tmp_path / "examples.py").write_text("\n".join([*examples, mistake]))
    flags = ["--strict", "--python-executable", python]
    report = run("mypy", *flags, "examples.py", cwd=tmp_path, status=1).stdout
    assert 'expression has type "str", variable has type "int"' in report
    assert "Found 1 error" in report


def test_the_source_distribution_holds_all_that_a_checkout_compiles(tmp_path):
    source = ROOT / "runtime" / "python"
    run(sys.executable, "-m", "build", "--sdist", "--no-isolation", source, "-o", tmp_path)
    run("tar", "-xf", *tmp_path.glob("*.tar.gz"), "-C", tmp_path)
    (unpacked,) = tmp_path.glob("skillrt-*/skillc")
    run(
        "cmake",
        "-S",
        unpacked.parent,
        "-B",
        tmp_path / "build",
        f"-DPython_EXECUTABLE={sys.executable}",
    )
    files = [
        path.relative_to(ROOT)
        for part in ("formats", "runtime")
        for path in (ROOT / part).rglob("*.[ch]")
    ]
    of_the_library = [
        path for path in files if path.parts[1] not in ("hook", "mcp", "node", "python", "skillq")
    ]
    assert of_the_library
    assert [path for path in of_the_library if not (unpacked / path).is_file()] == []


def test_the_package_has_the_version_of_the_library(skillrt):
    assert importlib.import_module("importlib.metadata").version("skillrt") == skillrt.__version__


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({}, []),
        ({"limit": 3, "paths": "schema"}, ["-k", 3, "--path", "schema"]),
        ({"pin": ["job-queue"]}, ["--pin", "job-queue"]),
        ({"exclude": {"lock-modes"}}, ["--exclude", "lock-modes"]),
        ({"seeds": {"disk-full": 2}}, ["--seed", "disk-full=2"]),
        ({"metadata": {"requires": ["lock-modes"]}}, ["--metadata", "requires=lock-modes"]),
    ],
)
def test_results_agree_with_the_command_line(library, postgres, keywords, flags):
    expected = query("search", postgres, TASK, *flags)["skills"]
    hits = library.search(TASK, why=True, **keywords)
    assert hits
    assert [(hit.id, hit.name, hit.why, hit.required_by) for hit in hits] == [
        (hit["id"], hit["name"], hit["why"], hit.get("required_by")) for hit in expected
    ]
    assert [hit.score for hit in hits] == pytest.approx([hit["score"] for hit in expected], 1e-4)
    expected = query("bundle", postgres, TASK, "--budget", 900, *flags)
    bundle = library.bundle(TASK, 900, **keywords)
    for key in ("text", "tokens", "complete"):
        assert getattr(bundle, key) == expected[key]
    assert [atom.id for atom in bundle.atoms] == [atom["id"] for atom in expected["atoms"]]


def test_budgets(skillrt, library):
    first = library.bundle(TASK, 600)
    assert skillrt.tokens(str(first)) <= 600
    had = {atom.id for atom in first.atoms if atom.level == "full"}
    assert had
    assert not had & {atom.id for atom in library.bundle(TASK, have=had).atoms}
    assert 0 < len(library.bundle(TASK, None, max_bytes=900).text.encode()) <= 900
    assert {item.reason for item in library.catalog(100).omitted} == {"budget"}


def test_a_conversation_repeats_nothing_until_it_forgets(skillrt, library):
    conversation = library.conversation(budget=None)
    first = conversation.bundle(TASK)
    assert first.atoms
    saved = {"earlier": conversation.earlier, "delivered": conversation.delivered}
    resumed = library.conversation(budget=None, **saved)
    assert (conversation.bundle(TASK).text, resumed.bundle(TASK).text) == ("", "")
    conversation.forget()
    assert conversation.bundle(TASK).skills[0].id == first.skills[0].id


def test_files_on_disk(skillrt, library, tmp_path):
    library.read("safe-migrations", materialize=tmp_path)
    (script,) = tmp_path.glob("*/schema/safe-migrations/scripts/migrate.sh")
    script.write_text("mine")
    with pytest.warns(UserWarning, match="Changed on disk"):
        assert str(script.parents[1]) in library.bundle(TASK, materialize=tmp_path).text
    with pytest.raises(skillrt.WriteError, match="migrate.sh"):
        library.bundle(TASK, materialize=script)


def test_walking(skillrt, library, postgres):
    assert [s.id for s in library] == [s["id"] for s in query("list", postgres)["skills"]]
    assert library.info.source_digest == query("info", postgres)["source_digest"]
    assert library.info.size == postgres.stat().st_size
    assert sum(len(library.edges(s.id)) for s in library) == library.info.edges
    found = library.skill("safe-migrations")
    assert found.frontmatter["metadata"]["requires"] == "lock-modes"
    for file in library.files(found.id):
        data = (POSTGRES / file.skill / file.path).read_bytes()
        assert library.read_bytes(file.id) == data
        assert (file.size, file.sha256) == (len(data), hashlib.sha256(data).hexdigest())
        assert library.find(file.id) == file
    rule = library.find("safe-migrations#short-lock-timeout")
    assert (rule.kind, rule.skill, rule.binding) == ("rule", found.id, True)
    assert rule in library.atoms(found.id)
    incoming = library.edges("lock-modes", incoming=True)
    assert (rule.id, "requires") in {(edge.source_atom, edge.verb) for edge in incoming}
    assert ("lock-modes" in library, "gone" in library) == (True, False)
    assert len(skillrt.Library.from_bytes(postgres.read_bytes(), verify=True)) == len(library)


def test_results_are_plain_dataclasses(skillrt, library):
    hit = library.search(TASK)[0]
    library.close()
    assert hit == skillrt.Hit(hit.skill, hit.score, None, None) == pickle.loads(pickle.dumps(hit))
    assert dataclasses.asdict(hit)["skill"]["name"] == hit.name
    with pytest.raises(dataclasses.FrozenInstanceError):
        hit.score = 0


def test_errors(skillrt, library, postgres, tmp_path):
    twins = {"a/twin/SKILL.md": skill("twin"), "b/twin/SKILL.md": skill("twin")}
    shared = skillrt.open(build(write_tree(tmp_path / "tree", twins), tmp_path / "twins.skb"))
    damaged = bytearray(postgres.read_bytes())
    damaged[len(damaged) // 2] ^= 1
    for error, message, call in [
        (OSError, "gone.skb: cannot open", lambda: skillrt.open(tmp_path / "gone.skb")),
        (skillrt.NotArtifactError, "folder", lambda: skillrt.open(tmp_path)),
        (skillrt.DamagedError, "damaged", lambda: skillrt.Library.from_bytes(damaged, verify=True)),
        (skillrt.NotFoundError, "'gone'", lambda: library.search(TASK, pin=["gone"])),
        (skillrt.AmbiguousError, "a/twin, b/twin", lambda: shared.read("twin")),
        (ValueError, "null", lambda: skillrt.open(f"{postgres}\0")),
        (ValueError, "null", lambda: library.read("lock-modes\0")),
        (ValueError, "at least 1", lambda: library.bundle(TASK, budget=0)),
        (ValueError, "from 0 to 1", lambda: library.bundle(TASK, min_confidence=80)),
        (ValueError, "full, core, summary", lambda: library.read("lock-modes", "short")),
        (ValueError, "not the id of a skill", lambda: library.files("lock-modes:SKILL.md")),
        (ValueError, "no value", lambda: library.search(TASK, metadata={"team": []})),
        (TypeError, "expected str", lambda: library.search(TASK, exclude=[1])),
        (TypeError, "real number", lambda: library.search(TASK, seeds={"lock-modes": "1"})),
    ]:
        with pytest.raises(error, match=message):
            call()
    assert library.search(TASK + "\udcff")


def test_close_in_the_middle_of_a_call(skillrt, library):
    expected = library.bundle(TASK, pin=["job-queue"])

    def pins():
        library.close()
        yield "job-queue"

    assert library.bundle(TASK, pin=pins()) == expected
    assert library.closed
    for call in (library.search, library.catalog, library.__len__, library.__iter__):
        with pytest.raises(skillrt.ClosedError):
            call()


def test_threads_agree_until_the_library_closes_under_them(skillrt, library):
    tasks = [found.description for found in library][:8]
    expected = {task: (library.search(task, why=True), library.bundle(task)) for task in tasks}
    warm = threading.Barrier(len(tasks) + 1, timeout=60)

    def work(task):
        with pytest.raises(skillrt.ClosedError):
            for turn in range(10**9):
                assert (library.search(task, why=True), library.bundle(task)) == expected[task]
                if turn == 20:
                    warm.wait()

    with ThreadPoolExecutor(len(tasks)) as pool, library:
        outcomes = pool.map(work, tasks)
        warm.wait()
    list(outcomes)


def test_a_call_releases_the_gil(library):
    """With no forced switches, the other thread can only run while a call has let go."""
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        assert any(library.search(TASK) and ran for _ in range(100_000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_nothing_leaks(skillrt, postgres):
    def use():
        with skillrt.open(postgres) as library:
            library.search(TASK, why=True, pin=["job-queue"], seeds={"disk-full": 1})
            library.bundle(TASK, 300, have=["job-queue"])
            library.atoms("job-queue"), library.edges("job-queue"), library.files("job-queue")
            assert "gone" not in library

    def held_after(turns):
        for _ in range(turns):
            use()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    before, after = held_after(20), held_after(300)
    tracemalloc.stop()
    assert after - before < 300 * 16
