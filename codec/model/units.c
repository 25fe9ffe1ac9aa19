#include "model/units.h"

#include <math.h>

#include "base/number.h"

const char *const pp_count_units[] = {"count", "millicount", "microcount", "nanocount"};

enum quantity { MEMORY, TIME, COMPUTE, COUNT };

// Each quantity's units are in ascending order.
static const struct unit {
    enum quantity quantity;
    double factor;
    const char *symbol;
    const char *aliases; // They are in lower case and singular.
} units[] = {
    {MEMORY, 1, "B", "b byte"},
    {MEMORY, 0x1p10, "kB", "kb kbyte kilobyte"},
    {MEMORY, 0x1p20, "MB", "mb mbyte megabyte"},
    {MEMORY, 0x1p30, "GB", "gb gbyte gigabyte"},
    {MEMORY, 0x1p40, "TB", "tb tbyte terabyte"},
    {MEMORY, 0x1p50, "PB", "pb pbyte petabyte"},
    {TIME, 1, "ns", "ns nanosecond"},
    {TIME, 1e3, "us", "us \u03bc \u00b5 microsecond"},
    {TIME, 1e6, "ms", "ms millisecond"},
    {TIME, 1e9, "s", "s sec second"},
    {TIME, 3600e9, "hrs", "hr hour"},
    {COMPUTE, 1e-9, "n*GCU", "nanogcu"},
    {COMPUTE, 1e-6, "u*GCU", "microgcu"},
    {COMPUTE, 1e-3, "m*GCU", "milligcu"},
    {COMPUTE, 1, "GCU", "gcu"},
    {COMPUTE, 1e3, "k*GCU", "kilogcu"},
    {COMPUTE, 1e6, "M*GCU", "megagcu"},
    {COMPUTE, 1e9, "G*GCU", "gigagcu"},
    {COMPUTE, 1e12, "T*GCU", "teragcu"},
    {COMPUTE, 1e15, "P*GCU", "petagcu"},
    {COUNT, 1e-9, "", "nanocount"},
    {COUNT, 1e-6, "", "microcount"},
    {COUNT, 1e-3, "", "millicount"},
    {COUNT, 1, "", "count"},
};

static const struct unit *find_unit(pp_str name) {
    if (name.len > 2 && pp_lower(name.at[name.len - 1]) == 's')
        name.len--;
    for (size_t i = 0; i < PP_COUNT(units); i++)
        for (pp_str aliases = pp_cstr(units[i].aliases); aliases.len > 0;)
            if (pp_equal_ignoring_case(name, pp_split(&aliases, ' ')))
                return &units[i];
    return NULL;
}

// Returns the largest like unit that `amount`, in units of factor 1, is at least one of. The
// parts of a count have no symbol to tell them by, so a count is always given in wholes.
static const struct unit *best_unit(const struct unit *given, double amount) {
    if (given->quantity == COUNT)
        return find_unit(PP_STR("count"));
    const struct unit *best = given;
    for (size_t i = 0; i < PP_COUNT(units); i++)
        if (units[i].quantity == given->quantity && fabs(amount) / units[i].factor >= 1)
            best = &units[i];
    return best;
}

// Returns how many of the unit make a whole count, or 1 if it is no count.
static uint64_t parts_of_count(const struct unit *unit) {
    return unit && unit->quantity == COUNT ? (uint64_t)llround(1 / unit->factor) : 1;
}

void pp_put_count(pp_buffer *out, int64_t value, pp_str unit) {
    uint64_t parts = parts_of_count(find_unit(unit));
    int64_t whole = value / (int64_t)parts;
    uint64_t rest = pp_magnitude(value) % parts;
    if (value < 0 && whole == 0)
        pp_put_char(out, '-');
    pp_put_int(out, whole);
    if (rest > 0)
        pp_put_char(out, '.');
    for (; rest > 0; rest = rest * 10 % parts)
        pp_put_char(out, (char)('0' + rest * 10 / parts));
}

void pp_put_human(pp_buffer *out, double value, pp_str unit) {
    const struct unit *scale = find_unit(unit);
    if (parts_of_count(scale) > 1 && fabs(value) < 0x1p63) {
        pp_put_count(out, llround(value), unit);
        return;
    }
    if (scale && isfinite(value * scale->factor)) {
        double amount = value * scale->factor;
        scale = best_unit(scale, amount);
        value = amount / scale->factor;
    }
    if (fabs(value) < 0.005) {
        pp_put_char(out, '0');
        return;
    }
    pp_put_fixed(out, value, 2);
    if (pp_ends_with(pp_contents(out), PP_STR(".00")))
        out->len -= strlen(".00");
    pp_put(out, pp_cstr(scale ? scale->symbol : ""));
}

void pp_put_human_integer(pp_buffer *out, int64_t value, pp_str unit) {
    const struct unit *scale = find_unit(unit);
    if (scale && scale->quantity != COUNT &&
        best_unit(scale, (double)value * scale->factor) != scale) {
        pp_put_human(out, (double)value, unit);
        return;
    }
    pp_put_count(out, value, unit);
    pp_put(out, pp_cstr(scale && value != 0 ? scale->symbol : ""));
}

bool pp_unit_step_at(pp_str unit, size_t n, pp_unit_step *step) {
    const struct unit *given = find_unit(unit);
    if (!given || given->quantity == COUNT || n >= PP_COUNT(units) - (size_t)(given - units) ||
        given[n].quantity != given->quantity)
        return false;
    *step = (pp_unit_step){given[n].factor / given->factor, given[n].symbol};
    return true;
}

bool pp_common_unit(pp_str first, pp_str second, pp_factors *factors) {
    *factors = (pp_factors){1, 1};
    if (pp_equal(first, second))
        return true;
    const struct unit *a = find_unit(first);
    const struct unit *b = find_unit(second);
    if (!a || !b || a->quantity != b->quantity)
        return false;
    double finer = fmin(a->factor, b->factor);
    if (fmax(a->factor, b->factor) / finer >= 0x1p53) // The ratio would not be exact.
        return false;
    *factors = (pp_factors){llround(a->factor / finer), llround(b->factor / finer)};
    return true;
}

int64_t pp_convert(pp_context *ctx, int64_t value, int64_t factor) {
    int64_t product;
    if (!__builtin_mul_overflow(value, factor, &product))
        return product;
    pp_fail(ctx, PP_OVERFLOW, "integer overflow: a value does not fit 64 bits in the finer unit");
    return 0;
}

double pp_unit_nanoseconds(pp_str unit) {
    const struct unit *found = find_unit(unit);
    return found && found->quantity == TIME ? found->factor : 0;
}
