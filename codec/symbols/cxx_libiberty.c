// libiberty has no limits of its own, so printing is left by longjmp() when it passes ours.
#include "symbols/cxx_libiberty.h"

#ifdef PP_WITH_IBERTY

#include <errno.h>
#include <setjmp.h>
#include <stdlib.h>

#include <libiberty/demangle.h>

#include "symbols/cxx_expansion.h"

enum { MAX_VISITS = 20000 }; // to the nodes of a name; real ones take under 2,000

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
    node waiting[2 * PP_MAX_CXX_NAME + 2] = {root};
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

static bool has_small_tree(pp_context *ctx, const char *name, int options) {
    void *memory = NULL;
    errno = 0;
    node root = cplus_demangle_v3_components(name, options, &memory);
    if (!root)
        return errno == ENOMEM && pp_out_of_memory(ctx);
    bool is_small = is_small_tree(root, (pp_str){memory, 2 * strlen(name) * sizeof *root});
    free(memory);
    return is_small;
}

// To expand a parameter pack, libiberty searches the tree without printing, where it cannot be
// stopped. The tree gives the closer bound, but may not be had: that parser reads an uninitialized
// flag at an unresolved name (sr), and so fails by chance.
static bool has_quick_packs(pp_context *ctx, const char *name, int options) {
    bool has_packs = strstr(name, "Dp") || strstr(name, "sp") || strstr(name, "sZ");
    return !has_packs || has_small_tree(ctx, name, options) ||
           pp_cxx_expansion(name) <= PP_MAX_EXPANSION;
}

struct printer {
    pp_buffer *out;
    size_t limit;
    jmp_buf escape;
};

static void print(const char *bytes, size_t length, void *opaque) {
    struct printer *printer = opaque;
    pp_put(printer->out, (pp_str){bytes, length});
    if (printer->out->len > printer->limit || !pp_ok(printer->out->pool->ctx))
        longjmp(printer->escape, 1);
}

bool pp_demangle_by_libiberty(pp_buffer *out, const char *name, bool with_parameters,
                              size_t limit) {
    const int options = with_parameters ? DMGL_PARAMS | DMGL_ANSI : 0;
    struct printer printer = {out, .limit = limit};
    out->len = 0;
    if (setjmp(printer.escape))
        return false;
    return has_quick_packs(out->pool->ctx, name, options) &&
           cplus_demangle_v3_callback(name, options, print, &printer);
}

#endif
