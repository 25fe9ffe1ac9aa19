#include "write/flamegraph/boxes.h"

#include <inttypes.h>
#include <math.h>

#include "model/package.h"
#include "model/types.h"
#include "model/units.h"
#include "write/flamegraph/colour.h"
#include "write/flamegraph/markup.h"

// A longer name is cut short wherever it repeats, so that a box's size has a bound.
enum { LONG_NAME = 256 };

// Boxes this narrow would be hidden by their outline. script.js has the same rule.
static const double OUTLINED_WIDTH = 0.003;

struct painter {
    pp_buffer *out;
    const pp_flame_layout *layout;
    const pp_flame *flame;
    double strongest_change;
    uint32_t *colours; // by name; PP_NONE until the name has been drawn
};

static const pp_node *node_of(const pp_flame *flame, const pp_box *box) {
    return &flame->tree->nodes[box->node];
}

static pp_str name_of(const pp_flame_layout *layout, const pp_flame *flame, const pp_box *box) {
    return flame == &layout->gone && box->node == 0 ? PP_STR("only in base")
                                                    : pp_node_name(flame->tree, box->node);
}

// In percentage points, for a box of either flame.
static double change_of(const pp_flame_layout *layout, const pp_flame *flame, const pp_box *box) {
    const pp_flame *base = &layout->gone;
    double share = pp_flame_percent(flame, (double)node_of(flame, box)->cum);
    if (box->twin == PP_NONE)
        return flame == base ? -share : share;
    return flame == base ? 0
                         : share - pp_flame_percent(base, (double)base->tree->nodes[box->twin].cum);
}

static double strongest_in(const pp_flame_layout *layout, const pp_flame *flame) {
    double strongest = 0;
    for (size_t i = 0; i < flame->boxes.len; i++)
        strongest = fmax(strongest, fabs(change_of(layout, flame, &flame->boxes.at[i])));
    return strongest;
}

// At least 1, so that two profiles that hardly differ look it.
double pp_strongest_change(const pp_flame_layout *layout) {
    return fmax(1,
                fmax(strongest_in(layout, &layout->profile), strongest_in(layout, &layout->gone)));
}

void pp_put_flame_value(pp_buffer *out, const pp_flame *flame, double value) {
    pp_put_human(out, value, pp_type_unit(flame->tree->frames->profile, flame->type));
}

static void put_amount(pp_buffer *out, const char *before, const pp_flame *flame, double value) {
    pp_put(out, pp_cstr(before));
    pp_put_flame_value(out, flame, value);
    pp_put(out, PP_STR(" ("));
    pp_put_fixed(out, pp_flame_percent(flame, value), 2);
    pp_put(out, PP_STR("%)"));
}

static void put_comparison(const struct painter *painter, const pp_box *box) {
    const pp_flame *base = &painter->layout->gone;
    if (box->twin == PP_NONE)
        pp_put(painter->out, PP_STR("\nnot in the base"));
    else
        put_amount(painter->out, "\nbase ", base, (double)base->tree->nodes[box->twin].cum);
    pp_put(painter->out, PP_STR(", "));
    pp_put_change(painter->out, change_of(painter->layout, painter->flame, box));
    pp_put(painter->out, PP_STR(" points"));
}

// The name is the first line.
static void put_tooltip(const struct painter *painter, const pp_box *box) {
    pp_buffer *out = painter->out;
    const pp_flame *flame = painter->flame;
    const pp_node *node = node_of(flame, box);
    pp_put(out, PP_STR("<title>"));
    pp_put_xml_text(out, name_of(painter->layout, flame, box), LONG_NAME);
    if (flame == &painter->layout->profile) {
        put_amount(out, "\n", flame, (double)node->cum);
        if (node->flat != 0)
            put_amount(out, ", self ", flame, (double)node->flat);
        if (painter->layout->gone.tree)
            put_comparison(painter, box);
    } else if (box->twin == PP_NONE) {
        put_amount(out, "\nonly in the base: ", flame, (double)node->cum);
    } else {
        put_amount(out, "\nstacks that only the base has: ", flame,
                   round(box->width * flame->whole));
    }
    pp_put(out, PP_STR("</title>"));
}

static uint32_t colour_of(const struct painter *painter, const pp_box *box) {
    const pp_flame_layout *layout = painter->layout;
    const pp_node *node = node_of(painter->flame, box);
    if (layout->gone.tree)
        return pp_change_colour(change_of(layout, painter->flame, box) / painter->strongest_change);
    if (layout->has_negatives)
        return pp_change_colour((double)node->cum / (box->width * painter->flame->whole));
    return box->node == 0 ? PP_NEUTRAL_COLOUR : painter->colours[node->name];
}

static void put_place(pp_buffer *out, const pp_flame *flame, const pp_box *box) {
    pp_put_length_attribute(out, "x", box->x);
    pp_put_length_attribute(out, "width", box->width);
    pp_put_format(out, " y=\"%u\" height=\"%d\"", node_of(flame, box)->depth * PP_ROW_HEIGHT,
                  PP_ROW_HEIGHT - 1);
}

// Boxes that share a long name share its number, and the first of them spells it out for searches.
static void put_box(struct painter *painter, const pp_box *box) {
    pp_buffer *out = painter->out;
    const pp_node *node = node_of(painter->flame, box);
    pp_str name = pp_node_name(painter->flame->tree, box->node);
    bool is_first = box->node > 0 && painter->colours[node->name] == PP_NONE;
    if (is_first)
        painter->colours[node->name] = pp_name_colour(name);
    pp_put(out, PP_STR("<rect"));
    put_place(out, painter->flame, box);
    pp_put_format(out, " fill=\"#%06x\"", colour_of(painter, box));
    if (box->width < OUTLINED_WIDTH)
        pp_put(out, PP_STR(" stroke=\"none\""));
    if (painter->flame == &painter->layout->profile)
        pp_put_format(out, " data-value=\"%" PRId64 "\"", node->cum);
    if (name.len > LONG_NAME)
        pp_put_format(out, " data-name=\"%u\"", node->name);
    pp_put_char(out, '>');
    put_tooltip(painter, box);
    if (name.len > LONG_NAME && is_first) {
        pp_put(out, PP_STR("<desc>"));
        pp_put_xml_text(out, name, name.len);
        pp_put(out, PP_STR("</desc>"));
    }
    pp_put(out, PP_STR("</rect>\n"));
}

static void put_flame(struct painter *painter, pp_pool *scratch, const pp_flame *flame) {
    painter->flame = flame;
    painter->colours = pp_alloc_none(scratch, flame->tree->frames->names.len);
    for (size_t i = 0; i < flame->boxes.len && pp_ok(scratch->ctx); i++)
        put_box(painter, &flame->boxes.at[i]);
}

void pp_put_boxes(pp_buffer *out, pp_pool *scratch, const pp_flame_layout *layout) {
    struct painter painter = {.out = out, .layout = layout};
    if (layout->gone.tree)
        painter.strongest_change = pp_strongest_change(layout);
    put_flame(&painter, scratch, &layout->profile);
    if (layout->gone.tree)
        put_flame(&painter, scratch, &layout->gone);
}

// Without the folders of its package, as in "http.(*conn).serve", and without the rest of it too if
// the name would not fit a box of this width on a typical page.
static pp_str short_name(pp_str name, double width) {
    enum { LETTERS_ACROSS = 130 };
    pp_str package = pp_package(pp_slice(name, 0, pp_min(name.len, LONG_NAME)));
    pp_str shorter = pp_skip(name, package.len - pp_base_name(package).len);
    if (package.len == 0 || (double)shorter.len <= width * LETTERS_ACROSS)
        return shorter;
    pp_str bare = pp_skip(name, package.len + strlen(name.at[package.len] == '.' ? "." : "::"));
    return bare.len > strlen("php") ? bare : shorter; // it may be only a file's extension
}

// style.css hides each class where the graph is too narrow for a few letters to fit its boxes.
static const char *label_class(double width) {
    if (width >= 0.08)
        return "";
    if (width >= 0.04)
        return " class=\"pprof-small\"";
    return width >= 0.02 ? " class=\"pprof-tiny\"" : NULL;
}

static void put_flame_labels(pp_buffer *out, const pp_flame_layout *layout, const pp_flame *flame) {
    for (size_t i = 0; i < flame->boxes.len; i++) {
        const pp_box *box = &flame->boxes.at[i];
        const char *class = label_class(box->width);
        if (!class)
            continue;
        pp_put_format(out, "<svg%s", class);
        put_place(out, flame, box);
        pp_put(out, PP_STR("><text x=\"4\" y=\"13\">"));
        pp_put_xml_text(out, short_name(name_of(layout, flame, box), box->width), LONG_NAME);
        pp_put(out, PP_STR("</text></svg>\n"));
    }
}

void pp_put_labels(pp_buffer *out, const pp_flame_layout *layout) {
    put_flame_labels(out, layout, &layout->profile);
    put_flame_labels(out, layout, &layout->gone);
}
