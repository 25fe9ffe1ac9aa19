// How much of a C++ or Rust name is shown, and the edits that cut a name down to that. Each edit
// works in place on the whole of its buffer.
#ifndef PP_SYMBOLS_STYLE_H
#define PP_SYMBOLS_STYLE_H

#include "base/buffer.h"

typedef enum {
    PP_STYLE_SIMPLE,    // geo::Vec::dot
    PP_STYLE_TEMPLATES, // geo::Vec<int, 8>::dot
    PP_STYLE_FULL,      // geo::Vec<int, 8>::dot(geo::Vec<int, 8> const&) const
    PP_STYLE_NONE,      // _ZNK3geo3VecIiLi8EE3dotERKS1_
} pp_name_style;

// The style that users call `name`. Any other name is PP_BAD_ARGUMENT.
pp_name_style pp_name_style_called(pp_context *ctx, pp_str name);

// For what the demanglers print. That of C++ has no parameters of its own unless the style is full.
void pp_restyle_cxx(pp_buffer *name, pp_name_style style);
void pp_restyle_rust_v0(pp_buffer *name, pp_name_style style);

// For a name that DWARF gives unmangled, such as `sort<long int*>`. It is cut as pprof cuts it.
void pp_restyle_plain(pp_buffer *name, pp_name_style style);

#endif
