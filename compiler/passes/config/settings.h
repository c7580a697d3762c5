/* What the readers of the keys of skillc.yaml share. */
#ifndef COMPILER_PASSES_CONFIG_SETTINGS_H
#define COMPILER_PASSES_CONFIG_SETTINGS_H

#include "compiler/passes/config/config.h"

typedef struct {
    Run *run;
    Config *config;
    const File *file;
    SeverityChoices *severities;
    const IgnoreRule **exclude; /* where patterns go */
    Mount *mount;               /* whose keys are being read */
} Settings;

typedef struct {
    const char *name;
    void (*take)(Settings *s, const YamlNode *value);
} Key;

/* Reports a wrong value, and stops the work. */
Diagnostic *reject(Settings *s, const YamlNode *node, const char *message);

Slice word_of(const YamlNode *node);
const YamlNode *first_of_map(Settings *s, const YamlNode *map); /* rejects anything else */

/* `keys` ends with a zeroed one. */
void take_keys(Settings *s, const YamlNode *map, const Key *keys);
void take_exclude(Settings *s, const YamlNode *value);
void take_sources(Settings *s, const YamlNode *map);

/* Changes `config` and `severities` as the file says, if there is one. */
void read_config_file(Run *run, const Tree *tree, Config *config, SeverityChoices *severities);

#endif
