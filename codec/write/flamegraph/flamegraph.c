// The document: lines of heading, then the boxes, callers above their callees. It has no viewBox
// and its widths are percentages, so it fills any width while its text keeps its size. It has no
// ids, and its style and script reach only into elements of its class, so a page can hold several.
#include "write/flamegraph/flamegraph.h"

#include "model/types.h"
#include "write/flamegraph/boxes.h"
#include "write/flamegraph/colour.h"
#include "write/flamegraph/markup.h"

enum {
    HEADING_HEIGHT = 60, // the title, and the caption that the script turns into controls
    LINE_HEIGHT = 22,    // of each further line
    MARGIN = 12,
    FEWEST_ROWS = 3, // leaves room for a tooltip
    LONG_TYPE = 64,
};

static const char style[] = {
#include "write/flamegraph/style.css.inc"
};

static const char script[] = {
#include "write/flamegraph/script.js.inc"
};

static bool has_legend(const pp_flame_layout *layout) {
    return layout->rows > 0 && (layout->gone.tree || layout->has_negatives);
}

static void put_total(pp_buffer *out, const pp_flame *flame) {
    pp_put_flame_value(out, flame, (double)flame->tree->nodes[0].cum);
}

// "cpu: 1.25s, base 910ms"
static void put_title(pp_buffer *out, const pp_flame_layout *layout) {
    const pp_flame *flame = &layout->profile;
    pp_str type = pp_type_name(flame->tree->frames->profile, flame->type);
    pp_put_xml_text(out, type.len > 0 ? type : PP_STR("total"), LONG_TYPE);
    pp_put(out, PP_STR(": "));
    put_total(out, flame);
    if (layout->gone.tree) {
        pp_put(out, PP_STR(", base "));
        put_total(out, &layout->gone);
    }
}

static const char *caption_of(const pp_flame_layout *layout) {
    if (layout->rows > 0)
        return "Width is share; callers are above callees.";
    return layout->profile.total > 0 ? "Nothing to draw: the values cancel out."
                                     : "Nothing to draw: no sample has a value.";
}

static void put_legend(pp_buffer *out, const pp_flame_layout *layout, int y) {
    enum { LEFT = 60, STEPS = 4, SWATCH = 12, RIGHT = LEFT + (2 * STEPS + 1) * SWATCH };
    pp_put_format(out, "<g transform=\"translate(0 %d)\">", y);
    for (int step = -STEPS; step <= STEPS; step++)
        pp_put_format(out, "<rect x=\"%d\" width=\"%d\" height=\"%d\" fill=\"#%06x\"/>",
                      LEFT + (step + STEPS) * SWATCH, SWATCH, SWATCH,
                      pp_change_colour((double)step / STEPS));
    pp_put_format(out, "<text x=\"%d\" y=\"10\" text-anchor=\"end\">", LEFT - 6);
    if (layout->gone.tree)
        pp_put_change(out, -pp_strongest_change(layout));
    else
        pp_put(out, PP_STR("negative"));
    pp_put_format(out, "</text><text x=\"%d\" y=\"10\">", RIGHT + 6);
    if (layout->gone.tree) {
        pp_put_change(out, pp_strongest_change(layout));
        pp_put(out, PP_STR(" points of share"));
    } else {
        pp_put(out, PP_STR("positive"));
    }
    pp_put(out, PP_STR("</text></g>\n"));
}

static void put_heading(pp_buffer *out, const pp_flame_layout *layout) {
    pp_put(out, PP_STR("<text y=\"23\" font-size=\"15\" font-weight=\"bold\">"));
    put_title(out, layout);
    pp_put_format(out,
                  "</text>\n<text class=\"pprof-caption\" y=\"46\" fill=\"#52525b\">%s</text>\n",
                  caption_of(layout));
    int y = HEADING_HEIGHT + 2;
    if (has_legend(layout)) {
        put_legend(out, layout, y);
        y += LINE_HEIGHT;
    }
    if (layout->left_out > 0)
        pp_put_format(out,
                      "<text class=\"pprof-left-out\" y=\"%d\" fill=\"#9a3412\">"
                      "Left out: the narrowest %zu of %zu boxes.</text>\n",
                      y + 10, layout->left_out, layout->left_out + PP_MAX_BOXES);
}

static void put_graph(pp_buffer *out, pp_pool *scratch, const pp_flame_layout *layout, int top) {
    pp_put_format(out, "<g transform=\"translate(0 %d)\">\n", top);
    pp_put(out, PP_STR("<g class=\"pprof-boxes\" stroke=\"#fff\" data-total=\""));
    pp_put_fixed(out, layout->profile.total, 1);
    pp_put(out, PP_STR("\">\n"));
    pp_put_boxes(out, scratch, layout);
    pp_put(out, PP_STR("</g>\n<g class=\"pprof-labels\" pointer-events=\"none\">\n"));
    pp_put_labels(out, layout);
    pp_put(out, PP_STR("</g>\n</g>\n"));
}

static void put_document(pp_buffer *out, pp_pool *scratch, const pp_flame_layout *layout) {
    int top = HEADING_HEIGHT + LINE_HEIGHT * (has_legend(layout) + (layout->left_out > 0));
    int rows = layout->rows > 0 ? (int)pp_max(layout->rows, FEWEST_ROWS) : 0;
    pp_put_format(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"pprof-flamegraph\" "
                  "width=\"100%%\" height=\"%d\" font-family=\"Helvetica, Arial, sans-serif\" "
                  "font-size=\"12\" fill=\"#18181b\" aria-label=\"Flame graph\">\n"
                  "<style><![CDATA[\n%.*s]]></style>\n"
                  "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
                  "<svg x=\"1%%\" width=\"98%%\">\n",
                  top + rows * PP_ROW_HEIGHT + MARGIN, (int)sizeof style, style);
    put_heading(out, layout);
    if (layout->rows > 0)
        put_graph(out, scratch, layout, top);
    pp_put(out, PP_STR("</svg>\n"));
    if (layout->rows > 0)
        pp_put_format(out, "<script><![CDATA[\n%.*s]]></script>\n", (int)sizeof script, script);
    pp_put(out, PP_STR("</svg>\n"));
}

void pp_write_flamegraph(pp_buffer *out, const pp_flame_input *profile,
                         const pp_flame_input *base) {
    pp_pool scratch = pp_pool_for(out->pool->ctx, "the flame graph");
    pp_flame_layout layout;
    if (pp_lay_out_flames(&scratch, profile, base, &layout))
        put_document(out, &scratch, &layout);
    pp_pool_free(&scratch);
}
