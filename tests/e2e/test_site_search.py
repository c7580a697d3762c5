"""The ranking of a site's search, run in Node as a browser would run it."""

import json

from harness import POSTGRES, build, query, run, skill, skillc, write_tree

RANK = """
const [script, ...tasks] = process.argv.slice(1);
require(script); // it sets the global `search`
console.log(JSON.stringify(tasks.map((task) => {
  const scores = search.rank(task);
  const found = [...scores.keys()].filter((i) => scores[i]).sort((a, b) => scores[b] - scores[a]);
  return found.map((i) => search.skills[i][0]);
})));
"""
DESCRIPTIONS = {
    "bread": "Bakes loaves from flour and yeast.",
    "invoices": "Sends invoices and reminders to customers.",
    "kubernetes": "Deploys containers to a cluster.",
    "systems": "Profiles C++ programs.",
    "zh": "把中文文档转换成表格。",
    "ko": "데이터베이스 백업을 만듭니다.",
    "cv": "Writes a résumé.",
    "the-what": "Answers riddles.",
    "new-mailer": "Delivers letters.",
}
FIRST_HITS = {
    "could you please help me send some reminders before Friday?": "invoices",
    "baking": "bread",
    "deployed a container ": "kubernetes",
    "kuberentes ": "kubernetes",
    "invoces ": "invoices",
    "clusster ": "kubernetes",
    "kube": "kubernetes",
    "c++": "systems",
    "我想转换一个文档": "zh",
    "表": "zh",
    "백업": "ko",
    "RESUME": "cv",
    "the what": "the-what",
    "pigeons": "new-mailer",
    "sourdough": "bread",
    "attic/": "lamp",
    "bernet": "kubernetes",
    "zzzzqqq": None,
    "?!": None,
}


def ranked(site, tasks):
    return json.loads(run("node", "-e", RANK, "--", site / "search.js", *tasks).stdout)


def test_the_search_forgives_extra_words_inflections_and_slips(tmp_path):
    files = {f"{n}/SKILL.md": skill(n, "Text.\n", text) for n, text in DESCRIPTIONS.items()}
    files["bread/notes.md"] = "Keep the sourdough warm.\n"
    files["attic/lamp/SKILL.md"] = skill("lamp")
    replaced = "metadata:\n  replaced-by: new-mailer\n"
    files["old/SKILL.md"] = skill("old", "Text.\n", "Sends pigeons.", replaced)
    skillc("site", build(write_tree(tmp_path / "t", files), tmp_path / "a.skb"), tmp_path / "site")
    firsts = [next(iter(names), None) for names in ranked(tmp_path / "site", FIRST_HITS)]
    assert dict(zip(FIRST_HITS, firsts, strict=True)) == FIRST_HITS


def test_a_word_is_found_in_skills_far_apart(tmp_path):
    wanted = {"s0000", "s0040", "s1099"}
    names = [f"s{i:04}" for i in range(1100)]
    files = {f"{n}/SKILL.md": skill(n, "", "Rare." if n in wanted else "Usual.") for n in names}
    skillc("site", build(write_tree(tmp_path / "t", files), tmp_path / "a.skb"), tmp_path / "site")
    assert set(ranked(tmp_path / "site", ["rare"])[0]) == wanted


def test_the_top_three_hold_the_first_hit_of_skillq(postgres, tmp_path):
    skillc("site", postgres, tmp_path)
    lines = POSTGRES.with_suffix(".jsonl").read_text().splitlines()
    tasks = [json.loads(line)["query"] for line in lines]
    agreed = [
        hits[0]["name"] in names[:3]
        for task, names in zip(tasks, ranked(tmp_path, tasks), strict=True)
        if (hits := query("search", postgres, task)["skills"])
    ]
    assert len(agreed) >= 30 and sum(agreed) >= 0.9 * len(agreed)
