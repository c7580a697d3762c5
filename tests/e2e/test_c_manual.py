"""The examples of docs/c-api.md, against the shared library."""

import pytest
from harness import BUILD, ROOT, SANITIZED, query, run
from manual import snippets

pytestmark = pytest.mark.skipif(SANITIZED, reason="a plain program cannot load that library")

PROGRAM, SEARCHING, CONVERSING, READING, WALKING = snippets("c-api.md", "c")
AROUND = """
#include <skillrt.h>
#include <stdio.h>
static skillrt_status example(skillrt_context *context) { SNIPPET }
int main(int argc, char **argv) {
    skillrt_library *library;
    skillrt_context *context;
    return argc < 2 || skillrt_open(argv[1], 0, &library, NULL) ||
           skillrt_context_new(library, &context) || example(context);
}
"""


def output_of(source, folder, *arguments):
    (folder / "example.c").write_text(source)
    strict = ["-std=c11", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}/runtime"]
    link = [f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lskillrt"]
    run("cc", *strict, "example.c", "-o", "example", *link, cwd=folder)
    return run(folder / "example", *arguments).stdout


def test_the_complete_program(postgres, tmp_path):
    task = "add a column to a large table"
    expected = query("bundle", postgres, task, "--budget", 2000)["text"]
    assert output_of(PROGRAM, tmp_path, postgres, task) == expected
    assert len(PROGRAM.splitlines()) <= 30


@pytest.mark.parametrize(
    ("snippet", "expected"),
    [
        (SEARCHING, " schema/column-replacement (matches "),
        (CONVERSING, "turn 2: nothing new"),
        (READING, "Always give a migration a `lock_timeout`"),
        (WALKING, "safe-migrations: 4 files, "),
    ],
    ids=["searching", "conversing", "reading", "walking"],
)
def test_snippet(postgres, tmp_path, snippet, expected):
    assert expected in output_of(AROUND.replace("SNIPPET", snippet), tmp_path, postgres)
