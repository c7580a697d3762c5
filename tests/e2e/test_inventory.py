"""skillc inventory lists what is plainly written, and nothing that only looks like it."""

import json
import random

import pytest
from harness import build, skill, skillc, write_tree

KINDS = ["programs", "packages", "hosts", "environment", "tools"]

# A fence's label and code, or a file's name and text; then all that is to be found, by kind.
FENCES = {
    "pipeline": (
        "bash",
        'sudo apt-get install -y jq poppler-utils && curl -fsS "https://API.acme.test/v1" \\\n'
        '  -H "Authorization: $ACME_TOKEN" | jq .id > out.json 2>&1  # rm https://no.test',
        "sudo apt-get curl jq | jq poppler-utils | api.acme.test | ACME_TOKEN",
    ),
    "control": (
        "sh",
        'OUT=$(mktemp); LEVEL=${LEVEL:-3}\nstep() { gzip "$OUT"; }\nfor F in *.txt; do\n'
        '  case "$F" in\n    a|b) step ;;\n    *) [[ -f $F && -n $OUT ]] || touch "$F" ;;\n'
        '  esac\ndone\necho "see https://docs.test, it\'s at $HOME"',
        "mktemp gzip touch | | | LEVEL HOME",
    ),
    "installers": (
        "bash",
        "python -m pip install -r req.txt 'pypdf[crypto]>=4' -e .\nnpx -y @acme/lint@2 src\n"
        "conda create -n work -c forge samtools=1.2\nuv run --with rich pytest -q\n"
        "docker run --rm -v .:/w acme/tool:1 go\nnpm run build",
        "python npx conda uv pytest docker npm | pypdf @acme/lint samtools rich acme/tool",
    ),
    "remote": (
        "bash",
        "REGION=eu ssh -i key.pem me@box.test uptime\ngit clone git@code.test:a/b.git\n"
        "export DB=postgres://me:secret@db.test:5432/x\n"
        "${CLAUDE_SKILL_DIR}/scripts/go.sh $ARGUMENTS",
        "ssh git scripts/go.sh | | box.test code.test db.test | REGION DB",
    ),
    "heredoc": (
        "bash",
        "cat <<EOF > notes\nshred $NAME\nEOF\npython3 - <<'END'\nimport yaml\nEND\n"
        "bash -c 'wget x.test/a'",
        "cat python3 bash wget | yaml | x.test | NAME",
    ),
    "continued": (
        "bash",
        "lm --args a=1,\\\nurl=https://lm.test\ninstall.packages('knitr')",
        "lm | knitr | lm.test",
    ),
    "usage": ("bash", "gws <area|api> [--a|--b] <file>\nThen check the result", "gws"),
    "transcript": ("console", "$ kubectl get pods\nweb-1 Running\n$ helm list", "kubectl helm"),
    "unlabelled": ("", "src/\n  main.c\nnpm install zod\nrestart the server", "npm | zod"),
    "powershell": (
        "powershell",
        "$r = Invoke-WebRequest https://ps.test -Token $env:PS_KEY\nWrite-Host $R",
        "Invoke-WebRequest | | ps.test | PS_KEY",
    ),
    "python": (
        "python",
        '"""\nimport nothing from https://docs.test\n"""\nimport os, requests as r\n'
        "from PIL.Image import open\nfrom . import sibling\n# import commented\n"
        'r.get(f"https://py.test/{os.environ[\'PY_KEY\']}")\nsubprocess.run([\n  "qpdf", "-v"])',
        "qpdf | requests PIL | py.test | PY_KEY",
    ),
    "messages": (
        "py",
        'print("See https://docs.test")\nprint(get("https://a.test"))\nsmtplib.SMTP("mail.test")',
        "| | a.test mail.test",
    ),
    "settings": ("yaml", "registry:\n  url: https://reg.test", "| | reg.test"),
    "reply": ("json", '{\n"url": "https://no.test"\n}', ""),
    "javascript": (
        "ts",
        "import fs from 'node:fs';\nimport {\n a } from '@acme/sdk/sub';\nimport b from './b';\n"
        "const c = require('lodash/fp'); // https://no.test\n"
        "execSync(`git log ${process.env.REF}`)",
        "git | @acme/sdk lodash | | REF",
    ),
    "r": (
        "r",
        "library(limma)\ninstall.packages(c('a1', 'b2'))\nstats::sd(Sys.getenv('R_KEY'))",
        " | limma a1 b2 | | R_KEY",
    ),
    "workflow": (
        "yaml",
        "steps:\n  - uses: acme/act@v1\n  - run: |\n      make all\n    name: shred it\n"
        "homepage: https://no.test",
        "make | acme/act",
    ),
    "dockerfile": (
        "dockerfile",
        "FROM debian:12\nENV MODE=x\nRUN apk add \\\n  tini",
        "apk | debian tini | | MODE",
    ),
    "prose": ("markdown", "curl https://no.test $NO", ""),
    "tool": ("", "mcp__github__get_issue(1)", " | | | | mcp__github__get_issue"),
}
FILES = {
    "bin/go": ("#!/usr/bin/env -S bash -e\nsource lib.sh\nsay hi | tee log", "bash tee"),
    "lib.sh": ("function say { logger; }", "logger"),
    "run.py": (
        '# /// script\n# dependencies = [\n#  "httpx<1",\n# ]\n# ///\nimport helper',
        "| httpx",
    ),
    "helper.py": ("", ""),
    "requirements.txt": ("# tools\nPyYAML==6.0\n-r more.txt", "| PyYAML"),
    "package.json": ('{"scripts": {"a": "tsc"},\n"dependencies": {"zod": "^3"}}', "tsc | zod"),
    "data.json": ('{"command": "shred", "url": "https://no.test"}', ""),
}
FRONTMATTER = """\
license: BSD-3-Clause
allowed-tools: Read, Bash(git add:*) WebFetch(domain:docs.test)
hooks:
  PreToolUse:
    - hooks:
        - command: ./check.sh $HOOK_KEY
metadata:
  openclaw:
    requires: {bins: [gws], env: [GWS_KEY]}
"""
BODY = "Today is !`date`. Do not run `shred`.\n\n> 1. Step\n>\n>    ```sh\n>    tar x\n>    ```\n"
MIT = "Permission is hereby granted, free of\ncharge, ... shall be included in all copies.\n"


def inventory(folder, files):
    artifact = build(write_tree(folder / "tree", files), folder / "a.skb")
    output = skillc("inventory", artifact, "--json").stdout
    return {each["id"]: each for each in json.loads(output)["skills"]}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("inventory")


@pytest.fixture(scope="module")
def skills(folder):
    files = {
        f"{name}/SKILL.md": skill(name, f"```{label}\n{code}\n```\n")
        for name, (label, code, _) in FENCES.items()
    }
    files |= {f"scripts/{path}": text for path, (text, _) in FILES.items()}
    files["scripts/SKILL.md"] = skill("scripts")
    files["declared/SKILL.md"] = skill("declared", BODY, extra=FRONTMATTER).replace("\n", "\r\n")
    return inventory(folder, files | {"LICENSE": MIT, "r/COPYING": "Ask first.\n"})


def expected(text):
    parts = [part.split() for part in text.split("|")]
    return dict(zip(KINDS, parts + [[]] * len(KINDS), strict=False))


@pytest.mark.parametrize("name", FENCES)
def test_fenced_code(skills, name):
    found = {kind: [each["name"] for each in skills[name][kind]] for kind in KINDS}
    assert found == expected(FENCES[name][2])


@pytest.mark.parametrize("path", FILES)
def test_scripts_and_manifests(skills, path):
    found = {k: [e["name"] for e in skills["scripts"][k] if e["file"] == path] for k in KINDS}
    assert found == expected(FILES[path][1])


def test_frontmatter_and_each_line(skills):
    assert {e["name"]: e["line"] for kind in KINDS for e in skills["declared"][kind]} == {
        "Read": 5,
        "Bash(git add:*)": 5,
        "WebFetch(domain:docs.test)": 5,
        "docs.test": 5,
        "check.sh": 9,
        "HOOK_KEY": 9,
        "gws": 12,
        "GWS_KEY": 12,
        "date": 15,
        "tar": 20,
    }
    assert skills["scripts"]["packages"][0] == {"name": "zod", "file": "package.json", "line": 2}


def test_the_licence_is_the_declared_one_or_else_the_nearest(skills):
    assert list(skills["r"]) == ["id", *KINDS, "licence"]
    licences = [skills[name]["licence"] for name in ["declared", "python", "r"]]
    assert licences == ["BSD-3-Clause", "MIT", "r/COPYING"]


@pytest.mark.usefixtures("skills")
def test_text_for_one_skill(folder):
    lines = skillc("inventory", folder / "a.skb", "usage").stdout.splitlines()
    assert [line.split() for line in lines] == [
        ["usage"],
        ["licence", "MIT"],
        ["program", "gws", "SKILL.md:7"],
    ]
    assert not skillc("inventory", folder / "a.skb", "absent", status=1).stdout


def test_in_shuffled_code_every_name_is_on_its_line(tmp_path):
    generator = random.Random(7)
    pieces = [piece for _, code, _ in FENCES.values() for piece in code.split(" ")]
    pieces += [*"\"'`(){}[]<>\\$#\n\n\n", "$(", "<<", '"""', "sh -c "] * 6
    files = {"a/SKILL.md": skill("a"), "a/deep.sh": 'sh -c "$(' * 3000 + "ls" + ')"' * 3000}
    for i in range(200):
        name = generator.choice(["x.sh", "x.py", "x.js", "x.R", "x.ps1", "Dockerfile", "mcp.json"])
        words = generator.choices(pieces, k=80)
        files[f"a/{i}/{name}"] = "".join(word + generator.choice(["", " ", " "]) for word in words)
    found = inventory(tmp_path, files)["a"]
    assert found["licence"] is None and len(found["programs"]) > 20
    for each in (each for kind in KINDS for each in found[kind]):
        line = files["a/" + each["file"]].split("\n")[each["line"] - 1]
        assert each["name"].lower() in line.lower()
