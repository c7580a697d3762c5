/*
 * Mends the YAML that people write for what they meant.
 *
 * A value that YAML rejects is overwritten with filler of the same size in a working copy, so that
 * every offset stays true, and is then taken from the original as text.
 */
#ifndef COMPILER_SYNTAX_YAML_REPAIR_H
#define COMPILER_SYNTAX_YAML_REPAIR_H

#include "compiler/syntax/yaml.h"

typedef struct {
    Slice original;   /* the whole file */
    Slice text;       /* the working copy of the YAML in it */
    char *bytes;      /* the same */
    uint32_t start;   /* where that lies in the file */
    uint32_t repairs; /* values read as text, and characters hidden */
    ARRAY(YamlSlip) slips;
} YamlDraft;

YamlDraft yaml_draft_new(Arena *arena, Slice text, uint32_t start, uint32_t end);

/* The working copy hides U+0085, U+2028 and U+2029; this puts them back in a value read from it. */
void yaml_restore_line_breaks(char *value, size_t size);

/* Takes the file offsets of where a failed construct began and where the error was seen. False if
 * there is nothing to try. */
bool yaml_draft_repair(Arena *arena, YamlDraft *draft, uint32_t cause, uint32_t error_at);

/* Overwrites a `?` or `:` that libyaml took for syntax where YAML 1.2 does not. */
void yaml_draft_hide(YamlDraft *draft, uint32_t at);

/* The value of a YAML_REQUOTED slip, its lines folded as those of a plain scalar are. */
Slice yaml_requoted_value(Arena *arena, const YamlDraft *draft, const YamlSlip *slip);

#endif
