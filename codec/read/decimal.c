#include "read/decimal.h"

enum { KEPT_PLACES = PP_MAX_PLACES + 1 };

static const uint64_t powers_of_ten[KEPT_PLACES] = {
    1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000};

// `place` is 1 for tenths, 0 for ones, -1 for tens, and so on. Digits come in written order.
static void add_digit(pp_decimal *number, ptrdiff_t place, char character) {
    uint64_t digit = (uint64_t)(character - '0');
    if (place <= 0) {
        number->whole = number->whole < UINT64_MAX / 10 ? number->whole * 10 + digit : UINT64_MAX;
    } else if (digit > 0) {
        number->places = (size_t)place;
        if (place <= KEPT_PLACES)
            number->fraction += digit * powers_of_ten[KEPT_PLACES - place];
    }
}

// Whether all of `text`, which is not empty, is an exponent.
static bool parse_exponent(pp_str text, ptrdiff_t *exponent) {
    if (!pp_take_prefix(&text, PP_STR("e")) && !pp_take_prefix(&text, PP_STR("E")))
        return false;
    ptrdiff_t sign =
        !pp_take_prefix(&text, PP_STR("+")) && pp_take_prefix(&text, PP_STR("-")) ? -1 : 1;
    int64_t magnitude;
    if (text.len > 3 || !pp_parse_digits(text, &magnitude))
        return false;
    *exponent = sign * magnitude;
    return true;
}

bool pp_parse_decimal(pp_str text, pp_decimal *number) {
    *number = (pp_decimal){.is_negative = pp_take_prefix(&text, PP_STR("-"))};
    pp_str whole;
    pp_str fraction = PP_STR("");
    ptrdiff_t exponent = 0;
    if (!pp_take_digits(&text, &whole))
        return false;
    if (pp_take_prefix(&text, PP_STR(".")))
        pp_take_digits(&text, &fraction);
    if (text.len > 0 && !parse_exponent(text, &exponent))
        return false;

    ptrdiff_t place = 1 - (ptrdiff_t)whole.len - exponent;
    for (size_t i = 0; i < whole.len; i++)
        add_digit(number, place++, whole.at[i]);
    for (size_t i = 0; i < fraction.len; i++)
        add_digit(number, place++, fraction.at[i]);
    while (place <= 0 && number->whole > 0 && number->whole < UINT64_MAX)
        add_digit(number, place++, '0');
    return true;
}

pp_sum pp_scaled_magnitude(const pp_decimal *number, size_t places) {
    pp_sum scaled = (pp_sum)number->whole * powers_of_ten[places];
    if (number->fraction > 0)
        scaled += (number->fraction / powers_of_ten[PP_MAX_PLACES - places] + 5) / 10;
    return scaled;
}
