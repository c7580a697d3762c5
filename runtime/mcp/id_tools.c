/* The tools that take an id: `get` gives its text, `neighbours` its edges. */
#include "formats/text/utf8.h"
#include "runtime/host/extract.h"
#include "runtime/host/materialize.h"
#include "runtime/mcp/resources.h"
#include "runtime/mcp/tools.h"

/* Hosts cut a tool's result off, unseen by the model, at some 25,000 tokens. */
#define PAGE_SIZE (80U << 10)
#define MAX_FILES_LISTED 40
#define MAX_EDGES_EACH_WAY 40
#define DESCRIPTION_SIZE 160

static skillrt_level level_of(const ToolCall *call) {
    Slice level = tool_string(call, "level");
    if (slice_is_any(level, "summary"))
        return SKILLRT_SUMMARY;
    return slice_is_any(level, "core") ? SKILLRT_CORE : SKILLRT_FULL;
}

static uint32_t file_of(Reader *reader, skillrt_ref ref) {
    if (ref.type == SKILLRT_SKILL)
        return reader_skill(reader, ref.index).files.first;
    return ref.type == SKILLRT_ATOM ? reader_atom(reader, ref.index).file : ref.index;
}

/* Leaves `root` empty unless the skill's files are on disk. */
static Slice read_with_files(ToolCall *call, skillrt_ref ref, Buffer *root) {
    Reader *reader = &call->snapshot->reader;
    Slice text = {0};
    skillrt_status status =
        materialize_read(reader->context, &call->settings->view, ref, level_of(call),
                         call->settings->folder, &text, root, &call->note);
    if (status != SKILLRT_IO && reader_check(reader, status))
        return text;
    buffer_clear(root);
    return reader_text(reader, ref.type, ref.index, level_of(call));
}

/* Markdown in another encoding is still text, and its atoms hold it as UTF-8. */
static void add_as_text(Reader *reader, skillrt_ref ref, Slice bytes, Buffer *out) {
    skillrt_file file = reader_file(reader, file_of(reader, ref));
    if (ref.type != SKILLRT_FILE || !file.is_markdown || is_text(bytes))
        buffer_add(out, bytes);
    else
        for (uint32_t i = 0; i < file.atoms.count; i++)
            buffer_add(out, reader_text(reader, SKILLRT_ATOM, file.atoms.first + i, SKILLRT_FULL));
}

static void attach(ToolCall *call, skillrt_ref ref, Slice bytes) {
    Reader *reader = &call->snapshot->reader;
    skillrt_file file = reader_file(reader, file_of(reader, ref));
    buffer_format(&call->text, "This file is not UTF-8 text. It has %zu bytes%s.", bytes.size,
                  bytes.size > PAGE_SIZE ? ", too many to attach" : "");
    if (bytes.size > PAGE_SIZE)
        return;
    Buffer path = {0};
    file_add_root_path(&path, reader_skill(reader, file.skill).id, file.path);
    call->attachment = contents_json(buffer_slice(&path), bytes);
    call->text.failed |= path.failed || !call->attachment;
    buffer_free(&path);
}

/* Ends at a line's end if there is one in its second half. */
static Slice page_of(Slice rest) {
    Slice page = utf8_truncate(rest, PAGE_SIZE);
    for (size_t end = page.size; page.size < rest.size && end > page.size / 2; end--)
        if (page.data[end - 1] == '\n')
            return slice_range(page, 0, end);
    return page;
}

static bool add_page(ToolCall *call, Slice whole) {
    size_t offset = tool_number(call, "offset", 0);
    if (offset > whole.size) {
        buffer_format(&call->text, "The text ends at offset %zu.", whole.size);
        return false;
    }
    offset = utf8_truncate(whole, offset).size;
    Slice page = page_of(slice_from(whole, offset));
    buffer_add(&call->text, whole.size ? page : SLICE("(empty)"));
    if (offset + page.size < whole.size)
        buffer_format(&call->note, "%zu bytes follow: call get again with offset %zu.\n",
                      whole.size - offset - page.size, offset + page.size);
    return true;
}

/* A SKILL.md links to its files by path, which leaves a model to guess their ids. */
static void list_files(ToolCall *call, uint32_t skill) {
    skillrt_range files = reader_skill(&call->snapshot->reader, skill).files;
    buffer_add_string(&call->note, files.count > 1 ? "Its other files:\n" : "");
    for (uint32_t i = 1; i < files.count && i <= MAX_FILES_LISTED; i++) {
        buffer_add(&call->note, SLICE("- "));
        snapshot_add_id(call->snapshot, &call->note, (skillrt_ref){SKILLRT_FILE, files.first + i});
        buffer_add_byte(&call->note, '\n');
    }
    if (files.count > MAX_FILES_LISTED + 1)
        buffer_format(&call->note, "and %u more; level \"summary\" outlines them all.\n",
                      files.count - MAX_FILES_LISTED - 1);
}

static void add_paths(ToolCall *call, skillrt_ref ref, const char *root) {
    Reader *reader = &call->snapshot->reader;
    uint32_t owner = reader_owner(reader, ref);
    skillrt_skill skill = reader_skill(reader, owner);
    buffer_add_string(&call->note, "The files of ");
    snapshot_add_id(call->snapshot, &call->note, (skillrt_ref){SKILLRT_SKILL, owner});
    bool is_root = strcmp(skill.id, ".") == 0;
    buffer_format(&call->note, " are in %s%s%s\n", root, is_root ? "" : "/",
                  is_root ? "" : skill.id);
    skillrt_range files =
        ref.type == SKILLRT_SKILL ? skill.files : (skillrt_range){file_of(reader, ref), 1};
    for (uint32_t i = 0; i < files.count && i <= MAX_FILES_LISTED; i++) {
        buffer_format(&call->note, "- %s/", root);
        file_add_root_path(&call->note, skill.id, reader_file(reader, files.first + i).path);
        buffer_add_byte(&call->note, '\n');
    }
}

bool run_get(ToolCall *call) {
    skillrt_ref ref;
    if (!tool_find(call, &ref))
        return false;
    Buffer whole = {0}, root = {0};
    add_as_text(&call->snapshot->reader, ref, read_with_files(call, ref, &root), &whole);
    bool succeeded = true;
    if (is_text(buffer_slice(&whole)))
        succeeded = add_page(call, buffer_slice(&whole));
    else
        attach(call, ref, buffer_slice(&whole));
    call->text.failed |= whole.failed;
    bool is_first_page = succeeded && !tool_number(call, "offset", 0);
    if (is_first_page && root.size)
        add_paths(call, ref, buffer_string(&root));
    else if (is_first_page && ref.type == SKILLRT_SKILL && level_of(call) != SKILLRT_SUMMARY)
        list_files(call, ref.index);
    buffer_free(&whole);
    buffer_free(&root);
    return succeeded;
}

typedef struct {
    ToolCall *call;
    skillrt_ref centre;
    skillrt_range atoms;                        /* of a centre that is not a skill */
    uint32_t described[2 * MAX_EDGES_EACH_WAY]; /* skills */
    uint32_t described_count;
} Neighbourhood;

static bool touches(const Neighbourhood *around, uint32_t atom) {
    return around->centre.type == SKILLRT_SKILL || atom - around->atoms.first < around->atoms.count;
}

static void add_end(ToolCall *call, uint32_t skill, uint32_t atom) {
    snapshot_add_id(call->snapshot, &call->text,
                    atom == NONE ? (skillrt_ref){SKILLRT_SKILL, skill}
                                 : (skillrt_ref){SKILLRT_ATOM, atom});
}

static bool is_new(Neighbourhood *around, uint32_t skill) {
    for (uint32_t i = 0; i < around->described_count; i++)
        if (around->described[i] == skill)
            return false;
    around->described[around->described_count++] = skill;
    return true;
}

static void add_edge(Neighbourhood *around, const skillrt_edge *edge, uint32_t other) {
    ToolCall *call = around->call;
    buffer_add(&call->text, SLICE("- "));
    add_end(call, edge->from, edge->from_atom);
    buffer_format(&call->text, " %s ", edge->verb);
    add_end(call, edge->to, edge->to_atom);
    buffer_format(&call->text, " (%s)", edge->origin);
    if (edge->from != edge->to && is_new(around, other))
        tool_add_description(call, other, DESCRIPTION_SIZE);
    buffer_add_byte(&call->text, '\n');
}

/* An edge within the centre is met both ways, and is told on its way out. */
static bool is_wanted(const Neighbourhood *around, const skillrt_edge *edge, bool is_incoming) {
    const Snapshot *snapshot = around->call->snapshot;
    if (!snapshot_shows(snapshot, edge->from) || !snapshot_shows(snapshot, edge->to))
        return false;
    bool leaves = touches(around, edge->from_atom);
    return is_incoming ? touches(around, edge->to_atom) && !(leaves && edge->from == edge->to)
                       : leaves;
}

static void add_edges(Neighbourhood *around, skillrt_range range, bool is_incoming) {
    Reader *reader = &around->call->snapshot->reader;
    uint32_t count = 0;
    for (uint32_t i = 0; i < range.count; i++) {
        skillrt_edge edge = (is_incoming ? reader_incoming : reader_edge)(reader, range.first + i);
        if (is_wanted(around, &edge, is_incoming) && count++ < MAX_EDGES_EACH_WAY)
            add_edge(around, &edge, is_incoming ? edge.from : edge.to);
    }
    if (count > MAX_EDGES_EACH_WAY)
        buffer_format(&around->call->text, "and %u more that lead %s\n", count - MAX_EDGES_EACH_WAY,
                      is_incoming ? "here" : "away");
}

bool run_neighbours(ToolCall *call) {
    Reader *reader = &call->snapshot->reader;
    Neighbourhood around = {.call = call};
    if (!tool_find(call, &around.centre))
        return false;
    around.atoms = around.centre.type == SKILLRT_FILE
                       ? reader_file(reader, around.centre.index).atoms
                       : (skillrt_range){around.centre.index, 1};
    skillrt_skill skill =
        reader_skill(reader, reader_owner(&call->snapshot->reader, around.centre));
    add_edges(&around, skill.edges, false);
    add_edges(&around, skill.incoming, true);
    if (!call->text.size)
        buffer_add_string(&call->text, around.centre.type == SKILLRT_SKILL
                                           ? "It has no neighbours."
                                           : "It has no neighbours of its own; its skill may.");
    return true;
}
