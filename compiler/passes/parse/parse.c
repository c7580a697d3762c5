#include "compiler/passes/parse/parse.h"

#include "compiler/model/keys.h"

static void parse_codex_settings(Arena *scratch, const File *file) {
    Slice text = decode_text(scratch, file->bytes);
    if (says_manual_only(yaml_read(scratch, scratch, text, 0, (uint32_t)text.size).root))
        file->skill->flags |= SKILL_MANUAL;
}

void parse_head(Worker *worker, File *file) {
    if (strcmp(file->local_path, CODEX_SETTINGS) == 0)
        parse_codex_settings(&worker->scratch, file);
    if (!file->is_readable || !file_is_markdown(file))
        return;
    file_decode(file_arena(worker, file), file);
    check_encoding(worker, file);
    parse_frontmatter(worker, file);
}

void parse_body(Worker *worker, File *file) {
    MarkdownRefusal refusal;
    if (file->is_readable && file_is_markdown(file) &&
        !markdown_parse(&worker->analysis, &worker->scratch, file->text, file->body,
                        &file->markdown, &refusal))
        report(worker, CODE_OVER_LIMIT, (Place){file, refusal.at, refusal.at}, "%s",
               refusal.message);
    FOR_EACH (Heading, heading, file->markdown.headings) /* atoms keep these for longer */
        if ((uintptr_t)heading->title.data - (uintptr_t)file->text.data > file->text.size)
            heading->title.data = arena_string(file_arena(worker, file), heading->title);
}
