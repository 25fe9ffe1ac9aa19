#include "write/flamegraph/heading.h"

#include <math.h>

#include "model/units.h"
#include "write/flamegraph/colour.h"
#include "write/flamegraph/markup.h"

enum { TOP = 3, LINE_HEIGHT = 20, SCALE_LEFT = 56, LONG_TYPE = 64, LONG_TITLE = 1000 };

#define HEADLINE " font-size=\"15\" font-weight=\"bold\""
#define WARNING " class=\"pprof-warning\" fill=\"#9a3412\""

// `*y` is the baseline of the last line.
static void open_line(pp_buffer *out, int *y, const char *attributes) {
    *y += LINE_HEIGHT;
    pp_put_format(out, "<text y=\"%d\"%s>", *y, attributes);
}

static void close_line(pp_buffer *out, const char *end) {
    pp_put_format(out, "%s</text>\n", end);
}

// "cpu: 1.25s, base 910ms"
static void put_totals(pp_buffer *out, const pp_flame *flame) {
    pp_str type = flame->sides[PP_PROFILE_SIDE].type;
    pp_put_xml_text(out, type.len > 0 ? type : PP_STR("total"), LONG_TYPE);
    for (size_t side = 0; side < flame->side_count; side++) {
        double sum = flame->calls.at[0].sides[side].cum;
        if (side == PP_BASE_SIDE)
            pp_put(out, PP_STR(", base "));
        else if (flame->is_difference)
            pp_put_format(out, ": a difference of %s", sum > 0 ? "+" : "");
        else
            pp_put(out, PP_STR(": "));
        pp_put_human(out, sum, flame->sides[side].unit);
    }
}

// A line with the colours from blue to red, which start at `left`, and words at both ends.
static void put_scale(pp_buffer *out, int y, int left, pp_str low, pp_str high) {
    enum { STEPS = 4, SWATCH = 12, WIDTH = (2 * STEPS + 1) * SWATCH };
    for (int step = -STEPS; step <= STEPS; step++)
        pp_put_format(out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"#%06x\"/>",
                      left + (step + STEPS) * SWATCH, y - 10, SWATCH, SWATCH,
                      pp_change_colour((double)step / (double)STEPS));
    pp_put_format(out, "<text y=\"%d\">", y);
    pp_put(out, low);
    close_line(out, "");
    pp_put_format(out, "<text x=\"%d\" y=\"%d\">", left + WIDTH + 8, y);
    pp_put(out, high);
    close_line(out, "");
}

// The text lives as long as `pool`.
static pp_str scale_end(pp_pool *pool, const pp_flame *flame, pp_measure measure, double change) {
    pp_buffer text = pp_buffer_in(pool);
    pp_put_char(&text, change > 0 ? '+' : '-');
    if (measure == PP_SHARE_CHANGE)
        pp_put_share(&text, fabs(change));
    else
        pp_put_human(&text, fabs(change), pp_finer_unit(flame));
    if (change > 0)
        pp_put(&text, measure == PP_SHARE_CHANGE ? PP_STR(" points of share")
                                                 : PP_STR(" absolute change"));
    return pp_contents(&text);
}

// The measure that colours show comes first. The script uncovers the other, and lets one choose.
static void put_legends(pp_buffer *out, int *y, const pp_flame *flame, bool has_script) {
    enum { LETTER_WIDTH = 8 };
    pp_str lows[PP_MEASURES];
    pp_str highs[PP_MEASURES];
    size_t left = SCALE_LEFT;
    int count = has_script ? PP_MEASURES : 1;
    for (int i = 0; i < count; i++) {
        pp_measure measure = (pp_measure)(((int)flame->measure + i) % PP_MEASURES);
        double strongest = pp_strongest_change(flame, measure);
        lows[i] = scale_end(out->pool, flame, measure, -strongest);
        highs[i] = scale_end(out->pool, flame, measure, strongest);
        left = pp_max(left, LETTER_WIDTH * lows[i].len);
    }
    for (int i = 0; i < count; i++) {
        *y += LINE_HEIGHT;
        pp_put_format(out, "<g class=\"pprof-legend\"%s>", i > 0 ? " display=\"none\"" : "");
        put_scale(out, *y, (int)left, lows[i], highs[i]);
        pp_put(out, PP_STR("</g>\n"));
    }
    *y += TOP;
}

// Where the totals are far apart, the two measures disagree about many boxes.
static void warn_of_totals(pp_buffer *out, int *y, const pp_flame *flame) {
    double now = pp_measured(flame, &flame->calls.at[0], PP_PROFILE_SIDE, PP_ABSOLUTE_CHANGE);
    double before = pp_measured(flame, &flame->calls.at[0], PP_BASE_SIDE, PP_ABSOLUTE_CHANGE);
    if (fmin(now, before) <= 0 || fmax(now, before) <= 1.1 * fmin(now, before))
        return;
    open_line(out, y, WARNING);
    close_line(out, now > before ? "The total grew, so a smaller share may be a larger value."
                                 : "The total shrank, so a larger share may be a smaller value.");
}

int pp_put_flame_heading(pp_buffer *out, const pp_flame *flame, pp_str title, bool has_script) {
    const pp_flame_side *profile = &flame->sides[PP_PROFILE_SIDE];
    int y = TOP;
    if (title.len > 0) {
        open_line(out, &y, HEADLINE);
        pp_put_xml_text(out, title, LONG_TITLE);
        close_line(out, "");
    }
    open_line(out, &y, title.len > 0 ? "" : HEADLINE);
    put_totals(out, flame);
    close_line(out, "");
    if (flame->is_difference) {
        open_line(out, &y, "");
        pp_put(out, PP_STR("Gains and losses offset each other, so \"all\" is not 100%."));
        close_line(out, "");
        open_line(out, &y, "");
        pp_put(out, PP_STR("Shares are of "));
        pp_put_human(out, profile->total, profile->unit);
        close_line(out, flame->is_relative_to_base ? ", the total of the base."
                                                   : ", the sum of both without their signs.");
    }
    if (pp_has_base(flame)) {
        warn_of_totals(out, &y, flame);
        put_legends(out, &y, flame, has_script);
    } else if (flame->is_difference) {
        y += LINE_HEIGHT;
        put_scale(out, y, SCALE_LEFT, PP_STR("negative"), PP_STR("positive"));
    }
    if (flame->cut > 0) {
        open_line(out, &y, WARNING);
        pp_put_format(out, "The narrowest %zu of %zu boxes are merged into those named (cut).",
                      flame->cut, flame->cut + PP_MAX_BOXES);
        close_line(out, "");
    }
    return y + TOP;
}
