// A box that can be pointed at is a rectangle with a tooltip. The others are only ink, in one path
// for each colour. Converters know little of SVG, so at a fixed width there are only plain numbers,
// and no nested document, clip or style. painter.js and words.js follow the same rules.
#include "write/flamegraph/boxes.h"

#include <math.h>

#include "base/ranking.h"
#include "model/units.h"
#include "write/flamegraph/colour.h"
#include "write/flamegraph/label.h"
#include "write/flamegraph/layout.h"
#include "write/flamegraph/markup.h"

enum {
    LONG_NAME = 256,         // a longer name is cut short, so that a box's size has a bound
    MOST_RECTANGLES = 20000, // in the rows from the top; the rows below are only ink
    POINTABLE_WIDTH = 4,     // in pixels, like the rest
    LABELLED_WIDTH = 24,
    PADDING = 4,
    ELLIPSIS = 12,
};

struct look {
    bool is_known;
    uint32_t colour;
    pp_label_forms forms;
};

struct painter {
    pp_buffer *out;
    const pp_flame *flame;
    int pixels;
    bool is_fluid;
    double strongest_change;
    struct look *looks; // by name
    pp_boxes boxes;
    uint32_t detailed_rows;
};

static const struct look *look_of(const struct painter *painter, const pp_box *box) {
    uint32_t name = pp_box_name(box);
    struct look *look = &painter->looks[name];
    if (!look->is_known)
        *look = (struct look){true, pp_name_colour(painter->flame, name),
                              pp_label_forms_of(painter->flame->names.at[name])};
    return look;
}

static uint32_t colour_of(const struct painter *painter, const pp_box *box) {
    const pp_flame *flame = painter->flame;
    const pp_flame_values *own = &box->call->sides[PP_PROFILE_SIDE];
    if (box->call->name == PP_CUT_NAME || !(pp_has_base(flame) || flame->is_difference))
        return look_of(painter, box)->colour;
    if (!pp_has_base(flame))
        return pp_change_colour(own->cum / own->weight);
    if (box->gone > 0 && own->weight > 0)
        return PP_NEUTRAL_COLOUR;
    return pp_change_colour(pp_flame_change(flame, box->call, flame->measure) /
                            painter->strongest_change);
}

static void put_amount(pp_buffer *out, const char *before, const pp_flame_side *side,
                       double value) {
    pp_put(out, pp_cstr(before));
    pp_put_human(out, value, side->unit);
    pp_put(out, PP_STR(" ("));
    pp_put_share(out, pp_flame_percent(side, value));
    pp_put(out, PP_STR("%)"));
}

static void put_absolute_change(pp_buffer *out, const pp_flame *flame, const pp_flame_call *call) {
    double now = pp_measured(flame, call, PP_PROFILE_SIDE, PP_ABSOLUTE_CHANGE);
    double before = pp_measured(flame, call, PP_BASE_SIDE, PP_ABSOLUTE_CHANGE);
    pp_put(out, now > before ? PP_STR("\nabsolute change +") : PP_STR("\nabsolute change "));
    pp_put_human(out, now - before, pp_finer_unit(flame));
    if (now != before && fmin(now, before) > 0) {
        pp_put(out, PP_STR(", to "));
        pp_put_share(out, now / before);
        pp_put(out, PP_STR(" times the base"));
    }
}

static void put_numbers(pp_buffer *out, const pp_flame *flame, const pp_box *box) {
    const pp_flame_side *base = &flame->sides[PP_BASE_SIDE];
    const pp_flame_values *own = &box->call->sides[PP_PROFILE_SIDE];
    const pp_flame_values *before = &box->call->sides[PP_BASE_SIDE];
    if (box->gone > 0) {
        if (own->weight > 0)
            put_amount(out, "\ncall paths below that only the base has: ", base, box->gone);
        else
            put_amount(out, "\nthis call path is only in the base: ", base, before->cum);
        return;
    }
    put_amount(out, "\n", &flame->sides[PP_PROFILE_SIDE], own->cum);
    if (own->self != 0 && !flame->is_reversed && box->call->name != PP_CUT_NAME)
        put_amount(out, ", self ", &flame->sides[PP_PROFILE_SIDE], own->self);
    if (!pp_has_base(flame))
        return;
    if (before->weight > 0)
        put_amount(out, "\nbase ", base, before->cum);
    else
        pp_put(out, PP_STR("\nthis call path is not in the base"));
    pp_put(out, PP_STR(", "));
    pp_put_change(out, pp_flame_change(flame, box->call, PP_SHARE_CHANGE));
    pp_put(out, PP_STR(" points"));
    put_absolute_change(out, flame, box->call);
}

// A box that is wide enough leaves a pixel between itself and the next.
static int inked_width(const pp_box *box) {
    int width = box->right - box->left;
    return width - (width >= POINTABLE_WIDTH);
}

static void put_length(const struct painter *painter, const char *name, int pixels) {
    pp_put_format(painter->out, " %s=\"", name);
    if (painter->is_fluid)
        pp_put_fixed(painter->out, 100.0 * pixels / painter->pixels, 2);
    else
        pp_put_int(painter->out, pixels);
    pp_put(painter->out, painter->is_fluid ? PP_STR("%\"") : PP_STR("\""));
}

static void put_place(const struct painter *painter, const pp_box *box) {
    put_length(painter, "x", box->left);
    put_length(painter, "width", inked_width(box));
    pp_put_format(painter->out, " y=\"%u\" height=\"%d\"", box->call->depth * PP_ROW_HEIGHT,
                  PP_ROW_HEIGHT - 1);
}

static void put_rectangle(const struct painter *painter, const pp_box *box) {
    pp_buffer *out = painter->out;
    pp_put(out, PP_STR("<rect"));
    put_place(painter, box);
    pp_put_format(out, " fill=\"#%06x\"><title>", colour_of(painter, box));
    pp_put_xml_text(out, painter->flame->names.at[pp_box_name(box)], LONG_NAME);
    put_numbers(out, painter->flame, box);
    pp_put(out, PP_STR("</title></rect>\n"));
}

// The longest form of a box's name that fits, or else the shortest.
static pp_str label_of(const struct painter *painter, const pp_box *box, int room) {
    const pp_label_forms *forms = &look_of(painter, box)->forms;
    for (size_t i = 0;; i++) {
        pp_str label = pp_skip(painter->flame->names.at[pp_box_name(box)], forms->starts[i]);
        if (i == PP_LABEL_FORMS - 1 || pp_fitting_bytes(label, room) == label.len)
            return label;
    }
}

// It is clipped to its box, and fits it on a page that is a quarter narrower than the usual one.
// style.css hides each class where the graph is too narrow for a few letters to fit.
static void put_fluid_label(const struct painter *painter, const pp_box *box) {
    int width = inked_width(box);
    const char *class = width >= 4 * LABELLED_WIDTH   ? ""
                        : width >= 2 * LABELLED_WIDTH ? " class=\"pprof-small\""
                                                      : " class=\"pprof-tiny\"";
    pp_put_format(painter->out, "<svg%s", class);
    put_place(painter, box);
    pp_put_format(painter->out, "><text x=\"%d\" y=\"13\">", PADDING);
    pp_put_xml_text(painter->out, label_of(painter, box, width * 3 / 4), LONG_NAME);
    pp_put(painter->out, PP_STR("</text></svg>\n"));
}

static void put_fixed_label(const struct painter *painter, const pp_box *box) {
    int room = inked_width(box) - PADDING;
    pp_str label = label_of(painter, box, room);
    size_t length = pp_fitting_bytes(label, room);
    if (length < label.len && (length = pp_fitting_bytes(label, room - ELLIPSIS)) < 2)
        return;
    pp_put_format(painter->out, "<text x=\"%d\" y=\"%u\">", box->left + PADDING,
                  box->call->depth * PP_ROW_HEIGHT + 13);
    pp_put_xml_text(painter->out, label, pp_min(length, LONG_NAME));
    pp_put(painter->out, PP_STR("</text>\n"));
}

static bool is_rectangle(const struct painter *painter, const pp_box *box) {
    return box->right - box->left >= POINTABLE_WIDTH && box->call->depth < painter->detailed_rows;
}

static uint32_t count_detailed_rows(const struct painter *painter, pp_pool *scratch) {
    uint32_t *counts = pp_alloc_zeroed(scratch, painter->flame->rows, sizeof *counts);
    if (!counts)
        return 0;
    for (size_t i = 0; i < painter->boxes.len; i++)
        counts[painter->boxes.at[i].call->depth] += is_rectangle(painter, &painter->boxes.at[i]);
    uint32_t rows = 0;
    for (size_t sum = 0; rows < painter->flame->rows && (sum += counts[rows]) <= MOST_RECTANGLES;)
        rows++;
    return rows;
}

// A stretch of one colour in a row.
struct ink {
    uint32_t colour, row;
    int left, right;
};

typedef PP_VEC(struct ink) ink_list;

static ink_list list_ink(const struct painter *painter, pp_pool *scratch) {
    ink_list inks = {0};
    uint32_t *lasts = pp_alloc_none(scratch, painter->flame->rows); // by row
    for (size_t i = 0; i < painter->boxes.len && pp_proceed(scratch->ctx, 8); i++) {
        const pp_box *box = &painter->boxes.at[i];
        if (is_rectangle(painter, box))
            continue;
        struct ink ink = {colour_of(painter, box), box->call->depth, box->left,
                          box->left + inked_width(box)};
        struct ink *last = lasts[ink.row] < inks.len ? &inks.at[lasts[ink.row]] : NULL;
        if (last && last->colour == ink.colour && last->right == ink.left) {
            last->right = ink.right;
        } else {
            lasts[ink.row] = (uint32_t)inks.len;
            pp_push(scratch, &inks, ink);
        }
    }
    return inks;
}

static int compare_inks(const void *items, uint32_t a, uint32_t b) {
    const struct ink *inks = items;
    return PP_ORDER(inks[a].colour, inks[b].colour);
}

static void put_ink(const struct painter *painter, pp_pool *scratch) {
    pp_buffer *out = painter->out;
    ink_list inks = list_ink(painter, scratch);
    const uint32_t *order = pp_sorted(scratch, inks.len, compare_inks, inks.at);
    if (!order || inks.len == 0)
        return;
    uint32_t height = painter->flame->rows * PP_ROW_HEIGHT;
    if (painter->is_fluid)
        pp_put_format(out,
                      "<svg height=\"%u\" viewBox=\"0 0 %d %u\" preserveAspectRatio=\"none\">\n",
                      height, painter->pixels, height);
    for (size_t i = 0; i < inks.len && pp_proceed(scratch->ctx, 16);) {
        uint32_t colour = inks.at[order[i]].colour;
        pp_put_format(out, "<path fill=\"#%06x\" d=\"", colour);
        for (; i < inks.len && inks.at[order[i]].colour == colour; i++) {
            const struct ink *ink = &inks.at[order[i]];
            pp_put_format(out, "M%d %uH%dv%dH%dz", ink->left, ink->row * PP_ROW_HEIGHT, ink->right,
                          PP_ROW_HEIGHT - 1, ink->left);
        }
        pp_put(out, PP_STR("\"/>\n"));
    }
    if (painter->is_fluid)
        pp_put(out, PP_STR("</svg>\n"));
}

void pp_put_boxes(pp_buffer *out, pp_pool *scratch, const pp_flame *flame, int pixels,
                  bool is_fluid) {
    struct painter painter = {out, flame, pixels, is_fluid, .detailed_rows = flame->rows};
    painter.strongest_change = pp_strongest_change(flame, flame->measure);
    painter.looks = pp_alloc_zeroed(scratch, flame->names.len, sizeof *painter.looks);
    painter.boxes = pp_lay_out_flame(scratch, flame, pixels);
    painter.detailed_rows = count_detailed_rows(&painter, scratch);
    if (!pp_ok(scratch->ctx))
        return;
    pp_put(out, PP_STR("<g class=\"pprof-boxes\">\n"));
    for (size_t i = 0; i < painter.boxes.len && pp_ok(scratch->ctx); i++)
        if (is_rectangle(&painter, &painter.boxes.at[i]))
            put_rectangle(&painter, &painter.boxes.at[i]);
    put_ink(&painter, scratch);
    pp_put(out, PP_STR("</g>\n<g class=\"pprof-labels\" pointer-events=\"none\">\n"));
    for (size_t i = 0; i < painter.boxes.len && pp_ok(scratch->ctx); i++) {
        const pp_box *box = &painter.boxes.at[i];
        if (is_rectangle(&painter, box) && inked_width(box) >= LABELLED_WIDTH)
            (is_fluid ? put_fluid_label : put_fixed_label)(&painter, box);
    }
    pp_put(out, PP_STR("</g>\n"));
}
