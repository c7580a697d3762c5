/* What a skill runs and reaches, as far as that is plainly written. It is no security scanner. */
#ifndef COMPILER_TOOLS_INVENTORY_INVENTORY_H
#define COMPILER_TOOLS_INVENTORY_INVENTORY_H

#include "compiler/model/licences.h"
#include "runtime/host/json.h"
#include "runtime/host/reader.h"

typedef enum {
    CAPABILITY_PROGRAM,
    CAPABILITY_PACKAGE,
    CAPABILITY_HOST,
    CAPABILITY_VARIABLE,
    CAPABILITY_TOOL,
    CAPABILITY_COUNT
} CapabilityKind;

typedef struct {
    const char *key;  /* of its list in JSON: "programs" */
    const char *noun; /* for one of them: "program" */
} CapabilityNames;

extern const CapabilityNames capability_names[CAPABILITY_COUNT];

/* With the first place where the skill has it. */
typedef struct {
    Slice name;
    const char *file; /* from the skill's folder; lives until the reader is closed */
    uint32_t line;
} Capability;

typedef struct {
    ARRAY(Capability) of[CAPABILITY_COUNT]; /* each in the order of the files */
    Map keys[CAPABILITY_COUNT];             /* for inventory_has */
} Inventory;

/* The reader's status says whether it is whole. */
Inventory take_inventory(Arena *arena, Reader *reader, uint32_t skill);

/* Also true of another spelling of a package, and of Bash(git:*) where there is Bash. */
bool inventory_has(Arena *arena, const Inventory *inventory, CapabilityKind kind, Slice name);

json_t *capability_json(const Capability *capability);

/* What the frontmatter says; else the name of the text that covers the skill, such as MIT, or its
 * path if that is not a well-known one; else empty. */
Slice licence_name(Arena *arena, Reader *reader, const Licences *licences, uint32_t skill);

#endif
