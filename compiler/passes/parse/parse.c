#include "compiler/passes/parse/parse.h"

void parse_file(Worker *worker, File *file) {
    if (!file->is_readable || !file_is_markdown(file))
        return;
    file_decode(&worker->arena, file);
    check_encoding(worker, file);
    parse_frontmatter(worker, file);
    MarkdownRefusal refusal;
    if (!markdown_parse(&worker->arena, &worker->scratch, file->text, file->body, &file->markdown,
                        &refusal))
        report(worker, CODE_OVER_LIMIT, (Place){file, refusal.at, refusal.at}, "%s",
               refusal.message);
}
