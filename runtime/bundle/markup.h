/* Writes each piece of a brief into the draft, as Markdown or XML. Each ends with a newline. */
#ifndef RUNTIME_BUNDLE_MARKUP_H
#define RUNTIME_BUNDLE_MARKUP_H

#include "runtime/bundle/bundler.h"

/* An atom as it is to be shown. */
typedef struct {
    const FileRecord *file;
    uint32_t atom;
    uint32_t twin;        /* an atom in the text that has the same body, or NONE */
    uint32_t contradicts; /* an atom in the text, or NONE */
} Showing;

/* Writes one or the other, by the format. */
void write_either(Bundler *b, const char *markdown, const char *xml);

/* On one line, and cut to about `size` bytes. True if it is whole. */
bool write_description(Bundler *b, uint32_t skill, size_t size);
void write_id(Bundler *b, skillrt_ref ref);

void write_skill_opening(Bundler *b, uint32_t skill, uint32_t required_by, bool described);
void write_file_heading(Bundler *b, const FileRecord *file);
void write_section_heading(Bundler *b, const AtomRecord *atom, bool in_entry_file);
void write_atom(Bundler *b, const Showing *showing);

/* A runner-up: its id, and the start of its description. */
void write_runner_up(Bundler *b, uint32_t skill);

/* Stands where an atom is left out; or where `count` of them are, from a file. */
void write_gap(Bundler *b, skillrt_ref ref, uint32_t count);

/* One line of the list of what can be fetched by id. */
void write_pointer(Bundler *b, skillrt_ref ref);

/* One line of the list of what is required and absent. */
void write_absence(Bundler *b, const skillrt_item *item);

#endif
