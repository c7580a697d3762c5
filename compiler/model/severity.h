/* The words for codes, severities and profiles, and which codes no one can switch off. */
#ifndef COMPILER_MODEL_SEVERITY_H
#define COMPILER_MODEL_SEVERITY_H

#include "compiler/model/diagnostic.h"

const char *profile_name(Profile profile);
const char *severity_name(Severity severity);

/* Each ignores letter case, and is false for an unknown word. */
bool profile_from_name(Slice name, Profile *profile);
bool severity_from_name(Slice name, Severity *severity);
bool code_from_name(Slice name, Code *code);

/* The code with the most similar name; empty if none is near. */
Slice code_guess(Slice name);

/* Whether it means that a skill, or the configuration, could not be read. */
bool code_is_fatal(Code code);

/* Reads the code that is written at a place, or reports it as unknown. */
bool code_at_place(Worker *worker, Place place, Slice name, Code *code);

#endif
