/* The names of folders that mean something inside a skill, as lists for slice_is_any. */
#ifndef COMPILER_MODEL_FOLDERS_H
#define COMPILER_MODEL_FOLDERS_H

/* Under these, a SKILL.md is a sample that its skill carries, not a skill. */
#define RESOURCE_FOLDERS "assets examples templates references scripts tests fixtures evals"

/* Markdown under these is a sample or a template, and does not speak for the skill. */
#define SAMPLE_FOLDERS "assets templates template examples example samples tests fixtures evals"

/* A path in prose that begins with one of these means a file of the skill. */
#define CONVENTIONAL_FOLDERS "references scripts assets resources"

/* A file under these is of use only if the skill's text leads to it. */
#define ON_DEMAND_FOLDERS "references scripts"

/* These hold what an agent reads after SKILL.md. */
#define REFERENCE_FOLDERS "references reference resources"

#endif
