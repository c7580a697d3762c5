/* Reads what is declared: in frontmatter, manifests, Dockerfiles and other settings. */
#include "compiler/tools/inventory/scanner.h"

#define MAX_KEY_DISTANCE (64U << 10)

/* Tools are parted by spaces or commas, but not inside Bash(git add:*). */
static void note_tools(Scanner *scanner, Slice list, bool spaces_part) {
    for (size_t start = 0, end = 0, depth = 0; start < list.size; start = ++end) {
        for (; end < list.size; end++) {
            char c = list.data[end];
            if (!depth && (c == ',' || (spaces_part && ascii_is_space(c))))
                break;
            depth = c == '(' ? depth + 1 : depth - (depth && c == ')');
        }
        Slice tool = slice_trim(slice_range(list, start, end)), domain = tool;
        note(scanner, CAPABILITY_TOOL, tool);
        if (skip(&domain, "WebFetch(domain:"))
            note_host(scanner, domain);
    }
}

static void note_declared(Scanner *scanner, Slice key, Slice value, bool is_listed) {
    if (slice_is_any(key, "allowed-tools allowed_tools allowedTools tools"))
        note_tools(scanner, value, !is_listed);
    else if (slice_is_any(key, "bins anyBins"))
        note(scanner, CAPABILITY_PROGRAM, value);
    else if (slice_is_any(key, "env primaryEnv env_vars required_environment_variables"))
        note_variable(scanner, value);
    else if (slice_is(key, "command"))
        scan(scanner, LANGUAGE_SHELL, value);
    else if (slice_is_any(key, "url endpoint"))
        note_urls(scanner, value);
    else if (slice_is_any(key, "dependencies devDependencies packages package formula module"))
        while (value.size) {
            Slice package = slice_trim(slice_take(&value, ','));
            if (slice_find_byte(package, ' ') == package.size || is_listed)
                note_package(scanner, package);
        }
}

static void read_value(Scanner *scanner, Slice key, json_t *value, bool is_listed) {
    note_declared(scanner, key, slice_of(json_string_value(value)), is_listed);
    for (size_t i = 0; i < json_array_size(value); i++)
        read_value(scanner, key, json_array_get(value, i), true);
    bool names_are_keys = slice_is_any(key, "dependencies devDependencies env");
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        Slice name = slice_of(json_object_iter_key(at));
        json_t *child = json_object_iter_value(at);
        /* Keys come in the order of the text, which is how their lines are found. */
        Slice near =
            slice_range(scanner->text, scanner->anchor, scanner->anchor + MAX_KEY_DISTANCE);
        size_t found = name.size ? slice_find(near, name) : near.size;
        scanner->anchor += found < near.size ? found : 0;
        if (slice_is_any(name, "author repository bugs funding"))
            continue;
        if (is_listed && slice_is(name, "name"))
            read_value(scanner, key, child, true);
        else if (names_are_keys && !is_listed && json_is_string(child))
            note_declared(scanner, key, name, true);
        else
            read_value(scanner, slice_is(key, "scripts") ? SLICE("command") : name, child, false);
    }
}

void scan_declarations(Scanner *scanner, json_t *object) {
    read_value(scanner, SLICE(""), object, false);
}

static size_t indentation(Slice line) {
    return line.size - slice_trim_start(line).size;
}

/* The lines below a key that are indented further than it. */
static Slice take_block(Slice *rest, size_t key_indentation) {
    Slice block = {rest->data, 0};
    for (Slice ahead = *rest; ahead.size; *rest = ahead) {
        Slice line = slice_take(&ahead, '\n');
        if (slice_trim(line).size && indentation(line) <= key_indentation)
            break;
        block.size = (size_t)(ahead.data - block.data);
    }
    return block;
}

/* The strings of a list that opens here, and may go on over lines. */
static Words quoted_items(Arena *arena, Slice *text) {
    Words items = {0};
    while (text->size && text->data[0] != ']') {
        char c = text->data[0];
        *text = slice_from(*text, 1);
        if (is_one_of(c, "\"'"))
            PUSH(arena, items, slice_take(text, c));
    }
    return items;
}

static void read_list(Scanner *scanner, Slice key, Slice *rest, Slice program) {
    Words items = quoted_items(scanner->arena, rest), command = {0};
    if (slice_is(key, "args"))
        PUSH(scanner->arena, command, program);
    FOR_EACH (const Slice, item, items)
        if (slice_is(key, "dependencies"))
            note_package(scanner, *item);
        else
            PUSH(scanner->arena, command, *item);
    note_command(scanner, command);
}

/* Most settings are data. Only the keys that run something, or name a server to use, count. */
void scan_settings(Scanner *scanner, Slice code) {
    bool has_servers = slice_contains(code, SLICE("mcp")) || slice_contains(code, SLICE("MCP"));
    Slice program = {0};
    for (Slice rest = code; rest.size;) {
        Slice whole = slice_take(&rest, '\n'), line = slice_trim(whole);
        bool is_comment = skip(&line, "#");
        (void)(skip(&line, "- ") || skip(&line, "\""));
        Slice key = leading(line, "_-"), value = slice_from(line, key.size);
        skip(&value, "\"");
        value = slice_trim_start(value);
        if ((!skip(&value, ":") && !skip(&value, "=")) ||
            (is_comment && !slice_is(key, "dependencies")))
            continue;
        value.size -= slice_ends_with(value, SLICE(","));
        if (begins(value, "[") && slice_is_any(key, "dependencies command args")) {
            rest = slice_from(code, (size_t)(value.data - code.data));
            read_list(scanner, key, &rest, program);
        } else if (slice_is_any(key, "run command") && (begins(value, "|") || begins(value, ">"))) {
            scan(scanner, LANGUAGE_SHELL, take_block(&rest, (size_t)(key.data - whole.data)));
        } else if (slice_is_any(key, "run command")) {
            scan(scanner, LANGUAGE_SHELL, program = unquoted(value));
        } else if (slice_is_any(key, "image uses") && !begins(value, "\"")) {
            note_package(scanner, value);
        } else if (has_servers && is_variable_name(key)) {
            note_variable(scanner, key);
        } else if ((has_servers || !slice_contains(whole, SLICE("\":"))) && /* else a reply */
                   slice_is_any(key, "url base_url endpoint")) {
            note_urls(scanner, value);
        }
    }
}

static void read_docker_line(Scanner *scanner, Slice line) {
    if (skip(&line, "FROM "))
        note_package(scanner, line);
    else if (skip(&line, "ENV "))
        note_variable(scanner, leading(line, "_"));
    else if (skip(&line, "ARG "))
        define_local(scanner, leading(line, "_"));
    else if (skip(&line, "ADD "))
        note_urls(scanner, line);
    else if (!skip(&line, "RUN ") && !skip(&line, "CMD ") && !skip(&line, "ENTRYPOINT "))
        return;
    else if (begins(line, "[\""))
        note_command(scanner, quoted_items(scanner->arena, &line));
    else
        scan(scanner, LANGUAGE_SHELL, line);
}

void scan_lines(Scanner *scanner, Language language, Slice code) {
    while (code.size) {
        Slice whole = take_joined_line(&code), line = slice_trim(whole);
        if (begins(line, "#"))
            continue;
        if (language == LANGUAGE_DOCKERFILE) {
            read_docker_line(scanner, line);
        } else if (language == LANGUAGE_MAKEFILE && begins(whole, "\t")) {
            (void)(skip(&line, "@") || skip(&line, "-"));
            scan(scanner, LANGUAGE_SHELL, line);
        } else if (language == LANGUAGE_DOTENV) {
            skip(&line, "export ");
            note_variable(scanner, slice_trim(slice_take(&line, '=')));
            note_urls(scanner, line);
        } else if (language == LANGUAGE_REQUIREMENTS) {
            line = slice_trim(slice_take(&line, '#'));
            note_package(scanner, line);
            note_urls(scanner, line);
        }
    }
}
