/* Reads Python, JavaScript, R and the like: imports, the environment, URLs and commands. */
#include "compiler/tools/inventory/scanner.h"

#define MAX_CALL_SIZE 2000

#define PYTHON_MODULES                                                                             \
    "abc argparse array ast asyncio atexit base64 binascii bisect builtins bz2 cProfile calendar " \
    "cgi cmath cmd code codecs collections colorsys compileall concurrent configparser "           \
    "contextlib contextvars copy csv ctypes curses dataclasses datetime dbm decimal difflib dis "  \
    "distutils doctest email encodings enum errno faulthandler fcntl filecmp fileinput fnmatch "   \
    "fractions ftplib functools gc getopt getpass gettext glob graphlib grp gzip hashlib heapq "   \
    "hmac html http imaplib importlib inspect io ipaddress itertools json keyword linecache "      \
    "locale logging lzma mailbox marshal math mimetypes mmap msvcrt multiprocessing netrc ntpath " \
    "numbers operator optparse os pathlib pdb pickle pkgutil platform plistlib poplib posixpath "  \
    "pprint profile pstats pty pwd py_compile pydoc queue quopri random re readline reprlib "      \
    "resource runpy sched secrets select selectors shelve shlex shutil signal site smtplib "       \
    "socket socketserver sqlite3 ssl stat statistics string struct subprocess sys sysconfig "      \
    "syslog tarfile telnetlib tempfile termios textwrap threading time timeit tkinter token "      \
    "tokenize tomllib trace traceback tracemalloc tty turtle types typing unicodedata unittest "   \
    "urllib uuid venv warnings wave weakref webbrowser winreg wsgiref xml xmlrpc zipfile zlib "    \
    "zoneinfo"
#define NODE_MODULES                                                                               \
    "assert async_hooks buffer child_process cluster console crypto dgram dns events fs http "     \
    "http2 https module net os path perf_hooks process querystring readline stream "               \
    "string_decoder timers tls tty url util v8 vm worker_threads zlib"
#define R_MODULES "base stats utils methods graphics grDevices grid parallel splines tools"
/* What examples call the reader's own code. */
#define PROJECT_MODULES                                                                            \
    "app apps src lib libs utils config models model main core common services api tests scripts " \
    "myapp myproject mypackage mymodule"

typedef enum {
    CALL_VARIABLE,
    CALL_COMMAND,
    CALL_HOST,
    CALL_INSTALL,
    CALL_IMPORT,
} CallType;

/* By the last name before the bracket. */
static const char *const calls[] = {
    [CALL_VARIABLE] = "os.environ environ.get environ.setdefault environ.pop environ getenv "
                      "process.env env.get ENV ENV.fetch env::var LookupEnv GetEnvironmentVariable",
    [CALL_COMMAND] = "subprocess.run subprocess.call check_call check_output Popen os.system "
                     "shutil.which create_subprocess_exec create_subprocess_shell execSync "
                     "execAsync execFile execFileSync spawnSync child_process.exec "
                     "child_process.spawn execa exec.Command Command::new system2 shell_exec",
    [CALL_HOST] = "HTTPConnection HTTPSConnection create_connection SMTP SMTP_SSL FTP IMAP4_SSL",
    [CALL_INSTALL] = "install.packages BiocManager::install install_github pip_install apt_install "
                     "uv_pip_install",
    [CALL_IMPORT] = "library require requireNamespace import",
};

typedef struct {
    Scanner *scanner;
    Language language;
    Slice code;
    bool runs_commands; /* so a variable named cmd is likely to hold one */
} Source;

static void note_import(const Source *source, Slice path) {
    bool is_python = source->language == LANGUAGE_PYTHON;
    Slice name = leading(path, is_python ? "_" : "._-");
    const char *built_in = is_python                        ? PYTHON_MODULES
                           : source->language == LANGUAGE_R ? R_MODULES
                                                            : NODE_MODULES;
    if (begins(path, "@") && slice_find_byte(path, '/') > 1) {
        size_t scope = slice_find_byte(path, '/') + 1;
        name = slice_range(path, 0, scope + leading(slice_from(path, scope), "._-").size);
    }
    if (!slice_is_any(name, built_in) && !slice_is_any(name, PROJECT_MODULES) &&
        !begins(slice_from(path, name.size), ":") && !begins(name, "my_") &&
        !begins(name, "your_") && map_get(source->scanner->modules, name) == NONE)
        note_package(source->scanner, name);
}

/* Takes the string that the text begins with. NULL data if there is none. */
static Slice take_string(Slice *text) {
    Slice rest = slice_trim_start(*text);
    rest = slice_from(rest, rest.size > 1 && is_one_of(rest.data[0], "fr"));
    if (!rest.size || !is_one_of(rest.data[0], "\"'`"))
        return (Slice){0};
    char quote = rest.data[0];
    *text = slice_from(rest, 1);
    return slice_take(text, quote);
}

/* The items of a list, as far as they are strings or simple names. */
static Words take_strings(Arena *arena, Slice text) {
    Words words = {0};
    do {
        Slice word = take_string(&text);
        if (!word.data && skip(&text, "sys.executable"))
            word = SLICE("python");
        if (!word.data)
            break;
        PUSH(arena, words, word);
        text = slice_trim_start(text);
    } while (skip(&text, ","));
    return words;
}

static void read_command(Scanner *scanner, Slice text) {
    bool is_list = skip(&text, "[");
    Words words = take_strings(scanner->arena, text);
    if (is_list)
        note_command(scanner, words);
    else if (words.count)
        scan(scanner, LANGUAGE_SHELL, words.items[0]);
}

static void read_call(const Source *source, CallType type, Slice arguments) {
    Scanner *scanner = source->scanner;
    if (type == CALL_COMMAND) {
        read_command(scanner, arguments);
    } else if (type == CALL_VARIABLE) {
        note_variable(scanner, take_string(&arguments));
    } else if (type == CALL_HOST) {
        skip(&arguments, "(");
        note_host(scanner, take_string(&arguments));
    } else if (type == CALL_INSTALL) {
        skip(&arguments, "c(");
        Words packages = take_strings(scanner->arena, arguments);
        FOR_EACH (const Slice, package, packages)
            note_package(scanner, *package);
    } else if (source->language == LANGUAGE_R || source->language == LANGUAGE_JAVASCRIPT) {
        Slice name = take_string(&arguments), bare = leading(arguments, ".");
        bool is_bare = !name.data && source->language == LANGUAGE_R &&
                       begins(slice_from(arguments, bare.size), ")");
        note_import(source, is_bare ? bare : name);
    }
}

/* Whether a dotted name, or its last one or two parts, is among the names. */
static bool is_called(Slice name, const char *names) {
    for (unsigned parts = 0; name.size && parts < 8; parts++) {
        if (slice_is_any(name, names))
            return true;
        size_t head = leading(name, "_").size;
        name = slice_from(name, head + (begins(slice_from(name, head), "::") ? 2 : 1));
    }
    return false;
}

/* `after` goes on past the line, since a call may. */
static void read_name(const Source *source, Slice name, Slice after) {
    Slice member = name;
    if (skip(&member, "process.env.") || skip(&member, "import.meta.env."))
        note_variable(source->scanner, leading(member, "_"));
    if (source->language == LANGUAGE_R && slice_contains(name, SLICE("::")))
        note_import(source, slice_range(name, 0, slice_find_byte(name, ':')));
    if (source->runs_commands && slice_is_any(name, "cmd command") && skip(&after, " = ")) {
        read_command(source->scanner, after);
    } else if (skip(&after, "(") || skip(&after, "[")) {
        if (slice_is_any(name, "system spawn"))
            read_call(source, CALL_COMMAND, after);
        for (CallType type = 0; after.size && type < COUNT_OF(calls); type++)
            if ((is_one_of(after.data[0], "\"'`[(fcs") || source->language == LANGUAGE_R) &&
                is_called(name, calls[type]))
                read_call(source, type, after);
    }
}

static void read_python_import(const Source *source, Slice line) {
    if (skip(&line, "from ")) {
        if (begins(slice_from(line, leading(line, "._").size), " import "))
            note_import(source, line);
    } else if (skip(&line, "import ")) {
        for (line = slice_take(&line, ';'); line.size;)
            note_import(source, slice_trim(slice_take(&line, ',')));
    }
}

static void read_javascript_import(const Source *source, Slice line) {
    if (!skip(&line, "import ") && !begins(line, "export ") &&
        !slice_contains(line, SLICE("} from ")))
        return;
    size_t from = slice_find(line, SLICE("from "));
    line = slice_from(line, from < line.size ? from + 5 : 0);
    note_import(source, take_string(&line));
}

static Slice without_comment(const Source *source, Slice line) {
    bool uses_hash = source->language != LANGUAGE_JAVASCRIPT;
    bool uses_slashes = source->language != LANGUAGE_PYTHON && source->language != LANGUAGE_R;
    if (uses_slashes && (begins(line, "*") || begins(line, "/*")))
        return SLICE("");
    char quote = 0;
    for (size_t i = 0; i < line.size; i++) {
        char c = line.data[i];
        if (!quote && (!i || line.data[i - 1] == ' ') &&
            ((uses_hash && c == '#') || (uses_slashes && begins(slice_from(line, i), "//"))))
            return slice_range(line, 0, i);
        if (quote ? c == quote : is_one_of(c, "\"'`"))
            quote = (char)(quote ? 0 : c);
    }
    return line;
}

static void read_line(const Source *source, Slice line) {
    if (source->language == LANGUAGE_PYTHON && (skip(&line, "!") || skip(&line, "%")))
        scan(source->scanner, LANGUAGE_UNLABELLED, line); /* as in a notebook */
    else if (source->language == LANGUAGE_PYTHON)
        read_python_import(source, line);
    else if (source->language == LANGUAGE_JAVASCRIPT)
        read_javascript_import(source, line);
    Slice message = line;
    if (!(skip(&message, "print(") || skip(&message, "console.log(")) ||
        !take_string(&message).data)
        message = line;
    note_urls(source->scanner, message);
    for (size_t at = 0; at < line.size; at++) {
        Slice name = leading(slice_from(line, at), "_.:");
        at += name.size;
        size_t end = (size_t)(line.data - source->code.data) + at;
        if (name.size)
            read_name(source, name, slice_range(source->code, end, end + MAX_CALL_SIZE));
    }
}

/* A string that opens its line is documentation. One that a line leaves open is other text. */
static Slice skip_long_string(Slice line, Slice *rest) {
    size_t at = MIN(slice_find(line, SLICE("\"\"\"")), slice_find(line, SLICE("'''")));
    Slice quotes = slice_range(line, at, at + 3);
    if (quotes.size && !slice_contains(slice_from(line, at + 3), quotes))
        *rest = slice_from(*rest, slice_find(*rest, quotes) + 3);
    return slice_range(line, 0, at);
}

void scan_code(Scanner *scanner, Language language, Slice code) {
    Source source = {scanner, language, code, slice_contains(code, SLICE("subprocess"))};
    size_t metadata = slice_find(code, SLICE("# /// script"));
    Slice block = slice_from(code, metadata + 3);
    scan_settings(scanner, slice_range(block, 0, slice_find(block, SLICE("# ///"))));
    while (code.size) {
        Slice line = without_comment(&source, slice_trim(slice_take(&code, '\n')));
        read_line(&source, language == LANGUAGE_PYTHON ? skip_long_string(line, &code) : line);
    }
}
