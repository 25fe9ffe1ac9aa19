// The functions follow the grammar in the rustc book's "v0 Symbol Format", and print as they read.
#include "symbols/rust_v0.h"

#include <inttypes.h>

#include "symbols/punycode.h"

enum { MAX_DEPTH = 512, MAX_STEPS = 1 << 20, MAX_LIFETIMES = 64 };

// After a failure, the rest of the name reads as empty.
struct reader {
    pp_str name; // It lacks the _R, as back references do not count that.
    size_t at, steps, depth, limit;
    pp_buffer *out;
    bool is_quiet; // What is read is then not printed.
    bool has_failed;
    uint64_t lifetimes; // how many the enclosing binders declare
};

static void require(struct reader *in, bool condition) {
    in->has_failed |= !condition;
}

static char peek(const struct reader *in) {
    return (char)(in->at < in->name.len && !in->has_failed ? in->name.at[in->at] : '\0');
}

static char next(struct reader *in) {
    char c = peek(in);
    require(in, c != '\0' && in->steps++ < MAX_STEPS && in->out->len <= in->limit);
    in->at += c != '\0';
    return c;
}

static bool take(struct reader *in, char c) {
    return peek(in) == c && next(in);
}

static void put_str(struct reader *in, pp_str text) {
    if (!in->is_quiet && !in->has_failed)
        pp_put(in->out, text);
}

static void put(struct reader *in, const char *text) {
    put_str(in, pp_cstr(text));
}

static void put_number(struct reader *in, uint64_t number) {
    if (!in->is_quiet)
        pp_put_format(in->out, "%" PRIu64, number);
}

static uint64_t read_base62(struct reader *in) {
    static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    if (take(in, '_'))
        return 0;
    uint64_t number = 0;
    while (!in->has_failed && !take(in, '_')) {
        const char *digit = strchr(digits, next(in));
        require(in, digit != NULL);
        number = number * 62 + (digit ? (uint64_t)(digit - digits) : 0);
    }
    return number + 1;
}

// An optional number is 0 if its tag is absent.
static uint64_t read_tagged(struct reader *in, char tag) {
    return take(in, tag) ? read_base62(in) + 1 : 0;
}

struct identifier {
    pp_str text;
    bool is_punycode;
};

static struct identifier read_identifier(struct reader *in) {
    bool is_punycode = take(in, 'u');
    require(in, pp_is_digit(peek(in)));
    size_t length = 0;
    if (!take(in, '0'))
        while (pp_is_digit(peek(in)) && length < in->name.len)
            length = length * 10 + (size_t)(next(in) - '0');
    take(in, '_');
    require(in, length <= in->name.len - in->at);
    size_t start = in->at;
    in->at += in->has_failed ? 0 : length;
    return (struct identifier){pp_slice(in->name, start, in->at), is_punycode};
}

static void put_identifier(struct reader *in, struct identifier identifier) {
    if (!identifier.is_punycode)
        put_str(in, identifier.text);
    else if (!in->is_quiet)
        require(in, pp_put_punycode(in->out, identifier.text, '_'));
}

// Index 1 is the lifetime that was declared last.
static void put_lifetime(struct reader *in, uint64_t index) {
    require(in, index <= in->lifetimes);
    uint64_t number = in->lifetimes - index;
    bool is_letter = index > 0 && number < 26;
    put(in, (char[]){'\'', (char)(is_letter ? 'a' + number : '_'), '\0'});
    if (index > 0 && !is_letter)
        put_number(in, number);
}

static void read_binder(struct reader *in) {
    uint64_t count = read_tagged(in, 'G');
    require(in, count <= MAX_LIFETIMES);
    for (uint64_t i = 0; i < count && !in->has_failed; i++) {
        in->steps++;
        put(in, i == 0 ? "for<" : ", ");
        in->lifetimes++;
        put_lifetime(in, 1);
    }
    put(in, count > 0 ? "> " : "");
}

// NOLINTBEGIN(misc-no-recursion): descend() bounds it

typedef void rule(struct reader *in);

// Applies a rule here, or where a back reference leads.
static void descend(struct reader *in, rule *read) {
    require(in, ++in->depth <= MAX_DEPTH);
    size_t start = in->at;
    if (take(in, 'B')) {
        uint64_t target = read_base62(in);
        size_t end = in->at;
        require(in, target < start);
        if (!in->is_quiet && !in->has_failed) {
            in->at = (size_t)target;
            descend(in, read);
            in->at = end;
        }
    } else if (!in->has_failed) {
        read(in);
    }
    in->depth--;
}

static void pass_over(struct reader *in, rule *read) {
    bool was_quiet = in->is_quiet;
    in->is_quiet = true;
    descend(in, read);
    in->is_quiet = was_quiet;
}

// Reads items up to an E, and returns how many there were.
static size_t read_list(struct reader *in, rule *read, const char *separator) {
    size_t count = 0;
    for (; !in->has_failed && !take(in, 'E'); count++) {
        put(in, count > 0 ? separator : "");
        descend(in, read);
    }
    return count;
}

static void put_character(struct reader *in, uint64_t code) {
    static const char special[] = "\t\r\n'\\";
    const char *found = code > 0 && code < 0x80 ? strchr(special, (int)code) : NULL;
    if (in->is_quiet)
        return;
    if (found)
        pp_put_format(in->out, "'\\%c'", "trn'\\"[found - special]);
    else if (code >= ' ' && code <= '~')
        pp_put_format(in->out, "'%c'", (char)code);
    else
        pp_put_format(in->out, "'\\u{%" PRIx64 "}'", code);
}

// These are the constants that stable Rust has: integers, bool and char.
static void read_constant(struct reader *in) {
    char type = next(in);
    if (type == 'p') {
        put(in, "_");
        return;
    }
    require(in, strchr("ahstlmxynoijbc", type) != NULL);
    put(in, take(in, 'n') ? "-" : "");
    size_t start = in->at;
    uint64_t value = 0;
    while (pp_digit_value(peek(in)) != PP_NONE)
        value = value << 4 | pp_digit_value(next(in));
    pp_str digits = pp_slice(in->name, start, in->at);
    require(in, take(in, '_'));
    if (digits.len > 16) {
        put(in, "0x");
        put_str(in, digits);
    } else if (type == 'b') {
        put(in, value ? "true" : "false");
    } else {
        (type == 'c' ? put_character : put_number)(in, value);
    }
}

static rule read_type, read_type_path, read_value_path;

static void read_argument(struct reader *in) {
    if (take(in, 'L'))
        put_lifetime(in, read_base62(in));
    else
        descend(in, take(in, 'K') ? read_constant : read_type);
}

// A capital for the namespace marks what has no name in the source, such as a closure.
static void read_nested_path(struct reader *in, rule *read_parent) {
    char space = next(in);
    require(in, pp_lower(space) >= 'a' && pp_lower(space) <= 'z');
    descend(in, read_parent);
    uint64_t number = read_tagged(in, 's');
    struct identifier name = read_identifier(in);
    if (space == pp_lower(space)) {
        put(in, name.text.len > 0 ? "::" : "");
        put_identifier(in, name);
        return;
    }
    const char letter[] = {space, '\0'};
    const char *kind = space == 'S' ? "shim" : letter;
    put(in, "::{");
    put(in, space == 'C' ? "closure" : kind);
    put(in, name.text.len > 0 ? ":" : "");
    put_identifier(in, name);
    put(in, "#");
    put_number(in, number);
    put(in, "}");
}

// `self` is the rule for this kind of path. Only that of a value has :: before its arguments.
static void read_path(struct reader *in, rule *self) {
    char tag = next(in);
    if (tag == 'C') {
        read_tagged(in, 's');
        put_identifier(in, read_identifier(in));
    } else if (tag == 'N') {
        read_nested_path(in, self);
    } else if (tag == 'I') {
        descend(in, self);
        put(in, self == read_value_path ? "::<" : "<");
        read_list(in, read_argument, ", ");
        put(in, ">");
    } else {
        require(in, tag == 'M' || tag == 'X' || tag == 'Y');
        if (tag != 'Y') { // This path only says where the impl block is.
            read_tagged(in, 's');
            pass_over(in, read_type_path);
        }
        put(in, "<");
        descend(in, read_type);
        if (tag != 'M') {
            put(in, " as ");
            descend(in, read_type_path);
        }
        put(in, ">");
    }
}

static void read_type_path(struct reader *in) {
    read_path(in, read_type_path);
}

static void read_value_path(struct reader *in) {
    read_path(in, read_value_path);
}

static void read_signature(struct reader *in) {
    uint64_t outer = in->lifetimes;
    read_binder(in);
    put(in, take(in, 'U') ? "unsafe " : "");
    if (take(in, 'K')) {
        put(in, "extern \"");
        for (pp_str abi = take(in, 'C') ? PP_STR("C") : read_identifier(in).text; abi.len > 0;) {
            put_str(in, pp_split(&abi, '_'));
            put(in, abi.len > 0 ? "-" : "\" ");
        }
    }
    put(in, "fn(");
    read_list(in, read_type, ", ");
    put(in, ")");
    if (!take(in, 'u')) {
        put(in, " -> ");
        descend(in, read_type);
    }
    in->lifetimes = outer;
}

// Associated types join the trait's arguments, if it has any: Fn<(u8,), Output = u8>.
static void read_trait(struct reader *in) {
    descend(in, read_type_path);
    while (take(in, 'p')) {
        bool has_arguments = !in->is_quiet && pp_ends_with(pp_contents(in->out), PP_STR(">"));
        in->out->len -= has_arguments;
        put(in, has_arguments ? ", " : "<");
        put_identifier(in, read_identifier(in));
        put(in, " = ");
        descend(in, read_type);
        put(in, ">");
    }
}

static void read_trait_object(struct reader *in) {
    uint64_t outer = in->lifetimes;
    put(in, "dyn ");
    read_binder(in);
    // read_list() will not do, as a trait may start with a back reference and go on after it.
    for (const char *separator = ""; !in->has_failed && !take(in, 'E'); separator = " + ") {
        put(in, separator);
        read_trait(in);
    }
    in->lifetimes = outer;
    require(in, take(in, 'L'));
    uint64_t lifetime = read_base62(in);
    if (lifetime > 0) {
        put(in, " + ");
        put_lifetime(in, lifetime);
    }
}

static void read_reference(struct reader *in, bool is_mutable) {
    put(in, "&");
    uint64_t lifetime = take(in, 'L') ? read_base62(in) : 0;
    if (lifetime > 0) {
        put_lifetime(in, lifetime);
        put(in, " ");
    }
    put(in, is_mutable ? "mut " : "");
    descend(in, read_type);
}

static void read_type(struct reader *in) {
    // These go by their letters, from a to z.
    static const char *const basic[] = {"i8",   "bool",  "char",  "f64", "str", "f32", NULL,
                                        "u8",   "isize", "usize", NULL,  "i32", "u32", "i128",
                                        "u128", "_",     NULL,    NULL,  "i16", "u16", "()",
                                        "...",  NULL,    "i64",   "u64", "!"};
    char tag = peek(in);
    if (tag >= 'a' && tag <= 'z' && basic[tag - 'a']) {
        next(in);
        put(in, basic[tag - 'a']);
    } else if (take(in, 'R') || take(in, 'Q')) {
        read_reference(in, tag == 'Q');
    } else if (take(in, 'P') || take(in, 'O')) {
        put(in, tag == 'P' ? "*const " : "*mut ");
        descend(in, read_type);
    } else if (take(in, 'A') || take(in, 'S')) {
        put(in, "[");
        descend(in, read_type);
        if (tag == 'A') {
            put(in, "; ");
            descend(in, read_constant);
        }
        put(in, "]");
    } else if (take(in, 'T')) {
        put(in, "(");
        put(in, read_list(in, read_type, ", ") == 1 ? ",)" : ")");
    } else if (take(in, 'F')) {
        read_signature(in);
    } else if (take(in, 'D')) {
        read_trait_object(in);
    } else {
        read_type_path(in);
    }
}

// NOLINTEND(misc-no-recursion)

bool pp_demangle_rust_v0(pp_buffer *out, pp_str name, size_t limit) {
    name = pp_skip(name, strlen("_R"));
    struct reader in = {pp_split(&name, '.'), .limit = limit, .out = out};
    out->len = 0;
    descend(&in, read_value_path);
    if (peek(&in)) // What follows names the crate that instantiated the function.
        pass_over(&in, read_type_path);
    require(&in, in.at == in.name.len && out->len <= limit);
    return pp_proceed(out->pool->ctx, in.steps) && !in.has_failed;
}
