// A C++ demangler trusts its input: a short name can make it print, or think, for ever. So a name
// is vetted before it is handed over.
#include "symbols/demangle.h"

#include "symbols/cxx_libiberty.h"
#include "symbols/cxx_runtime.h"
#include "symbols/rust_legacy.h"
#include "symbols/rust_v0.h"

enum {
    MAX_RUST_NAME = 16 << 10,
    MAX_OUTPUT = 64 << 10,
    MAX_AMBIGUITIES = 8,
    WORK_PER_NAME = 20000, // as pp_proceed() counts it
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

static bool run_demangler(pp_buffer *out, char *name, bool with_parameters) {
    return pp_demangle_by_libiberty(out, name, with_parameters, MAX_OUTPUT);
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
    return name.len <= PP_MAX_CXX_NAME &&
           pp_starts_with(without_extra_underscore(name), PP_STR("_Z"));
}

#endif

static bool demangle_cxx(pp_buffer *out, pp_str name, pp_name_style style) {
    char copy[PP_MAX_CXX_NAME + 1];
    // With the parameters, a demangler would also describe suffixes such as .cold.
    if (style == PP_STYLE_FULL)
        name.len = pp_min(pp_find(name, PP_STR(".")), pp_find(name, PP_STR("@")));
    if (name.len > PP_MAX_CXX_NAME)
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
    return pp_proceed(out->pool->ctx, WORK_PER_NAME) && is_done && out->len > 0;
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
