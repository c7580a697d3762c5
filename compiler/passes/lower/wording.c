#include "compiler/passes/lower/wording.h"

#include "compiler/syntax/markdown.h"
#include "formats/text/utf8.h"

#define MIN_PHRASE_SIZE 4 /* in bytes, before any `*` or `$`; for opening_of */
#define MAX_VERB_SIZE 16
#define MAX_LABEL_SIZE 64 /* a longer heading is a sentence, and its words are not labels */

/* The first row that matches wins. */
static const HeadingCue heading_cues[] = {
    {KIND_INDEX, true, "its heading names a list of pointers",
     PHRASES("table of contents", "contents", "related skill*", "see also", "additional resources",
             "bundled resources", "reference files", "when to use*", "when not to use*",
             "use this skill when", "when to apply", "related resources", "related files",
             "reference documentation", "目录", "相关技能")},
    {KIND_ANTI_PATTERN, true, "its heading names mistakes",
     PHRASES("anti-pattern*", "antipattern*", "anti pattern*", "pitfall*", "mistake*", "gotcha*",
             "red flag*", "common errors", "failure mode*", "what not to do", "don'ts",
             "sharp edges", "bad practice*", "反模式", "常见错误", "误区")},
    {KIND_RULE, true, "its heading names rules",
     PHRASES("rules$", "rule$", "constraints$", "guardrails$", "safety$", "important$", "warning$",
             "warnings$", "must$", "never$", "always$", "non-negotiable*", "iron law*",
             "hard rule*", "core rule*", "key rule*", "critical rule*", "golden rule*",
             "ground rule*", "safety rule*", "security rule*", "important rule*",
             "hard constraint*", "critical requirement*", "规则", "约束", "禁止")},
    {KIND_CHECK, false, "its heading names checks",
     PHRASES("checklist*", "verif*", "acceptance criteria", "success criteria", "quality check*",
             "validation$", "checks$", "exit criteria", "definition of done", "quality gate*",
             "检查清单", "验证")},
    {KIND_EXAMPLE, true, "its heading names examples",
     PHRASES("example*", "sample output", "template$", "templates$", "示例", "例子")},
    {KIND_SOURCE, true, "its heading names sources",
     PHRASES("references$", "sources$", "citations$", "citation$", "resources$", "bibliography",
             "external resources", "external links", "official documentation", "useful links",
             "further reading", "参考资料", "参考文献")},
    {KIND_TERM, true, "its heading names terms",
     PHRASES("glossary", "terminology", "definitions$", "terms$", "key concepts", "术语")},
    {KIND_METHOD, false, "its heading names a procedure",
     PHRASES("step", "steps", "workflow", "procedure", "how to", "usage", "quick start",
             "quickstart", "getting started", "install*", "setup", "instructions", "resolution$",
             "步骤", "流程", "用法", "安装")},
    {KIND_METHOD, true, "its heading names remedies",
     PHRASES("troubleshooting", "common issues", "common problems", "故障排除")},
    {KIND_PATTERN, true, "its heading names good practice",
     PHRASES("pattern*", "best practice*", "guideline*", "tips", "principle*", "convention*",
             "recommendations", "最佳实践")},
};

static const char rule_openings[][24] = {
    "never",      "always",   "do not",   "don't",
    "don’t",      "you must", "must not", "under no circumstances",
    "!important", "!warning", "!caution", "禁止",
    "严禁",       "切勿",     "不要",     "必须",
    "务必",       "绝不"};

/* Verbs that open an instruction more often than a statement. Both lists are sorted. */
static const char actions[][MAX_VERB_SIZE] = {
    "acknowledge",  "add",       "adjust",      "align",      "analyse",   "analyze",  "announce",
    "append",       "apply",     "ask",         "assemble",   "assess",    "assign",   "attach",
    "authenticate", "build",     "calculate",   "call",       "capture",   "check",    "choose",
    "clarify",      "classify",  "clean",       "click",      "clone",     "collect",  "combine",
    "commit",       "compare",   "compile",     "compute",    "configure", "confirm",  "connect",
    "convert",      "copy",      "create",      "decide",     "define",    "delete",   "deploy",
    "derive",       "describe",  "detect",      "determine",  "develop",   "discover", "download",
    "draft",        "edit",      "enable",      "establish",  "estimate",  "evaluate", "examine",
    "execute",      "explain",   "explore",     "export",     "extract",   "fetch",    "fill",
    "find",         "fix",       "gather",      "generate",   "get",       "go",       "identify",
    "implement",    "import",    "initialise",  "initialize", "insert",    "inspect",  "install",
    "integrate",    "interpret", "investigate", "invoke",     "iterate",   "launch",   "list",
    "load",         "locate",    "look",        "map",        "measure",   "merge",    "modify",
    "monitor",      "move",      "navigate",    "normalize",  "obtain",    "open",     "parse",
    "pass",         "perform",   "pick",        "plan",       "populate",  "prepare",  "present",
    "print",        "proceed",   "produce",     "propose",    "publish",   "pull",     "push",
    "read",         "recommend", "record",      "refine",     "register",  "remove",   "render",
    "repeat",       "replace",   "report",      "reproduce",  "resolve",   "restart",  "retrieve",
    "review",       "rewrite",   "run",         "save",       "scan",      "search",   "select",
    "send",         "set",       "show",        "specify",    "start",     "stop",     "submit",
    "suggest",      "summarise", "summarize",   "synthesize", "tell",      "test",     "trace",
    "train",        "try",       "understand",  "update",     "upload",    "validate", "verify",
    "visualize",    "wait",      "write"};
static const char advice[][MAX_VERB_SIZE] = {
    "aim",      "always",   "avoid",      "be",      "consider", "design",   "do",      "document",
    "don't",    "ensure",   "favor",      "favour",  "focus",    "follow",   "include", "keep",
    "leverage", "limit",    "maintain",   "make",    "match",    "minimize", "never",   "optimize",
    "prefer",   "preserve", "prioritize", "provide", "reduce",   "respect",  "treat",   "use"};

/* These make a rule only as a label, before a colon or the end of emphasis. */
#define RULE_LABELS "important critical warning caution rule"
#define RULE_INITIALS "nadymu!icwr" /* of those, and of rule_openings */

static bool has_phrase_at(Slice text, size_t start, const char *phrase) {
    size_t at = start;
    for (; at < text.size && *phrase && ascii_lower(text.data[at]) == *phrase; phrase++)
        at++;
    if (*phrase)
        return *phrase == '*' || (*phrase == '$' && start == 0 && at == text.size);
    return at == text.size || !is_ascii(text.data[at - 1]) ||
           !(ascii_is_alnum(text.data[at]) || text.data[at] == '-');
}

static bool is_symbol(int32_t code) {
    return (code >= 0x2190 && code <= 0x2BFF) || code == 0xFE0F || code >= 0x1F000;
}

Slice strip_decoration(Slice text) {
    if (text.size && ascii_is_letter(text.data[0]))
        return text;
    text = markdown_strip_containers(text);
    size_t start = 0;
    for (size_t at = 0; at < text.size; start = at) {
        int32_t code = utf8_next(text, &at);
        if (!is_symbol(code) && !(code < 0x80 && is_one_of((char)code, "*_[ \t")))
            break;
    }
    return slice_from(text, start);
}

bool opens_with_rule(Slice block) {
    Slice text = strip_decoration(block);
    if (text.size < MIN_PHRASE_SIZE)
        return false;
    if (is_ascii(*text.data) && !is_one_of(ascii_lower(*text.data), RULE_INITIALS))
        return false;
    for (size_t i = 0; i < COUNT_OF(rule_openings); i++)
        if (opening_of(text.data) == opening_of(rule_openings[i]) &&
            has_phrase_at(text, 0, rule_openings[i]))
            return true;
    size_t size = 0;
    while (size < text.size && ascii_is_letter(text.data[size]))
        size++;
    return size < text.size && (text.data[size] == ':' || text.data[size] == '*') &&
           slice_is_any(slice_range(text, 0, size), RULE_LABELS);
}

/* The first eight bytes, as a number that sorts as they do. */
static uint64_t sorting_key(const char *verb) {
    uint64_t key;
    memcpy(&key, verb, sizeof key);
    return __builtin_bswap64(key);
}

/* The halving has no branch that could be guessed wrong. */
static bool is_listed(const char *verb, const char (*verbs)[MAX_VERB_SIZE], size_t count) {
    size_t low = 0;
    for (size_t size = count; size > 1; size -= size / 2)
        low += sorting_key(verbs[low + size / 2 - 1]) < sorting_key(verb) ? size / 2 : 0;
    for (; low < count && sorting_key(verbs[low]) == sorting_key(verb); low++)
        if (memcmp(verbs[low], verb, MAX_VERB_SIZE) == 0)
            return true;
    return false;
}

Mood mood_of(Slice text) {
    text = strip_decoration(text);
    char verb[MAX_VERB_SIZE] = {0};
    size_t size = 0;
    for (; size < MIN(text.size, MAX_VERB_SIZE - 1) &&
           (ascii_is_letter(text.data[size]) || text.data[size] == '\'');
         size++)
        verb[size] = ascii_lower(text.data[size]);
    /* "Design: ...", "Test-driven", "List of" and "Use cases" are nouns. */
    Slice rest = slice_from(text, size);
    if ((rest.size && !ascii_is_space(*rest.data)) || slice_starts_with(rest, SLICE(" of ")) ||
        slice_starts_caseless(rest, SLICE(" case")))
        return MOOD_STATEMENT;
    if (is_listed(verb, actions, COUNT_OF(actions)))
        return MOOD_ACTION;
    return is_listed(verb, advice, COUNT_OF(advice)) ? MOOD_ADVICE : MOOD_STATEMENT;
}

static bool has_any_at(Slice text, size_t at, const char *const *phrases) {
    for (; *phrases; phrases++)
        if (ascii_lower(text.data[at]) == **phrases && has_phrase_at(text, at, *phrases))
            return true;
    return false;
}

bool has_phrase(Slice heading, const char *const *phrases) {
    for (size_t at = 0; at < MIN(heading.size, MAX_LABEL_SIZE); at++)
        if ((!at || !ascii_is_alnum(heading.data[at - 1])) && has_any_at(heading, at, phrases))
            return true;
    return false;
}

bool names_procedure(Slice heading) {
    return has_phrase(heading,
                      PHRASES("step", "steps", "step-by-step", "phase", "workflow", "process",
                              "procedure", "instructions", "quick start", "quickstart",
                              "getting started", "setup", "installation", "步骤", "流程"));
}

_Static_assert(COUNT_OF(heading_cues) <= 16, "CueIndex has a bit for each cue");

static size_t opening_slot(const char *text) {
    return opening_of(text) * 0x9E3779B1U >> 22;
}

void index_heading_cues(CueIndex *index) {
    *index = (CueIndex){{0}};
    for (size_t i = 0; i < COUNT_OF(heading_cues); i++)
        for (const char *const *phrase = heading_cues[i].phrases; *phrase; phrase++)
            index->cues[opening_slot(*phrase)] |= (uint16_t)(1U << i);
}

const HeadingCue *find_heading_cue(const CueIndex *index, Slice heading) {
    heading = strip_decoration(heading);
    heading.size -= slice_ends_with(heading, SLICE(":"));
    if (heading.size > MAX_LABEL_SIZE)
        return NULL;
    size_t first = COUNT_OF(heading_cues);
    for (size_t at = 0; at + MIN_PHRASE_SIZE <= heading.size; at++) {
        unsigned cues = index->cues[opening_slot(heading.data + at)];
        if (!cues || (at > 0 && ascii_is_alnum(heading.data[at - 1])))
            continue;
        for (size_t i = 0; i < first; i++)
            if (cues >> i & 1 && has_any_at(heading, at, heading_cues[i].phrases))
                first = i;
    }
    return first < COUNT_OF(heading_cues) ? &heading_cues[first] : NULL;
}
