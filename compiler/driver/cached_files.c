/* Arrays are kept as they lie in memory, so each pointer in them is put right after loading.
 * Reasons are not kept: only `skillc dump` shows them, and it uses no cache. */
#include "compiler/driver/cached_files.h"

_Static_assert(sizeof(Heading) == 32 && sizeof(Mark) == 40 && sizeof(Atom) == 96 &&
                   sizeof(Declaration) == 24 && sizeof(AtomEdge) == 40,
               "a new field that points at something needs a line in cache_file");

/* A part of the file's text takes no room. */
static void cache_text(CacheEntry *entry, const File *file, uintptr_t was, Slice *text) {
    uintptr_t offset = (uintptr_t)text->data - was;
    if (text->data && offset <= file->text.size)
        text->data = file->text.data + offset;
    else if (text->data)
        cache_slice(entry, text);
}

/* As the numbers of its file, in the skill, and of itself, in that file. */
static void cache_atom(CacheEntry *entry, const Skill *skill, Atom **atom) {
    uint32_t place[2] = {0};
    if (!entry->is_hit) {
        while (skill->files.items[place[0]] != (*atom)->file)
            place[0]++;
        place[1] = (uint32_t)(*atom - (*atom)->file->atoms.items);
    }
    CACHE_VALUE(entry, place);
    *atom = &skill->files.items[place[0]]->atoms.items[place[1]];
}

void cache_atom_edges(CacheEntry *entry, File *file) {
    CACHE_ARRAY(entry, file->atom_edges);
    FOR_EACH (AtomEdge, edge, file->atom_edges) {
        cache_atom(entry, file->skill, &edge->from);
        cache_atom(entry, file->skill, &edge->to);
        edge->reason = entry->is_hit ? "" : edge->reason;
    }
}

void cache_file(CacheEntry *entry, File *file) {
    uintptr_t was = (uintptr_t)file->text.data; /* where the text lay when this was saved */
    CACHE_VALUE(entry, was);
    CACHE_VALUE(entry, file->sha256);
    CACHE_ARRAY(entry, file->markdown.blocks);
    CACHE_ARRAY(entry, file->markdown.headings);
    CACHE_ARRAY(entry, file->markdown.marks);
    CACHE_ARRAY(entry, file->atoms);
    CACHE_ARRAY(entry, file->declarations);
    FOR_EACH (Heading, heading, file->markdown.headings)
        cache_text(entry, file, was, &heading->title);
    FOR_EACH (Mark, mark, file->markdown.marks)
        cache_text(entry, file, was, &mark->value);
    FOR_EACH (Atom, atom, file->atoms) {
        atom->file = file;
        cache_text(entry, file, was, &atom->heading);
        cache_text(entry, file, was, &atom->fragment);
        atom->reason = entry->is_hit ? "" : atom->reason;
    }
    FOR_EACH (Declaration, declaration, file->declarations)
        declaration->target.file = file;
}
