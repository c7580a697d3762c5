/* What the name of a package, a variable, a host or an MCP tool looks like. */
#include "compiler/support/path.h"
#include "compiler/tools/inventory/scanner.h"

/* Set by the shell itself, or replaced by the host before any shell sees them. */
#define NOT_ENVIRONMENT                                                                            \
    "RANDOM PWD OLDPWD IFS LINENO SECONDS OPTARG OPTIND REPLY PIPESTATUS FUNCNAME UID EUID PPID "  \
    "OSTYPE BASH_SOURCE BASH_REMATCH BASH_VERSION ARGUMENTS CLAUDE_SKILL_DIR"
#define FILE_EXTENSIONS "txt json yml yaml toml lock whl gz tgz zip deb rpm py sh ts mjs csproj"
#define URL_SCHEMES                                                                                \
    "http https ws wss ftp ftps sftp ssh git grpc postgres postgresql mysql redis "                \
    "mongodb amqp bolt neo4j tcp"
/* Their URLs are the names of formats, which nothing fetches. */
#define NAMESPACE_HOSTS                                                                            \
    "www.w3.org json-schema.org schema.org purl.org schemas.openxmlformats.org "                   \
    "schemas.microsoft.com schemas.xmlsoap.org schemas.android.com"

void note_package(Scanner *scanner, Slice requirement) {
    Slice name = leading(requirement, "._-/");
    if (slice_contains(requirement, SLICE("://"))) {
        name = leading(requirement, "._-/:+");
        if (!begins(slice_from(requirement, name.size), "@") || path_extension(name).size)
            note(scanner, CAPABILITY_PACKAGE, name); /* else it has a user and maybe a password */
        return;
    }
    if (begins(requirement, "@"))
        name = slice_range(requirement, 0, 1 + leading(slice_from(requirement, 1), "._-/").size);
    Slice after = slice_from(requirement, name.size);
    if (name.size && !is_one_of(name.data[0], "._-/") && !slice_ends_with(name, SLICE("/")) &&
        !slice_is(name, "@") && (!ascii_is_digit(name.data[0]) || !path_extension(name).size) &&
        (!after.size || is_one_of(after.data[0], "=<>~![@:; ,")) &&
        !slice_is_any(path_extension(name), FILE_EXTENSIONS))
        note(scanner, CAPABILITY_PACKAGE, name);
}

bool is_variable_name(Slice name) {
    if (name.size < 2 || !ascii_is_upper(name.data[0]))
        return slice_is_any(name, "http_proxy https_proxy no_proxy");
    for (size_t i = 0; i < name.size; i++)
        if (!ascii_is_upper(name.data[i]) && !ascii_is_digit(name.data[i]) && name.data[i] != '_')
            return slice_is_any(name, "http_proxy https_proxy no_proxy");
    return !slice_is_any(name, NOT_ENVIRONMENT);
}

void note_variable(Scanner *scanner, Slice name) {
    if (name.size && !ascii_is_digit(name.data[0]) && leading(name, "_").size == name.size)
        note(scanner, CAPABILITY_VARIABLE, name);
}

void note_host(Scanner *scanner, Slice address) {
    Slice user = leading(address, "._-:%${}<>~+*!");
    if (begins(slice_from(address, user.size), "@"))
        address = slice_from(address, user.size + 1);
    /* Of {tenant}.example.com, the part that is written. */
    if (address.size && is_one_of(address.data[0], "${<*")) {
        address = slice_from(address, leading(address, "_-${}<>*").size);
        if (!begins(address, "."))
            return;
        address = slice_from(address, 1);
    }
    Slice host = leading(address, "._-");
    if (host.size < address.size && is_one_of(address.data[host.size], "{<$") &&
        !path_extension(host).size)
        return;
    while (slice_ends_with(host, SLICE(".")))
        host.size--;
    bool has_port = begins(slice_from(address, host.size), ":");
    if (host.size && ascii_is_alnum(host.data[0]) && !slice_is_any(host, NAMESPACE_HOSTS) &&
        (path_extension(host).size || slice_is(host, "localhost") ||
         (has_port && !slice_is_any(host, "host hostname server"))))
        note(scanner, CAPABILITY_HOST, host);
}

void note_urls(Scanner *scanner, Slice text) {
    for (size_t at; (at = slice_find(text, SLICE("://"))) < text.size;) {
        size_t start = at;
        while (start && ascii_is_letter(text.data[start - 1]))
            start--;
        Slice scheme = slice_range(text, start, at);
        text = slice_from(text, at + 3);
        if (slice_is_any(scheme, URL_SCHEMES))
            note_host(scanner, text);
    }
}

void note_mcp_tools(Scanner *scanner, Slice text) {
    for (size_t at; (at = slice_find(text, SLICE("mcp__"))) < text.size;) {
        Slice name = leading(slice_from(text, at), "_-");
        if (!slice_ends_with(name, SLICE("_")))
            note(scanner, CAPABILITY_TOOL, name);
        text = slice_from(text, at + name.size);
    }
}
