// A C++ demangler trusts its input: a short name can make it print, or think, for ever. So a name
// is vetted before it is handed over.
#include "symbols/demangle.h"

#include "symbols/cxx_runtime.h"
#include "symbols/rust_legacy.h"
#include "symbols/rust_v0.h"

enum {
    MAX_CXX_NAME = 1024, // libiberty's own limit, which bounds its stack
    MAX_RUST_NAME = 16 << 10,
    MAX_OUTPUT = 64 << 10,
    MAX_VISITS = 20000, // to the nodes of a C++ name; real ones take under 2,000
    MAX_AMBIGUITIES = 8,
};

// macOS puts one more underscore before every symbol.
static pp_str without_extra_underscore(pp_str name) {
    return pp_skip(name, pp_starts_with(name, PP_STR("__")));
}

static bool has_mangled_prefix(pp_str name) {
    name = without_extra_underscore(name);
    return pp_starts_with(name, PP_STR("_Z")) ||
           (pp_starts_with(name, PP_STR("_R")) && name.len > 2 && name.at[2] &&
            strchr("CINMXY", name.at[2]));
}

// Within a conversion operator, each template parameter that has arguments is parsed twice over.
static bool is_too_ambiguous(const char *name) {
    size_t count = 0;
    for (const char *at = strstr(name, "cv"); at && (at = strchr(at, 'T'));) {
        at += 1 + strspn(at + 1, "0123456789");
        count += at[0] == '_' && at[1] == 'I';
    }
    return count > MAX_AMBIGUITIES;
}

#ifdef PP_WITH_IBERTY

#include <errno.h>
#include <setjmp.h>
#include <stdlib.h>

#include <libiberty/demangle.h>

typedef const struct demangle_component *node;

// Stores a node's children, which may be NULL, and returns how many.
static size_t children_of(node parent, pp_str nodes, node *children) {
    switch (parent->type) {
    case DEMANGLE_COMPONENT_NAME:
    case DEMANGLE_COMPONENT_OPERATOR:
    case DEMANGLE_COMPONENT_BUILTIN_TYPE:
    case DEMANGLE_COMPONENT_EXTENDED_OPERATOR:
    case DEMANGLE_COMPONENT_SUB_STD:
    case DEMANGLE_COMPONENT_TEMPLATE_PARAM:
    case DEMANGLE_COMPONENT_FUNCTION_PARAM:
    case DEMANGLE_COMPONENT_CHARACTER:
    case DEMANGLE_COMPONENT_NUMBER:
    case DEMANGLE_COMPONENT_UNNAMED_TYPE:
    case DEMANGLE_COMPONENT_FIXED_TYPE:
    case DEMANGLE_COMPONENT_CTOR:
    case DEMANGLE_COMPONENT_DTOR:
        return 0;
    case DEMANGLE_COMPONENT_LAMBDA:
    case DEMANGLE_COMPONENT_DEFAULT_ARG:
        children[0] = parent->u.s_unary_num.sub;
        return 1;
    default:
        children[0] = parent->u.s_binary.left;
        children[1] = parent->u.s_binary.right;
        // Leaves of kinds that only some releases have point to a table.
        return !children[0] || (uintptr_t)children[0] - (uintptr_t)nodes.at < nodes.len ? 2 : 0;
    }
}

// Substitutions share nodes, so a tree may be exponentially larger than its name.
static bool is_small_tree(node root, pp_str nodes) {
    node waiting[2 * MAX_CXX_NAME + 2] = {root};
    size_t count = 1;
    for (size_t visits = 0; count > 0 && count < PP_COUNT(waiting) && visits < MAX_VISITS;) {
        node next = waiting[--count];
        if (next) {
            count += children_of(next, nodes, waiting + count);
            visits++;
        }
    }
    return count == 0;
}

// To expand a parameter pack, libiberty searches the tree without printing.
static bool has_quick_packs(pp_context *ctx, const char *name, int options) {
    if (!strstr(name, "Dp") && !strstr(name, "sp") && !strstr(name, "sZ"))
        return true;
    void *memory = NULL;
    errno = 0;
    node root = cplus_demangle_v3_components(name, options, &memory);
    if (!root)
        return errno == ENOMEM && pp_out_of_memory(ctx);
    bool is_small = is_small_tree(root, (pp_str){memory, 2 * strlen(name) * sizeof *root});
    free(memory);
    return is_small;
}

struct printer {
    pp_buffer *out;
    jmp_buf escape;
};

static void print(const char *bytes, size_t length, void *opaque) {
    struct printer *printer = opaque;
    pp_put(printer->out, (pp_str){bytes, length});
    if (printer->out->len > MAX_OUTPUT || !pp_ok(printer->out->pool->ctx))
        longjmp(printer->escape, 1);
}

static bool run_demangler(pp_buffer *out, char *name, bool with_parameters) {
    const int options = with_parameters ? DMGL_PARAMS | DMGL_ANSI : 0;
    struct printer printer = {.out = out};
    out->len = 0;
    if (setjmp(printer.escape))
        return false;
    return has_quick_packs(out->pool->ctx, name, options) &&
           cplus_demangle_v3_callback(name, options, print, &printer);
}

bool pp_wants_libiberty(pp_str name) {
    (void)name;
    return false;
}

#else

static bool run_demangler(pp_buffer *out, char *name, bool with_parameters) {
    return pp_demangle_by_runtime(out, name, with_parameters) && out->len <= MAX_OUTPUT;
}

bool pp_wants_libiberty(pp_str name) {
    return name.len <= MAX_CXX_NAME && pp_starts_with(without_extra_underscore(name), PP_STR("_Z"));
}

#endif

static bool demangle_cxx(pp_buffer *out, pp_str name, pp_name_style style) {
    char copy[MAX_CXX_NAME + 1];
    if (style == PP_STYLE_FULL) // It would describe the suffixes.
        name.len = pp_min(pp_find(name, PP_STR(".")), pp_find(name, PP_STR("@")));
    if (name.len > MAX_CXX_NAME)
        return false;
    memcpy(copy, name.at, name.len);
    copy[name.len] = '\0';
    if (is_too_ambiguous(copy) || !run_demangler(out, copy, style == PP_STYLE_FULL))
        return false;
    pp_restyle_cxx(out, style);
    return true;
}

static bool demangle_rust_v0(pp_buffer *out, pp_str name, pp_name_style style) {
    if (!pp_demangle_rust_v0(out, name, MAX_OUTPUT))
        return false;
    pp_restyle_rust_v0(out, style);
    return true;
}

static bool demangle(pp_buffer *out, pp_str name, pp_name_style style) {
    if (name.len > MAX_RUST_NAME || memchr(name.at, '\0', name.len))
        return false;
    // Rust comes first, because its legacy names are valid C++ too.
    bool is_done = name.at[1] == 'R'
                       ? demangle_rust_v0(out, name, style)
                       : pp_demangle_legacy_rust(out, name) || demangle_cxx(out, name, style);
    return pp_proceed(out->pool->ctx, MAX_VISITS) && is_done && out->len > 0;
}

bool pp_demangle(pp_buffer *out, pp_str name, pp_name_style style) {
    if (style == PP_STYLE_NONE)
        return false;
    bool is_stub = pp_take_suffix(&name, PP_STUB_SUFFIX);
    bool is_done = has_mangled_prefix(name) ? demangle(out, without_extra_underscore(name), style)
                                            : pp_finish_legacy_rust(out, name);
    if (is_done && is_stub)
        pp_put(out, PP_STUB_SUFFIX);
    return is_done && pp_ok(out->pool->ctx);
}
