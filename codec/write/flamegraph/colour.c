#include "write/flamegraph/colour.h"

#include <math.h>

#include "symbols/package.h"

enum { BLUE = 0x6fabf7, RED = 0xf7766a, FLAME_HUES = 7 };

// The hues of a flame come first.
static const uint32_t palette[] = {
    0xf9a58b, 0xfbb672, 0xf7cd6b, 0xf3e07e, 0xf6c7a0, 0xf79e6d, 0xe9bd57, 0xf5a3b3,
    0xc9dc7a, 0x9fd68e, 0x86d6b4, 0x86d3dc, 0x9cc5f2, 0xb7b8f4, 0xd3b2ee, 0xecb0dc,
    0xd9c3a0, 0xb5cfa4, 0xb4dff5, 0xbfe8cd, 0xf8ccd2, 0xaebfd6, 0xdccdf6,
};

// FNV-1a. The hash of base/index.h may change with the machine or the release; colours may not.
static uint32_t stable_hash(pp_str text) {
    uint32_t hash = 2166136261;
    for (size_t i = 0; i < text.len; i++)
        hash = (hash ^ (uint8_t)text.at[i]) * 16777619;
    return hash;
}

uint32_t pp_name_colour(const pp_flame *flame, uint32_t name) {
    if (name < PP_FIRST_FUNCTION)
        return name == PP_CUT_NAME ? PP_CUT_COLOUR : PP_NEUTRAL_COLOUR;
    pp_str package = pp_package(flame->names.at[name]);
    return palette[package.len > 0 ? stable_hash(package) % PP_COUNT(palette)
                                   : stable_hash(flame->names.at[name]) % FLAME_HUES];
}

uint32_t pp_change_colour(double change) {
    // The square root keeps a small change visible beside a large one.
    uint32_t strength = (uint32_t)lround(255 * sqrt(fmin(fabs(change), 1)));
    uint32_t full = change < 0 ? BLUE : RED;
    uint32_t colour = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        uint32_t from = PP_NEUTRAL_COLOUR >> shift & 0xff;
        uint32_t to = full >> shift & 0xff;
        colour |= (from * (255 - strength) + to * strength) / 255 << shift;
    }
    return colour;
}

double pp_strongest_change(const pp_flame *flame, pp_measure measure) {
    double total = pp_measured(flame, &flame->calls.at[0], PP_PROFILE_SIDE, measure);
    double strongest = fmax(1, round(total / 100));
    for (size_t i = 0; pp_has_base(flame) && i < flame->calls.len; i++)
        strongest = fmax(strongest, fabs(pp_flame_change(flame, &flame->calls.at[i], measure)));
    return strongest;
}
