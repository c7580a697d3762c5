"""Frontmatter and encodings as people write them. PyYAML stands for a strict host."""

import json
import random
import re

import pytest
import yaml
from harness import build, query, skill, skillc, skillq, write_tree

QUOTING, CUT = "yaml-needs-quoting", "description-cut-by-comment"

# As written after "description:", as meant, and the finding.
DESCRIPTIONS = [
    (" plain\n  folded\n\n  twice", "plain folded\ntwice", None),
    (" 'it''s'", "it's", None),
    (' "a\\tb \\u00e9 \\\n  c"', "a\tb é c", None),
    (" |\n  a: b\n  --- # c", "a: b\n--- # c", None),
    (" >- # note\n  a\n  b", "a b", None),
    (" |2\n    a\n  b", "a\nb", None),
    ("\n  under the key", "under the key", None),
    ("\ttab before", "tab before", None),
    (" !!str 12", "12", None),
    (" Writes C# at https://x.test/#top", "Writes C# at https://x.test/#top", None),
    (" Sorts mail. # reworded", "Sorts mail.", None),
    (" Use when: asked", "Use when: asked", QUOTING),
    (" Use for:", "Use for:", QUOTING),
    (" One\n  two: three\n\n  four", "One two: three\nfour", QUOTING),
    ("\n  Use it when: asked\n  twice", "Use it when: asked twice", QUOTING),
    (' "This" or "that"', '"This" or "that"', QUOTING),
    (' "Use on "tidy" or "sort""', 'Use on "tidy" or "sort"', QUOTING),
    (" 'It's late'", "It's late", QUOTING),
    (' "Under C:\\dir, \\"ok\\""', 'Under C:\\dir, "ok"', QUOTING),
    (' Say: "it\'s" \\n', 'Say: "it\'s" \\n', QUOTING),
    (" 日本語: 説明 😀: x", "日本語: 説明 😀: x", QUOTING),
    (" a\x7fb", "a\x7fb", QUOTING),
    (" a\u2028b: c", "a\u2028b: c", QUOTING),
    (' "a\u2028b"', "a\u2028b", None),
    (" Fixes #1\n  and more", "Fixes #1 and more", QUOTING),
    *[
        (f" {text}", text, QUOTING)
        for text in [
            "[beta] x",
            "[TODO: Say what it does, and when.]",
            "{{x}}",
            "`x` y",
            "@x",
            "**x** y",
            "%x",
            "!x y",
            "> x",
            "- x",
            "| x",
        ]
    ],
    (" Fixes issue #12 fast", "Fixes issue", CUT),
]


def findings(tree):
    result = skillc("check", tree, "--format", "json", status=None)
    assert result.returncode in (0, 1), result.stderr
    return json.loads(result.stdout)["diagnostics"]


def descriptions(tree):
    artifact = tree.parent / "out.skb"
    skillc("build", tree, "-o", artifact, "--skip-invalid")
    return {s["path"]: s["description"] for s in query("list", artifact)["skills"]}


def strictly(path):
    text = path.read_text().split("\n---\n")[0]
    # YAML allows a tab on either side of a value, but PyYAML does not.
    return yaml.safe_load(re.sub(r"(?m)(?<=^description:)[ \t]+|[ \t]+(?=\nlicense)", " ", text))


def library(folder, values):
    text = "---\nname: s{}\ndescription:{}\nlicense: MIT\n---\nBody.\n"
    return write_tree(folder, {f"s{i}/SKILL.md": text.format(i, v) for i, v in enumerate(values)})


def test_every_way_to_write_a_description(tmp_path):
    tree = library(tmp_path / "t", [written for written, _, _ in DESCRIPTIONS])
    read = descriptions(tree)
    found = {d["skill"]: d["code"] for d in findings(tree) if d["code"] in (QUOTING, CUT)}
    skillc("fix", tree)
    for i, (written, meant, code) in enumerate(DESCRIPTIONS):
        assert (read.get(f"s{i}"), found.get(f"s{i}")) == (meant, code), written
        fixed = strictly(tree / f"s{i}/SKILL.md")
        assert fixed["description"].strip() == (written.strip() if code == CUT else meant)
        assert fixed["license"] == "MIT"


def test_quoting_never_changes_what_was_read(tmp_path):
    rng = random.Random(7)
    pieces = [*"ab\"'\\:#[]{}*&!|>-%@`,é\t", ": ", " ", " ", "\n  ", "word"]
    values = [" " + "".join(rng.choices(pieces, k=rng.randint(2, 9))) for _ in range(400)]
    tree = library(tmp_path / "t", values)
    before, found = descriptions(tree), findings(tree)
    repaired = {d["skill"] for d in found if d["code"] == QUOTING and d["fixable"]}
    repaired -= {d["skill"] for d in found if d["code"] == "yaml-tab-indent"}
    skillc("fix", tree)
    after = descriptions(tree)
    assert len(repaired) > 100
    for name in repaired & before.keys():
        assert after.get(name) == before[name], values[int(name[1:])]
        assert strictly(tree / name / "SKILL.md")["description"].strip() == before[name]


@pytest.mark.parametrize("colon", [":\u00a0", "\uff1a", "\uff1a ", ":\u3000"])
def test_lookalikes_are_read_as_meant(tmp_path, colon):
    text = (
        f"---\nname{colon}a\ndescription{colon}Sorts\u00a0mail.\nmetadata:\n\u00a0 a: b\n---\nx\n"
    )
    tree = write_tree(tmp_path / "t", {"a/SKILL.md": text})
    assert descriptions(tree) == {"a": "Sorts\u00a0mail."}
    assert [(d["code"], d["line"]) for d in findings(tree)] == [("yaml-tab-indent", 2)]


@pytest.mark.parametrize(
    ("extra", "said"), [("license:MIT\n", "space after"), ("<<<<<<< HEAD\n", "merge conflict")]
)
def test_unreadable_yaml_names_its_likely_cause(tmp_path, extra, said):
    (found,) = findings(write_tree(tmp_path, {"a/SKILL.md": skill("a", extra=extra)}))
    assert found["notes"][0]["line"] == 4 and said in found["notes"][0]["message"]


def test_a_line_that_is_not_indented_is_named(tmp_path):
    write_tree(tmp_path, {"a/SKILL.md": skill("a", description="Sorts\nmail", extra="a: b\n")})
    assert [(d["code"], d["line"]) for d in findings(tmp_path)] == [("invalid-yaml", 4)]


def test_a_misspelt_required_key_is_one_fault(tmp_path):
    text = "---\nName: a\n{}: Sorts mail.\n---\nBody.\n"
    write_tree(tmp_path, {"a/SKILL.md": text.format("desciption")})
    assert [(d["code"], d["line"], d["help"]) for d in findings(tmp_path)] == [
        ("missing-name", 2, "did you mean 'name'?"),
        ("missing-description", 3, "did you mean 'description'?"),
    ]
    write_tree(tmp_path, {"a/SKILL.md": text.format("Description")})
    skillc("fix", tmp_path)
    assert findings(tmp_path) == []


def test_a_colon_far_into_a_value_is_pointed_out(tmp_path):
    write_tree(tmp_path, {"a/SKILL.md": skill("a", description="word " * 40 + "so: this")})
    (found,) = findings(tmp_path)
    assert (found["column"], found["notes"][0]["column"]) == (14, 216)


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(28))


@pytest.mark.parametrize(
    ("extra", "code"),
    [
        (BOMB, "over-limit"),
        ("a: &a " + "x" * 100_000 + "\nb: [" + "*a, " * 5000 + "]\n", "over-limit"),
        ("a: " + "[" * 40_000 + "\n", "over-limit"),
        ("a: " + "x" * 300_000 + "\n", "over-limit"),
        ("metadata:\n\tauthor: me\n\ttags: x\n", "yaml-tab-indent"),
        ("metadata:\n  a: x\n  a: y\n", "duplicate-key"),
        ("allowed-tools:\n  - Read\n  - *\n", QUOTING),
        ('"license": MIT: or ISC\n', QUOTING),
        ("just words\n", "invalid-yaml"),
    ],
    ids=lambda value: value[:16],
)
def test_faults_in_other_keys(tmp_path, extra, code):
    write_tree(tmp_path, {"a/SKILL.md": skill("a", extra=extra)})
    assert [d["code"] for d in findings(tmp_path)] == [code]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Café “naïve” – a ação, 5 €", "cp1252"),
        ("Faturayı açın ve doğrulayın", "cp1254"),
        ("Vérifiez le résumé", "macintosh"),
        ("目录 中文说明", "gbk"),
        ("中文說明", "big5"),
        ("アイウの説明", "shift_jis"),
        ("日本語の説明", "iso-2022-jp"),
        ("한국어 설명", "euc-kr"),
        ("Привет, мир", "cp1251"),
    ],
)
def test_a_legacy_encoding_is_converted_only_when_it_is_named(tmp_path, text, encoding):
    source = skill("a", f"See {text}.\n", f"{text}: yes").replace("\n", "\r\n")
    path = write_tree(tmp_path, {"a/SKILL.md": source.encode(encoding)}) / "a/SKILL.md"
    (found,) = [d for d in findings(tmp_path) if d["code"] == "invalid-encoding"]
    assert found["line"] == 3 and not found["fixable"]
    if encoding != "iso-2022-jp":  # which is ASCII, and so can be quoted as it is
        skillc("fix", tmp_path)
    assert path.read_bytes() == source.encode(encoding)
    skillc("fix", tmp_path, "--encoding", encoding)
    assert path.read_bytes().decode() == source.replace(f"{text}: yes", f'"{text}: yes"')


@pytest.mark.parametrize(
    ("lines", "code"), [(40, "text-before-frontmatter"), (41, "missing-frontmatter")]
)
def test_the_limit_of_lines_above_the_frontmatter(tmp_path, lines, code):
    write_tree(tmp_path, {"a/SKILL.md": "A notice.\n" * lines + skill("a")})
    (found,) = findings(tmp_path)
    assert found["code"] == code and ("limit of 40" in found["message"]) == (lines > 40)


@pytest.mark.parametrize(
    ("extra", "settings", "is_manual"),
    [
        *[(f"disable-model-invocation: {on}\n", "", True) for on in ("true", "Yes", "1", '"true"')],
        ("disableModelInvocation: true\n", "", True),
        ("metadata:\n  disable-model-invocation: on\n", "", True),
        ("", "\ufeffpolicy:\r\n  allow_implicit_invocation: false\r\n", True),
        ("", "policy: {allow_implicit_invocation: no}\n", True),
        (
            "disable-model-invocation: false\n",
            "policy:\n  allow_implicit_invocation: true\n",
            False,
        ),
        ("user-invocable: false\n", "# allow_implicit_invocation: false\n", False),
    ],
)
def test_each_way_to_keep_a_skill_from_the_model(tmp_path, extra, settings, is_manual):
    files = {"wipe/SKILL.md": skill("wipe", extra=extra), "wipe/agents/openai.yaml": settings}
    build(write_tree(tmp_path / "lib", files), tmp_path / "a.skb")
    assert ("wipe" in skillq("list", tmp_path / "a.skb").stdout) != is_manual
