"""Each limit on Markdown lies exactly where the manual says, and its message names it."""

import pytest
from harness import skill, skillc, write_tree

LIMITS = {
    "quotes": (100, "100 deep", lambda n: ">" * n + " x\n"),
    "lists": (100, "100 deep", lambda n: "- " * n + "x\n"),
    "indented lists": (100, "100 deep", lambda n: "".join("  " * i + "- x\n" for i in range(n))),
    "closed brackets": (20_000, "20,000", lambda n: "[a] " * n),
    "unclosed brackets": (5_000, "5,000", lambda n: "[\n" * n),
    "distances": (2_000, "200 million", lambda n: "x\n" * 99_999 + "[a] " * n),
    "destinations": (2048, "64 MiB", lambda n: f"[x]: a:{'y' * 32_766}\n\n" + "[x]\n\n" * n),
}


@pytest.mark.parametrize(("limit", "named", "body"), LIMITS.values(), ids=LIMITS)
def test_a_limit_is_exact(tmp_path, limit, named, body):
    files = {
        "at/SKILL.md": skill("at", body(limit)),
        "past/SKILL.md": skill("past", body(limit + 1)),
    }
    result = skillc("check", write_tree(tmp_path, files), status=1)
    (refusal,) = [
        line for line in (result.stdout + result.stderr).splitlines() if "[over-limit]" in line
    ]
    assert "past/SKILL.md" in refusal and named in refusal
