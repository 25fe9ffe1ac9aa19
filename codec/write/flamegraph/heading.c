#include "write/flamegraph/heading.h"

#include "model/units.h"
#include "write/flamegraph/colour.h"
#include "write/flamegraph/markup.h"

enum { TOP = 3, LINE_HEIGHT = 20, LONG_TYPE = 64, LONG_TITLE = 1000 };

#define HEADLINE " font-size=\"15\" font-weight=\"bold\""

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

static void put_legend(pp_buffer *out, const pp_flame *flame, int y) {
    enum { LEFT = 56, STEPS = 4, SWATCH = 12, RIGHT = LEFT + (2 * STEPS + 1) * SWATCH };
    for (int step = -STEPS; step <= STEPS; step++)
        pp_put_format(out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"#%06x\"/>",
                      LEFT + (step + STEPS) * SWATCH, y - 10, SWATCH, SWATCH,
                      pp_change_colour((double)step / (double)STEPS));
    pp_put_format(out, "<text y=\"%d\">", y);
    if (pp_has_base(flame))
        pp_put_change(out, -pp_strongest_change(flame));
    close_line(out, pp_has_base(flame) ? "" : "negative");
    pp_put_format(out, "<text x=\"%d\" y=\"%d\">", RIGHT + 8, y);
    if (pp_has_base(flame))
        pp_put_change(out, pp_strongest_change(flame));
    close_line(out, pp_has_base(flame) ? " points of share" : "positive");
}

int pp_put_flame_heading(pp_buffer *out, const pp_flame *flame, pp_str title) {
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
    if (pp_has_base(flame) || flame->is_difference) {
        y += LINE_HEIGHT;
        put_legend(out, flame, y);
    }
    if (flame->cut > 0) {
        open_line(out, &y, " fill=\"#9a3412\"");
        pp_put_format(out, "The narrowest %zu of %zu boxes are merged into those named (cut).",
                      flame->cut, flame->cut + PP_MAX_BOXES);
        close_line(out, "");
    }
    return y + TOP;
}
