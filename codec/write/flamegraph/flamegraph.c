// The document: a heading, the boxes that can be seen at first, and then the whole tree as data for
// the script, which draws anew. Unless it is given a width it has no viewBox and its widths are
// percentages, so it fills any page while its text keeps its size. It has no ids, and its style and
// script reach only into elements of its class, so a page can hold several.
#include "write/flamegraph/flamegraph.h"

#include "write/flamegraph/boxes.h"
#include "write/flamegraph/data.h"
#include "write/flamegraph/heading.h"

enum {
    USUAL_WIDTH = 1200,
    MARGIN = 12,
    CAPTION_HEIGHT = 24,
    CONTROLS_HEIGHT = 56, // which the script puts in the caption's place
    FEWEST_ROWS = 3,      // leaves room for a tooltip
};

static const char style[] = {
#include "write/flamegraph/style.css.inc"
};

// These share one scope. They go into a CDATA section, which two brackets and a ">" would end.
static const char script[] = {
#include "write/flamegraph/calls.js.inc"
#include "write/flamegraph/overlays.js.inc"
#include "write/flamegraph/painter.js.inc"
#include "write/flamegraph/search.js.inc"
#include "write/flamegraph/view.js.inc"
#include "write/flamegraph/words.js.inc"
// This one runs, and so comes last.
#include "write/flamegraph/graph.js.inc"
};

static bool is_empty(const pp_flame *flame) {
    const pp_flame_values *root = flame->calls.at[0].sides;
    return root[PP_PROFILE_SIDE].weight == 0 && root[PP_BASE_SIDE].weight == 0;
}

static const char *caption_of(const pp_flame *flame) {
    if (!is_empty(flame))
        return flame->is_reversed ? "Width is share; callees are above callers."
                                  : "Width is share; callers are above callees.";
    return flame->sides[PP_PROFILE_SIDE].total > 0 ? "Nothing to draw: the values cancel out."
                                                   : "Nothing to draw: no sample has a value.";
}

// A `width` of 0 is fluid. Colours are set inside the root, where a page's rules for <svg> end.
static void open_document(pp_buffer *out, int width, int height, bool is_static) {
    pp_put(out, PP_STR("<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"pprof-flamegraph\" "));
    if (width > 0)
        pp_put_format(out, "width=\"%d\" height=\"%d\"", width, height);
    else
        pp_put_format(out, "width=\"100%%\" height=\"%d\"", height);
    if (is_static)
        pp_put_format(out, " viewBox=\"0 0 %d %d\"", width, height);
    pp_put(out, PP_STR(" aria-label=\"Flame graph\">\n"));
    if (!is_static)
        pp_put_format(out, "<style><![CDATA[\n%.*s]]></style>\n", (int)sizeof style, style);
    pp_put_format(out,
                  "<g%s font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" "
                  "fill=\"#18181b\" stroke=\"none\">\n",
                  is_static ? "" : " class=\"pprof-themed\"");
    if (width > 0)
        pp_put_format(out,
                      "<rect width=\"%d\" height=\"%d\" fill=\"#fff\"/>\n"
                      "<g transform=\"translate(%d 0)\">\n",
                      width, height, MARGIN);
    else
        pp_put(out, PP_STR("<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n"
                           "<svg class=\"pprof-page\" x=\"1%\" width=\"98%\">\n"));
}

static void put_plot(pp_buffer *out, pp_pool *scratch, const pp_flame *flame, int width, int top) {
    int pixels = (width > 0 ? width : USUAL_WIDTH) - 2 * MARGIN;
    pp_put_format(out, "<g class=\"pprof-plot\" transform=\"translate(0 %d)\"", top);
    if (width > 0)
        pp_put_format(out, " data-width=\"%d\"", pixels);
    pp_put(out, PP_STR(">\n"));
    pp_put_boxes(out, scratch, flame, pixels, width == 0);
    pp_put(out, PP_STR("</g>\n"));
}

static void put_script(pp_buffer *out, const pp_flame *flame) {
    pp_put(out, PP_STR("<metadata class=\"pprof-data\">"));
    pp_put_flame_data(out, flame);
    pp_put(out, PP_STR("</metadata>\n<script><![CDATA[\n(() => {\n\"use strict\";\n"));
    pp_put(out, (pp_str){script, sizeof script});
    pp_put(out, PP_STR("})();\n]]></script>\n"));
}

static void put_document(pp_buffer *out, pp_pool *scratch, const pp_flame *flame,
                         const pp_flame_options *options) {
    bool has_script = !options->is_static && !is_empty(flame);
    int width = options->is_static && options->width == 0 ? USUAL_WIDTH : options->width;
    pp_buffer heading = pp_buffer_in(scratch);
    int heading_height = pp_put_flame_heading(&heading, flame, options->title, has_script);
    int top = heading_height + (has_script ? CONTROLS_HEIGHT : CAPTION_HEIGHT);
    int rows = is_empty(flame) ? 0 : (int)pp_max(flame->rows, has_script ? FEWEST_ROWS : 0);
    open_document(out, width, top + rows * PP_ROW_HEIGHT + MARGIN, options->is_static);
    pp_put(out, pp_contents(&heading));
    pp_put_format(out, "<text class=\"pprof-caption\" y=\"%d\" fill=\"#52525b\">%s</text>\n",
                  heading_height + 16, caption_of(flame));
    if (!is_empty(flame))
        put_plot(out, scratch, flame, width, top);
    pp_put_format(out, "</%s>\n</g>\n", width > 0 ? "g" : "svg");
    if (has_script)
        put_script(out, flame);
    pp_put(out, PP_STR("</svg>\n"));
}

void pp_write_flame_graph(pp_buffer *out, const pp_flame_input *profile, const pp_flame_input *base,
                          const pp_flame_options *options) {
    pp_pool scratch = pp_pool_for(out->pool->ctx, "the flame graph");
    pp_flame flame;
    if (pp_flame_init(&scratch, profile, base, &flame)) {
        flame.is_reversed = options->is_reversed;
        flame.measure = options->measure;
        put_document(out, &scratch, &flame, options);
    }
    pp_pool_free(&scratch);
}
