/*
 * Everything that the compiler can find wrong. Whoever includes this defines CODE first. A row has:
 *
 *   - the constant, without CODE_, and the name that users see;
 *   - its severity under the profiles default, spec and graph: OFF, WARNING or ERROR;
 *   - the check in compiler/passes/check that finds it, which is declared and run from here:
 *       UNIT(f)      void f(Inspection *), for each skill alone
 *       LINKED(f)    void f(Inspection *), for each skill once the library is resolved
 *       LIBRARY(f)   void f(Checker *), once
 *       ELSEWHERE    another pass, or the check of another row
 *     ANY_UNIT and ANY_LINKED also take skills whose frontmatter cannot be read. Checks of one kind
 *     run in the order of the rows, and a later one may keep quiet about what an earlier one found;
 *   - a summary without a full stop, a paragraph of Markdown, and a few lines that have the fault.
 *
 * After a change here: build/bin/skillc explain --format markdown > docs/diagnostics.md
 */
/* clang-format off */
CODE(UNREADABLE_FILE, "unreadable-file", ERROR, ERROR, ERROR, ELSEWHERE,
    "A file or folder cannot be read",
    "The system refused to read it, or git lacks its object. The command exits with status "
    "3. Mend the permissions, fetch the object, or exclude the path in `skillc.yaml`.",
    "$ chmod 000 pdf/references/api.md\n")
CODE(OVER_LIMIT, "over-limit", ERROR, ERROR, ERROR, ELSEWHERE,
    "The input passes one of the stated limits",
    "A file is too large, folders or YAML nest too deep, or Markdown has a shape that would "
    "take very long to parse. The message names the limit. Exclude the file, or raise the "
    "limit in `skillc.yaml` where it can be set.",
    "$ head -c 20M server.log > pdf/references/log.md\n")
CODE(SUBMODULE_NOT_READ, "submodule-not-read", WARNING, WARNING, WARNING, ELSEWHERE,
    "A submodule's content is absent",
    "Any skills in it are missing from the library. Run `git submodule update --init`; once it "
    "is fetched, a revision reads it too. An error under `--release`.",
    "$ git clone URL skills    # without --recurse-submodules\n")
CODE(LFS_POINTER, "lfs-pointer", WARNING, WARNING, WARNING,
    ANY_LINKED(check_lfs_pointers),
    "A file is a Git LFS pointer",
    "The skill would ship three lines of text in place of the file. Run `git lfs pull`. A "
    "revision always holds the pointer, so build the working tree, or keep the file in git "
    "itself. An error under `--release`.",
    "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a2146...\nsize 12345\n")
CODE(SYMLINK_LOOP, "symlink-loop", WARNING, WARNING, WARNING, ELSEWHERE,
    "A symlink leads back to itself",
    "It points at itself, or at a folder that holds it, and is not followed. Remove it, or "
    "point it elsewhere.",
    "$ ln -s . pdf/pdf\n")
CODE(DANGLING_SYMLINK, "dangling-symlink", WARNING, WARNING, WARNING, ELSEWHERE,
    "A symlink points at nothing",
    "Its target is missing, ignored by git, or excluded. If it stood for a skill, that skill "
    "is not in the library.",
    "$ ln -s ../moved-away skills/pdf\n")
CODE(SYMLINK_OUTSIDE_ROOT, "symlink-outside-root", WARNING, WARNING, WARNING, ELSEWHERE,
    "A symlink points out of the library",
    "Nothing outside the root is read, so that a tree cannot pull a private file into an "
    "artifact. Copy the target in, or name a wider library with `--root`.",
    "$ ln -s ~/notes.md pdf/references/notes.md\n")
CODE(SYMLINK_AS_TEXT, "symlink-as-text", WARNING, WARNING, WARNING,
    LIBRARY(check_text_symlinks),
    "A symlink was checked out as a text file",
    "Without symlink support, as is usual on Windows, git writes a file that holds only the "
    "target's path. An agent reads that path in place of the text. Clone with "
    "`core.symlinks=true`, build a revision with `--rev`, or keep a copy in place of the link.",
    "$ cat pdf/references/layout.md\n../../shared/layout.md\n")
CODE(SKILL_FILE_CASE, "skill-file-case", WARNING, ERROR, ERROR,
    ANY_UNIT(check_skill_files),
    "The entry file is not named exactly SKILL.md",
    "skillc reads it in any letter case, but most hosts do not. `skillc fix` renames it.",
    "pdf/skill.md\n")
CODE(SKILL_NOT_READ, "skill-not-read", WARNING, WARNING, WARNING, ELSEWHERE,
    "A SKILL.md looks like a skill and is read as a plain file",
    "Inside a skill, a SKILL.md under `assets`, `examples`, `templates`, `references`, "
    "`scripts`, `tests`, `fixtures` or `evals` is a sample. This one bears its folder's "
    "name, and either stands directly in such a folder or is never mentioned, so it may be "
    "meant as a skill. Also reported for a second spelling of SKILL.md in one folder. A skill "
    "in a folder that git ignores is left out too: track it with `git add -f`, or exclude it in "
    "`skillc.yaml`.",
    "app-builder/SKILL.md\napp-builder/templates/SKILL.md    # name: templates\n")
CODE(INVALID_CONFIG, "invalid-config", ERROR, ERROR, ERROR, ELSEWHERE,
    "A setting in skillc.yaml cannot be used",
    "The value has the wrong type, or is not one of the choices. The message says what is "
    "expected.",
    "profile: strict\n")
CODE(UNKNOWN_CONFIG_KEY, "unknown-config-key", WARNING, WARNING, WARNING, ELSEWHERE,
    "skillc.yaml has a key that is not a setting",
    "It is ignored. It is misspelt, or meant for a newer version. Also reported for a "
    "`skillc.yml`, which is not read.",
    "profiles: spec\n")
CODE(UNKNOWN_CODE, "unknown-code", WARNING, WARNING, WARNING, ELSEWHERE,
    "A name is not that of any diagnostic",
    "A severity setting or a `skillc: allow` comment names a code that does not exist, and "
    "so has no effect. `skillc explain` lists the codes. Also reported "
    "for a `skillc:` comment that is malformed, or allows a code that is always an error.",
    "<!-- skillc: allow broken-lnik -->\n")
CODE(INVALID_ENCODING, "invalid-encoding", WARNING, ERROR, ERROR, ELSEWHERE,
    "A Markdown file is not UTF-8",
    "Hosts garble or refuse it. skillc reads UTF-16 and UTF-32, and `skillc fix` converts them. "
    "Any other bytes are read as Windows-1252, which may be wrong, so they are converted only "
    "by `skillc fix --encoding NAME`.",
    "$ iconv -t UTF-16 draft.md > pdf/SKILL.md\n")
CODE(MISSING_FRONTMATTER, "missing-frontmatter", ERROR, ERROR, ERROR, ELSEWHERE,
    "SKILL.md has no frontmatter",
    "Without a name and a description between two `---` lines, no host loads the skill.",
    "# PDF forms\nFill in a form as follows.\n")
CODE(UNCLOSED_FRONTMATTER, "unclosed-frontmatter", ERROR, ERROR, ERROR, ELSEWHERE,
    "The frontmatter never ends",
    "Add a line `---` after its last key.",
    "---\nname: pdf\ndescription: Fills in PDF forms.\n# PDF forms\n")
CODE(TEXT_BEFORE_FRONTMATTER, "text-before-frontmatter", WARNING, ERROR, ERROR, ELSEWHERE,
    "Something stands above the frontmatter",
    "Hosts look for `---` at the first byte. skillc reads past a banner or a blank line; "
    "they do not.",
    "<!-- Copyright Example Ltd -->\n---\nname: pdf\n")
CODE(INVALID_YAML, "invalid-yaml", ERROR, ERROR, ERROR, ELSEWHERE,
    "The frontmatter cannot be read",
    "It is not YAML, even with the usual slips mended, or it is not a map of keys to values.",
    "name: pdf\n  - forms\ndescription: [fills\n")
CODE(YAML_NEEDS_QUOTING, "yaml-needs-quoting", WARNING, ERROR, ERROR, ELSEWHERE,
    "A value is not valid YAML without quotes",
    "It holds `: `, or begins with a character that YAML reserves. skillc reads it as text; "
    "a strict host drops the skill. `skillc fix` adds the quotes.",
    "description: Fills in forms. Use when: a PDF has fields.\n")
CODE(YAML_TAB_INDENT, "yaml-tab-indent", WARNING, ERROR, ERROR, ELSEWHERE,
    "YAML is indented with tabs",
    "YAML forbids that. skillc reads them as spaces; a strict host drops the skill. Also "
    "reported for a no-break space or a full-width colon used as YAML's punctuation.",
    "metadata:\n<TAB>author: Ada\n")
CODE(DUPLICATE_KEY, "duplicate-key", WARNING, ERROR, ERROR, ELSEWHERE,
    "A key is given twice",
    "The last one counts here. Other readers take the first, or refuse the file.",
    "license: MIT\nlicense: Apache-2.0\n")
CODE(DESCRIPTION_CUT_BY_COMMENT, "description-cut-by-comment", WARNING, WARNING, WARNING, ELSEWHERE,
    "A # cuts the description short",
    "In an unquoted value, a space and a `#` begin a comment, so no agent sees the rest. Put "
    "the value in quotes.",
    "description: Posts to the #releases channel.\n")
CODE(MISSING_NAME, "missing-name", WARNING, ERROR, ERROR, ELSEWHERE,
    "The frontmatter has no name",
    "The folder's name is used. The specification requires the key.",
    "---\ndescription: Fills in PDF forms.\n---\n")
CODE(MISSING_DESCRIPTION, "missing-description", ERROR, ERROR, ERROR, ELSEWHERE,
    "The frontmatter has no description",
    "An agent chooses skills by their descriptions, and hosts skip a skill that has none.",
    "---\nname: pdf\n---\n")
CODE(INVALID_NAME, "invalid-name", WARNING, ERROR, ERROR,
    UNIT(check_specification),
    "The name breaks the specification",
    "A name has 1 to 64 of `a-z`, `0-9` and `-`, with no hyphen at either end or beside "
    "another. Some hosts silently skip any other. `skillc fix` respells it where that gives "
    "the folder's name.",
    "name: PDF Forms\n")
CODE(NAME_MISMATCH, "name-mismatch", WARNING, ERROR, ERROR, ELSEWHERE,
    "The name is not that of the folder",
    "The specification requires the two to be equal; hosts differ in which they use. A skill "
    "at the top of a repository is exempt, since a clone may have any name.",
    "# in pdf/SKILL.md\nname: pdf-forms\n")
CODE(DESCRIPTION_TOO_LONG, "description-too-long", WARNING, ERROR, ERROR, ELSEWHERE,
    "The description has more than 1,024 characters",
    "Hosts cut or refuse it. Characters are counted, not bytes. The line break that ends a "
    "`>` or `|` block counts, as it does for the specification's validator; `>-` has none.",
    "description: Fills in PDF forms, ... (1,100 characters)\n")
CODE(DESCRIPTION_ANGLE_BRACKETS, "description-angle-brackets", WARNING, WARNING, ERROR, ELSEWHERE,
    "The description holds < or >",
    "Descriptions are set into an XML-like catalogue, and some packagers and hosts refuse "
    "angle brackets. Say it in words. The default profile reports only what looks like a tag, "
    "and not an arrow or a comparison.",
    "description: Converts <input> -> PDF.\n")
CODE(COMPATIBILITY_TOO_LONG, "compatibility-too-long", WARNING, ERROR, ERROR, ELSEWHERE,
    "The compatibility field has more than 500 characters",
    "The specification sets that limit. Move the details into the body.",
    "compatibility: Needs Python 3.11, ... (600 characters)\n")
CODE(FIELD_TYPE, "field-type", OFF, ERROR, ERROR, ELSEWHERE,
    "A field has another type than the specification gives it",
    "`metadata` maps keys to strings, and the other fields are strings; an unquoted number "
    "counts as one, except as the name or description. Several hosts take lists and nested "
    "maps, so this is silent by default.",
    "allowed-tools: [Read, Grep]\n")
CODE(UNKNOWN_KEY, "unknown-key", OFF, ERROR, ERROR, ELSEWHERE,
    "A key is not one of the specification's six",
    "They are `name`, `description`, `license`, `allowed-tools`, `metadata` and "
    "`compatibility`. Most hosts ignore others or have their own, so this is silent by "
    "default; the reference validator and some upload services refuse them. Move the key "
    "under `metadata`.",
    "version: 1.2.0\n")
CODE(MISSPELLED_KEY, "misspelled-key", WARNING, ERROR, ERROR, ELSEWHERE,
    "A key is nearly one that hosts read",
    "The setting has no effect as it is written. `skillc fix` mends letter case and separators.",
    "allowed_tools: Read Grep\n")
CODE(BROKEN_LINK, "broken-link", WARNING, WARNING, ERROR,
    LINKED(check_links) LINKED(check_written_paths),
    "A path leads nowhere",
    "Reported for a link or image, in Markdown or HTML; for a script that a fenced command "
    "runs from the skill's folders; for a path behind `${CLAUDE_SKILL_DIR}` or "
    "`{baseDir}`; and for a code span under `references`, `scripts`, `assets` or `resources` "
    "that the text lists, or says to read or run. Not reported for patterns, examples, "
    "templates, files that the skill says to create, or paths in the reader's own project. A "
    "link may start from the skill's folder as well as from its file, except under the "
    "graph profile. `skillc fix` repairs a path to the skill's own file that only starts from "
    "the wrong folder, or spells an accent in another Unicode form.",
    "For details, open `references/playbook.md`.\n")
CODE(PATH_CASE_MISMATCH, "path-case-mismatch", WARNING, WARNING, ERROR, ELSEWHERE,
    "A path has the wrong letter case",
    "It works on macOS and Windows, and fails on Linux. `skillc fix` respells it.",
    "See [the API](references/API.md).    # the file is api.md\n")
CODE(BROKEN_ANCHOR, "broken-anchor", WARNING, WARNING, WARNING, ELSEWHERE,
    "A link names a heading that is not there",
    "Anchors follow GitHub's rules: lower case, without punctuation, `-` for a space, and "
    "`-1`, `-2` for repeats. HTML `id` and `name` attributes count too. `skillc fix` repairs "
    "one that differs only in punctuation.",
    "See [set-up](#setup).\n## Installation\n")
CODE(LINK_OUTSIDE_SKILL, "link-outside-skill", WARNING, WARNING, WARNING, ELSEWHERE,
    "A link leads to a file outside the skill",
    "The artifact stores that file with the skill, if it lies inside the library; but a host "
    "that copies the folder alone loses it. A link to another skill is a dependency, and is "
    "not reported.",
    "Keep to [the budget](../../shared/budget.md).\n")
CODE(EMPTY_FILE, "empty-file", WARNING, WARNING, WARNING,
    LINKED(check_empty_files),
    "A file that the skill names is empty",
    "The agent spends a step and finds nothing. Files that work by being there, such as "
    "`__init__.py`, and those that the skill says to write are exempt. Where most of a "
    "library's scripts and assets are empty, it is taken for a copy of the text alone, and "
    "only Markdown is judged.",
    "$ wc -c pdf/references/layout.md\n0 pdf/references/layout.md\n")
CODE(MISSING_IMPORT, "missing-import", WARNING, WARNING, WARNING,
    LINKED(check_imports),
    "A script loads a file that the skill lacks",
    "The script fails on its first line. Relative imports are followed in JavaScript, "
    "TypeScript, Python and Ruby, and `source` from the script's own folder in a shell. "
    "Packages, build outputs, samples and imports that are allowed to fail are not judged.",
    "import { fill } from \"./lib/fields.mjs\";\n")
CODE(BROKEN_PLUGIN_PATH, "broken-plugin-path", WARNING, WARNING, WARNING,
    LINKED(check_plugin_paths) LIBRARY(check_plugins),
    "A plugin names a file that it does not have",
    "Reported for the paths in `plugin.json` and `marketplace.json`, and for a path behind "
    "`${CLAUDE_PLUGIN_ROOT}` in a skill, a command, an agent, or the settings of hooks and "
    "servers. The host refuses the plugin, or that part fails when it is used. Check from the "
    "plugin's folder or above it, since nothing outside the library is read.",
    "\"skills\": [\"./skills/pdf\", \"./skills/old-name\"]\n")
CODE(INVALID_MANIFEST, "invalid-manifest", WARNING, WARNING, WARNING,
    ELSEWHERE,
    "A host refuses a plugin's manifest",
    "It is not JSON, or has no name. Claude Code also refuses a path without `./`, a folder "
    "under `agents`, and `hooks/hooks.json` under `hooks`, since it loads that file anyway. "
    "`skillc fix` adds the `./`.",
    "\"agents\": [\"agents/reviewer.md\"]\n")
CODE(SCRIPT_NOT_EXECUTABLE, "script-not-executable", WARNING, WARNING, WARNING,
    LINKED(check_exec_bits),
    "A script is run directly and is not executable",
    "The command fails with \"permission denied\". Set the bit, or name the interpreter. "
    "`skillc fix` sets it on a script that has a `#!` line.",
    "Run `./scripts/fill.sh form.pdf`.    # its mode is 644\n")
CODE(ORPHAN_FILE, "orphan-file", WARNING, WARNING, ERROR,
    LINKED(note_borrowed_files) LIBRARY(check_reachability),
    "Nothing leads to a file under references/ or scripts/",
    "An agent finds files by following mentions from SKILL.md: links, code spans, commands "
    "and bare paths. Two orphans that mention each other are still orphans. Except under the "
    "graph profile, a script's imports, a subfolder's name and a pattern count too, and "
    "tests and package manifests are exempt; "
    "so is what an empty or unreadable script might load. A file that another skill or a "
    "plugin's hook uses is no orphan.",
    "pdf/SKILL.md              # does not mention ocr.md\npdf/references/ocr.md\n")
CODE(REFERENCE_TOO_FAR, "reference-too-far", OFF, OFF, ERROR, ELSEWHERE,
    "A reference is more than two hops from SKILL.md",
    "Each hop costs a read, and agents skim what they reach late. Link to it from SKILL.md "
    "or from an overview.",
    "SKILL.md -> overview.md -> forms.md -> fields.md\n")
CODE(REFERENCE_TOO_DEEP, "reference-too-deep", OFF, OFF, ERROR, ELSEWHERE,
    "references/ nests more than one folder deep",
    "Keep to `references/FILE` and `references/TOPIC/FILE`.",
    "pdf/references/forms/fields/text.md\n")
CODE(ROUTER_TOO_LONG, "router-too-long", OFF, OFF, ERROR, ELSEWHERE,
    "SKILL.md has more than 100 lines",
    "In a skill graph, SKILL.md only routes to references. `skillc split` moves sections "
    "out.",
    "$ wc -l pdf/SKILL.md\n140 pdf/SKILL.md\n")
CODE(SKILL_TOO_LONG, "skill-too-long", WARNING, WARNING, WARNING,
    UNIT(check_size),
    "SKILL.md has more than 500 lines or 5,000 words",
    "All of it is loaded on every use. Move what only some tasks need into references; "
    "`skillc split` does it. Not reported where `router-too-long` is.",
    "$ wc -l pdf/SKILL.md\n820 pdf/SKILL.md\n")
CODE(DUPLICATE_PASSAGE, "duplicate-passage", WARNING, WARNING, WARNING,
    UNIT(check_passages),
    "A passage stands both in SKILL.md and in a reference",
    "It is read twice, and the copies drift apart. Reported for whole blocks in a row that "
    "differ only in white space, from about 40 words of prose or twice as much of code "
    "or links.",
    "$ sed -n 20,40p pdf/SKILL.md >> pdf/references/forms.md\n")
CODE(MISSING_TOC, "missing-toc", OFF, OFF, WARNING,
    LINKED(check_references),
    "A reference of more than 100 lines has no table of contents",
    "An agent often reads only the top of a long file. `skillc fix` writes the table from "
    "the headings.",
    "$ wc -l pdf/references/api.md\n240 pdf/references/api.md\n")
CODE(MISSING_OVERVIEW, "missing-overview", OFF, OFF, WARNING, ELSEWHERE,
    "A folder of references has no overview.md",
    "A folder under `references/` with two or more Markdown files needs one that says when "
    "to read each.",
    "pdf/references/forms/fill.md\npdf/references/forms/flatten.md\n")
CODE(INVALID_ANNOTATION, "invalid-annotation", ERROR, ERROR, ERROR, ELSEWHERE,
    "An atom annotation is malformed",
    "An annotation holds at most one kind and one `id=`, and any number of `VERB=TARGET`, "
    "with no space around the `=`.",
    "<!-- atom: rule requires sql-basics -->\n")
CODE(UNKNOWN_KIND, "unknown-kind", ERROR, ERROR, ERROR, ELSEWHERE,
    "An annotation names a kind that does not exist",
    "The kinds are `fact`, `term`, `rule`, `method`, `pattern`, `anti-pattern`, `example`, "
    "`check`, `source` and `index`.",
    "<!-- atom: rlue -->\n")
CODE(UNKNOWN_VERB, "unknown-verb", ERROR, ERROR, ERROR, ELSEWHERE,
    "An annotation names a verb that does not exist",
    "The verbs are `requires`, `conflicts`, `contradicts`, `precedes`, `supplies-to`, "
    "`enhances`, `validates-with`, `specializes`, `alternative-to`, `see-also`, `similar-to` "
    "and `includes`.",
    "<!-- atom: rule needs=sql-basics -->\n")
CODE(DUPLICATE_ID, "duplicate-id", ERROR, ERROR, ERROR, ELSEWHERE,
    "Two atoms of a file have the same id",
    "An edge or a host could not tell which is meant.",
    "<!-- atom: rule id=bind -->\n...\n<!-- atom: example id=bind -->\n")
CODE(UNKNOWN_TARGET, "unknown-target", ERROR, ERROR, ERROR, ELSEWHERE,
    "A declared edge points at nothing",
    "The skill, file or atom that an annotation or a `metadata` string names is not in the "
    "library.",
    "metadata:\n  requires: pdf-basic\n")
CODE(UNKNOWN_DEPENDENCY, "unknown-dependency", WARNING, WARNING, WARNING, ELSEWHERE,
    "A key that lists skills names one that is not there",
    "Reported for other tools' keys that hold only skills, such as `related-skills`; those "
    "that may list packages are silent. Also reported for a misspelt verb under `metadata` "
    "whose value names a skill.",
    "related-skills: [pdf-basic]\n")
CODE(AMBIGUOUS_TARGET, "ambiguous-target", WARNING, WARNING, WARNING, ELSEWHERE,
    "A name fits two skills equally well",
    "No edge is made. Write enough of the path to tell them apart.",
    "metadata:\n  requires: setup    # aws/setup or gcp/setup?\n")
CODE(MISSING_SKILL, "missing-skill", WARNING, WARNING, WARNING, ELSEWHERE,
    "The text demands a skill that is not in the library",
    "An agent that obeys will look for it in vain. Add the skill, or mend the name.",
    "**REQUIRED SUB-SKILL:** Use the `pdf-basic` skill first.\n")
CODE(KIND_MISMATCH, "kind-mismatch", ERROR, ERROR, ERROR,
    LIBRARY(check_edge_kinds),
    "A verb joins kinds that it cannot",
    "`validates-with` ends at a check, example, source or tool; `specializes` joins two of "
    "one kind; `contradicts` joins facts, rules, patterns and anti-patterns. Only declared "
    "kinds are judged.",
    "<!-- atom: term id=field -->\n...\n<!-- atom: method validates-with=#field -->\n")
CODE(DEPENDENCY_CYCLE, "dependency-cycle", ERROR, ERROR, ERROR,
    LIBRARY(check_cycles),
    "Declared edges go round in a circle",
    "No order satisfies a cycle of `requires`, `precedes` or `specializes`. The message "
    "gives the whole path. A cycle that only prose states is loaded together, and is not "
    "reported.",
    "# in a/SKILL.md          # in b/SKILL.md\n"
    "metadata:                metadata:\n "
    " requires: b              requires: a\n")
CODE(POSSIBLE_CYCLE, "possible-cycle", WARNING, WARNING, WARNING, ELSEWHERE,
    "Edges under another tool's keys go round in a circle",
    "As `dependency-cycle`, but an edge comes from a key such as `depends_on`, which may "
    "mean something looser. The skills are loaded together.",
    "# in a/SKILL.md          # in b/SKILL.md\ndepends_on: [b]          depends_on: [a]\n")
CODE(REQUIRES_CONFLICT, "requires-conflict", ERROR, ERROR, ERROR,
    LIBRARY(check_conflicts),
    "Something requires what it conflicts with",
    "Its declared `requires` closure holds two things that must never be loaded together. "
    "Reported where the two first meet, not at all that depends on that place.",
    "metadata:\n  requires: tabs\n  conflicts: tabs\n")
CODE(POSSIBLE_CONFLICT, "possible-conflict", WARNING, WARNING, WARNING, ELSEWHERE,
    "A conflict or a contradiction rests on a guess",
    "As `requires-conflict` or `contradictory-rules`, but an edge comes from prose or from "
    "another tool's key, or a kind is inferred.",
    "depends_on: [tabs]\nmetadata:\n  conflicts: tabs\n")
CODE(CONTRADICTORY_RULES, "contradictory-rules", ERROR, ERROR, ERROR,
    LIBRARY(check_contradictions),
    "Facts or rules that contradict each other are joined by requires",
    "A bundle would have to hold both. Remove the requirement, or make one an anti-pattern.",
    "<!-- atom: rule requires=#inline contradicts=#inline -->\n")
CODE(OPPOSING_RULES, "opposing-rules", WARNING, WARNING, WARNING,
    LINKED(collect_rules) LIBRARY(check_opposing_rules),
    "One closure says both \"always X\" and \"never X\"",
    "The two sentences agree word for word after that, but for articles and emphasis; \"do "
    "not X\" and the Chinese forms count too. Drop one, or say in each when it holds. Rules "
    "under different headings of one file are taken to be about different cases.",
    "Always squash commits before merging.\n"
    "# in a skill that this one requires\n"
    "Never squash commits before merging.\n")
CODE(PREREQUISITE_LEFT_OUT, "prerequisite-left-out", WARNING, WARNING, WARNING, ELSEWHERE,
    "A required skill is left out of the artifact",
    "With `--skip-invalid`, a skill that has errors is dropped, so bundles of those that "
    "require it will lack it.",
    "metadata:\n  requires: pdf-basics    # which has no description\n")
CODE(DUPLICATE_NAME, "duplicate-name", WARNING, WARNING, WARNING,
    LIBRARY(check_duplicate_names),
    "Two skills have the same name",
    "A host that is given both loads one. skillc keeps both, but a look-up by that name "
    "fails. Reported once for each extra copy.",
    "home/weekly-plan/SKILL.md\nwork/weekly-plan/SKILL.md\n")
CODE(NEAR_DUPLICATE_SKILL, "near-duplicate-skill", WARNING, WARNING, WARNING,
    LIBRARY(check_similar_bodies),
    "Two skills have nearly the same text",
    "Their SKILL.md bodies share at least 80% of their runs of words. Candidates come from "
    "sketches of the first 2 KiB, so a pair near that threshold may be missed. Not reported "
    "for a skill with `metadata.replaced-by`, or with a duplicate name.",
    "$ cp -r pdf pdf-v2    # and a new name\n")
CODE(SIMILAR_DESCRIPTION, "similar-description", WARNING, WARNING, WARNING,
    LIBRARY(check_similar_descriptions),
    "An agent cannot choose between two descriptions",
    "They share at least 75% of their words, or all if they are very short, and neither "
    "has a telling word of its own: one "
    "from its name, a proper noun or a number. Say in each when to choose it over the other.",
    "description: Reviews code for bugs and style problems.\n"
    "description: Review code for style problems and bugs.\n")
CODE(PLACEHOLDER_DESCRIPTION, "placeholder-description", WARNING, WARNING, WARNING,
    UNIT(check_unwritten_description),
    "The description says nothing",
    "It is a template's text, a note to write one later, or only the skill's name.",
    "description: Replace with description of the skill.\n")
CODE(HIDDEN_CHARACTER, "hidden-character", WARNING, WARNING, WARNING,
    ANY_LINKED(check_hidden_characters),
    "Invisible characters hide text from a reviewer",
    "Tag characters spell text that only a model sees, bidirectional controls reorder what "
    "is shown, and zero-width characters split words. Markdown and scripts are searched. "
    "Their ordinary uses in emoji and in other writing systems are not reported.",
    "Delete the <U+202E>pukcab<U+202C> folder.\n")
CODE(MERGE_CONFLICT, "merge-conflict", WARNING, WARNING, WARNING,
    UNIT(check_merge_conflicts),
    "A merge conflict was never resolved",
    "An agent reads both sides as instructions, and a script does not run. Markers that all "
    "stand in one code block are taken for an example.",
    "<<<<<<< HEAD\nGive heights in metres.\n=======\n")
CODE(UNCLOSED_FENCE, "unclosed-fence", WARNING, WARNING, WARNING,
    UNIT(check_fences),
    "A code block does not end where it was meant to",
    "Its fence is never closed, or it holds another block whose fence is as long. From there "
    "on, rules are read as code and code as rules. To nest blocks, give the outer one more "
    "backticks.",
    "~~~text\nHW 06:40\n\n## Rules\n")
CODE(DAMAGED_FRONTMATTER, "damaged-frontmatter", WARNING, WARNING, WARNING,
    UNIT(check_frontmatter_damage),
    "An editor, an installer or a merge has damaged the frontmatter",
    "A byte order mark, or a fence that is not exactly `---`, hides it from strict hosts. "
    "Keys in a second block, or indented into the description, have no effect. `skillc fix` "
    "mends the fences, and removes a second block that repeats the first.",
    "---\nname: pdf\n---\n---\ndescription: Fills in PDF forms.\n---\n")
CODE(NO_INSTRUCTIONS, "no-instructions", WARNING, WARNING, WARNING,
    UNIT(check_unwritten_body),
    "SKILL.md has nothing below its frontmatter",
    "Headings and comments do not count. The skill takes a place in the catalog, and gives "
    "nothing when it is chosen.",
    "---\nname: pdf\ndescription: Fills in PDF forms.\n---\n# PDF\n")
CODE(UNFILLED_TEMPLATE, "unfilled-template", WARNING, WARNING, WARNING,
    ELSEWHERE,
    "A template's blank was never filled",
    "Reported for a generator's slot that stands as a paragraph of SKILL.md or in the "
    "description, and for a note to the author such as `[TODO: ...]`, which `skillc init` "
    "leaves. Slots in code or inside a sentence are taken to be taught.",
    "{{SHARED_PREAMBLE}}\n")
CODE(GARBLED_TEXT, "garbled-text", WARNING, WARNING, WARNING,
    UNIT(check_garbled_text),
    "A conversion has lost or mangled characters",
    "The file is valid UTF-8, but holds U+FFFD or a row of question marks where characters "
    "were lost, a control character where a backslash was, or UTF-8 that was read as "
    "Windows-1252 and saved again. `skillc fix` undoes the last.",
    "Donâ€™t flatten the form.\n")
CODE(HOME_PATH, "home-path", WARNING, WARNING, WARNING,
    UNIT(check_home_paths),
    "A path leads through one person's home folder",
    "It works on one machine. Names that stand for any user, such as `/Users/you`, and paths "
    "in examples and output are not reported. `skillc fix` shortens a path in SKILL.md that "
    "ends at the skill's own file.",
    "python3 /Users/quillwort/skills/pdf/scripts/fill.py\n")
CODE(SCRIPT_LINE_ENDINGS, "script-line-endings", WARNING, WARNING, WARNING,
    UNIT(check_script_endings),
    "A script has Windows line endings",
    "A shell takes the CR for a part of each command, and the system looks for an interpreter "
    "whose name ends in one. A byte order mark hides the `#!` line too. `skillc fix` removes "
    "both.",
    "$ ./scripts/fill.sh\nenv: 'bash\\r': No such file or directory\n")
CODE(UNPORTABLE_NAME, "unportable-name", WARNING, WARNING, WARNING,
    LIBRARY(check_file_names),
    "Windows or macOS cannot hold a name",
    "One such file fails the whole checkout there, or overwrites another. Windows refuses "
    "some signs, a dot or space at the end, and the names of devices such as `aux` and `nul`. "
    "Neither system tells names apart by letter case.",
    "pdf/references/step-1:-fields.md\n")
CODE(HOST_KEY_TYPE, "host-key-type", WARNING, WARNING, WARNING,
    UNIT(check_host_keys),
    "A host takes another type for this key",
    "The host drops the skill, or the setting has no effect or the opposite one. The message "
    "names a host that documents the key. `skillc fix` rewrites a value that can mean only "
    "one thing.",
    "argument-hint: [file]\nuser-invocable: \"false\"\n")
CODE(IGNORED_SETTING, "ignored-setting", WARNING, WARNING, WARNING,
    ELSEWHERE,
    "A host ignores a setting as it is written",
    "Its value is not one of the choices, it stands in the wrong place or needs another key, "
    "it is cut short, or its file is not valid YAML. The message names the host.",
    "agent: Explore    # without context: fork\n")
CODE(UNREACHABLE_SKILL, "unreachable-skill", WARNING, WARNING, WARNING,
    ELSEWHERE,
    "Neither the user nor the model can start the skill",
    "One switch hides it from the user's menu, and the other from the model. Remove one.",
    "disable-model-invocation: true\nuser-invocable: false\n")
CODE(ACCIDENTAL_COMMAND, "accidental-command", WARNING, WARNING, WARNING,
    UNIT(check_accidental_commands),
    "Claude Code takes a piece of text for a command",
    "In SKILL.md, a `!` between a space and a backtick runs all up to the next backtick in a "
    "shell, even inside code. The skill then fails to load, or runs an example.",
    "Prefer `while !` to `until`.\n")
CODE(ACCIDENTAL_ARGUMENT, "accidental-argument", WARNING, WARNING, WARNING,
    UNIT(check_accidental_arguments),
    "Claude Code takes a price or a variable for an argument",
    "In the SKILL.md of a skill that takes arguments, `$0`, `$1` and so on are replaced, even "
    "inside code. Reported for prices, and for the variables of awk, SQL and shell functions. "
    "`skillc fix` escapes a price in prose.",
    "Quote for $ARGUMENTS. Power costs $1.50 a night.\n")
CODE(MISSING_SECTION, "missing-section", WARNING, OFF, WARNING, UNIT(check_missing_sections),
    "The text refers to a step or section that does not exist",
    "`SKILL.md` sends the reader to a numbered step, or to a section above or below, and nothing "
    "in the skill goes by that number or name. This is mostly left over from an edit. Correct the "
    "reference, or write what is missing.",
    "## Step 1: Build\n\nIf that fails, go to Step 4.\n\n## Step 2: Ship\n")
