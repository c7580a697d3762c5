"""Every diagnostic code fires on one tree, with the output recorded, and is silent on another.

tests/golden/codes/CODE.txt holds scenarios. Each opens with `== fires` or `== silent` and any
further arguments; its files follow, and then, if it fires, `== output`. A file opens with one of

    -- PATH                 the lines below it; executable if they begin with #!
    -- PATH mode 644        the same with that mode
    -- PATH as ENCODING     the same in that encoding
    -- PATH unended         the same without the last newline
    -- PATH crlf            the same with CRLF
    -- PATH -> TARGET       a symlink
    -- PATH submodule       a submodule that is not checked out
    -- PATH lost            a file whose git object is gone
    -- skill FOLDER [LINE]  a valid SKILL.md, with more frontmatter, and the lines below as its body

`«TEXT*N»` repeats TEXT, and backslash-u or backslash-U with hex digits is that character.
UPDATE_GOLDEN=1 records the output anew.
"""

import json
import os
import re

import harness
import pytest

GOLDEN = harness.ROOT / "tests" / "golden" / "codes"
CODES = [line.split()[0] for line in harness.skillc("explain").stdout.splitlines()]


def expand(text):
    text = re.sub(r"«([^»]*)\*(\d+)»", lambda m: m[1].replace("\\n", "\n") * int(m[2]), text)
    return re.sub(r"\\(u[0-9A-F]{4}|U[0-9A-F]{8})", lambda m: chr(int(m[1][1:], 16)), text)


def write_file(tree, header, text):
    name, _, rest = header.partition(" ")
    if name == "skill":
        folder, _, extra = rest.partition(" ")
        extra = extra.replace("\\n", "\n") + "\n" * bool(extra)
        description = f"Handles everything about {folder}."
        text = harness.skill(folder.split("/")[-1], text, description, extra)
        name, rest = f"{folder}/SKILL.md", ""
    how, _, value = rest.partition(" ")
    text = {"unended": text[:-1], "crlf": text.replace("\n", "\r\n")}.get(how, text)
    if how == "->":
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).symlink_to(value)
    elif how != "submodule":
        harness.write_tree(tree, {name: text.encode(value if how == "as" else "utf-8")})
    if how == "mode":
        (tree / name).chmod(int(value, 8))


def write_tree(tree, text):
    parts = re.split(r"^-- (.*)\n", expand(text), flags=re.M)
    for header, content in zip(parts[1::2], parts[2::2], strict=True):
        write_file(tree, header, content)
    for name, how in re.findall(r"^-- (\S+) (submodule|lost)$", text, flags=re.M):
        harness.commit(tree)
        if how == "submodule":
            harness.git(tree, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},{name}")
            harness.git(tree, "commit", "-qm", "submodule")
        else:
            blob = harness.git(tree, "rev-parse", f"HEAD:{name}")
            (tree / ".git" / "objects" / blob[:2] / blob[2:]).unlink()


def describe(finding):
    def place(item):
        return item["file"] + (f":{item['line']}:{item['column']}" if item["line"] else "")

    lines = [f"{place(finding)}: {finding['severity']}: {finding['message']} [{finding['code']}]"]
    lines += [f"  note: {place(note)}: {note['message']}" for note in finding.get("notes", [])]
    if finding["help"]:
        lines.append(f"  help: {finding['help']}" + " (fixable)" * finding["fixable"])
    return "".join(line + "\n" for line in lines)


def findings(tree, arguments):
    """Some codes arise only while an artifact is made; `build` prints those as text."""
    if "--skip-invalid" in arguments:
        printed = harness.skillc("build", ".", "-o", "../out.skb", *arguments, cwd=tree).stderr
        return "".join(re.findall(r"^\S+: (?:error|warning): .*\]\n", printed, flags=re.M))
    result = harness.skillc("check", ".", "--format", "json", *arguments, cwd=tree, status=None)
    found = json.loads(result.stdout)["diagnostics"]
    assert bool(result.returncode) == any(each["severity"] == "error" for each in found)
    assert result.returncode in (0, 1, 3), result.stderr
    return re.sub(r"[0-9a-f]{40}", "OBJECT", "".join(map(describe, found)))


@pytest.mark.parametrize("code", CODES)
def test_code_fires_and_stays_silent(code, tmp_path):
    path = GOLDEN / f"{code}.txt"
    recorded = path.read_text()
    scenarios = re.split(r"^(?=== (?:fires|silent))", recorded, flags=re.M)[1:]
    assert {scenario.split()[1] for scenario in scenarios} == {"fires", "silent"}
    actual = ""
    for number, scenario in enumerate(scenarios):
        source = scenario.partition("== output\n")[0]
        _, verdict, *arguments = source.partition("\n")[0].split()
        for other in {"no-instructions", "empty-file"} - {code}:  # so that files may be left empty
            arguments += ["--severity", f"{other}=off"]
        tree = tmp_path / str(number)
        write_tree(tree, source)
        output = findings(tree, arguments)
        assert f"[{code}]" in output if verdict == "fires" else output == "", output
        if "(fixable)" in output and "--rev" not in arguments:
            harness.skillc("fix", ".", *arguments, cwd=tree)
            assert "(fixable)" not in findings(tree, arguments)
        actual += source + (f"== output\n{output}" if output else "")
    if os.environ.get("UPDATE_GOLDEN"):
        path.write_text(recorded := actual)
    assert actual == recorded


def test_every_golden_file_has_a_code():
    assert sorted(path.stem for path in GOLDEN.iterdir()) == sorted(CODES)


def test_the_manual_page_is_current():
    page = harness.skillc("explain", "--format", "markdown").stdout
    assert (harness.ROOT / "docs" / "diagnostics.md").read_text() == page
    assert "(null)" not in page


def test_explain_prints_one_code_and_suggests_the_nearest():
    text = harness.skillc("explain", "orphan-file").stdout
    assert text.startswith("orphan-file: ") and "graph error" in text and "Example:" in text
    assert "'orphan-file'" in harness.skillc("explain", "orphan-flie", status=2).stderr


def test_a_plugins_file_that_a_skill_uses_is_stored_with_it(tmp_path):
    body = 'Run `sh "${CLAUDE_PLUGIN_ROOT}/bin/fill.sh"`. <img src="../../form.svg">\n'
    files = {
        "forms/.claude-plugin/plugin.json": '{"name": "forms"}',
        "forms/bin/fill.sh": "echo filled\n",
        "forms/form.svg": "<svg/>\n",
        "forms/skills/pdf/SKILL.md": harness.skill("pdf", body),
    }
    harness.build(harness.write_tree(tmp_path / "lib", files), tmp_path / "a.skb")
    for path in ("bin/fill.sh", "form.svg"):
        stored = harness.skillq("get", tmp_path / "a.skb", f"forms/skills/pdf:../../{path}")
        assert stored.stdout == files[f"forms/{path}"]
