#include "write/flamegraph/data.h"

#include <inttypes.h>
#include <math.h>

#include "model/units.h"
#include "write/flamegraph/colour.h"
#include "write/flamegraph/label.h"
#include "write/flamegraph/markup.h"

static void put_side(pp_buffer *out, const pp_flame_side *side) {
    pp_factors count;
    pp_put(out, PP_STR("{\"total\":"));
    pp_put_fixed(out, side->total, 1);
    pp_put(out, PP_STR(",\"factor\":"));
    pp_put_fixed(out, side->factor, 1);
    pp_put_format(out, ",\"parts\":%" PRId64 ",\"units\":[",
                  pp_common_unit(side->unit, PP_STR("count"), &count) ? count.second : 1);
    pp_unit_step step;
    for (size_t i = 0; pp_unit_step_at(side->unit, i, &step); i++) {
        pp_put_format(out, "%s{\"symbol\":\"%s\",\"size\":", i > 0 ? "," : "", step.symbol);
        pp_put_fixed(out, step.size, 1);
        pp_put_char(out, '}');
    }
    pp_put(out, PP_STR("]}"));
}

static void put_flag(pp_buffer *out, const char *name, bool is_set) {
    pp_put_format(out, ",\"%s\":%s", name, is_set ? "true" : "false");
}

static void put_facts(pp_buffer *out, const pp_flame *flame) {
    pp_put_format(out, "{\"count\":%zu", flame->calls.len);
    put_flag(out, "isCut", flame->cut > 0);
    put_flag(out, "isDifference", flame->is_difference);
    put_flag(out, "isReversed", flame->is_reversed);
    pp_put_format(out, ",\"measure\":%d,\"strongestChanges\":[", (int)flame->measure);
    pp_put_fixed(out, pp_strongest_change(flame, PP_SHARE_CHANGE), 6);
    pp_put_char(out, ',');
    pp_put_fixed(out, pp_strongest_change(flame, PP_ABSOLUTE_CHANGE), 1);
    pp_put(out, PP_STR("],\"sides\":["));
    for (size_t side = 0; side < flame->side_count; side++) {
        if (side > 0)
            pp_put_char(out, ',');
        put_side(out, &flame->sides[side]);
    }
    pp_put(out, PP_STR("]}\n"));
}

// A whole number that is not negative. A weight may not fit 64 bits.
static void put_number(pp_buffer *out, double number) {
    enum { BASE = 32, ZERO = 63 };
    do {
        double rest = floor(number / (double)BASE);
        pp_put_char(out,
                    (char)(ZERO + (int)(number - rest * (double)BASE) + (rest > 0 ? BASE : 0)));
        number = rest;
    } while (number > 0);
}

static void put_calls(pp_buffer *out, const pp_flame *flame) {
    uint32_t callees_depth = 0;
    for (size_t i = 0; i < flame->calls.len && pp_proceed(out->pool->ctx, 8); i++) {
        const pp_flame_call *call = &flame->calls.at[i];
        put_number(out, call->name);
        put_number(out, 4.0 * (callees_depth - call->depth) +
                            (call->sides[PP_PROFILE_SIDE].self < 0) +
                            2 * (call->sides[PP_BASE_SIDE].self < 0));
        callees_depth = call->depth + 1;
        for (size_t side = 0; side < flame->side_count; side++) {
            put_number(out, fabs(call->sides[side].self));
            if (call->name == PP_CUT_NAME)
                put_number(out, call->sides[side].weight);
        }
    }
}

static void put_piece(pp_buffer *out, pp_str piece) {
    pp_put_char(out, '\t');
    for (size_t at; (at = pp_find(piece, PP_STR("\\"))) < piece.len;
         piece = pp_skip(piece, at + 1)) {
        pp_put_xml_text(out, pp_slice(piece, 0, at), SIZE_MAX);
        pp_put(out, PP_STR("\\x5c"));
    }
    pp_put_xml_text(out, piece, SIZE_MAX);
}

static void put_name(pp_buffer *out, const pp_flame *flame, uint32_t number) {
    pp_str name = flame->names.at[number];
    pp_label_forms forms = pp_label_forms_of(name);
    pp_put_format(out, "\n%06x", pp_name_colour(flame, number));
    for (size_t i = 0; i < PP_LABEL_FORMS; i++) {
        size_t end = i + 1 < PP_LABEL_FORMS ? forms.starts[i + 1] : name.len;
        if (end > forms.starts[i])
            put_piece(out, pp_slice(name, forms.starts[i], end));
    }
}

void pp_put_flame_data(pp_buffer *out, const pp_flame *flame) {
    put_facts(out, flame);
    put_calls(out, flame);
    for (uint32_t name = 0; name < flame->names.len && pp_ok(out->pool->ctx); name++)
        put_name(out, flame, name);
}
