#include "formats/artifact/layout.h"

const SectionRecord known_sections[SECTION_COUNT] = {
#define X(identifier, section_key, section_flags) {.key = {section_key}, .flags = (section_flags)},
    SECTIONS(X)
#undef X
};
