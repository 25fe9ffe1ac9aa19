#include "read/pstats/marshal.h"

#include <inttypes.h>

// A profile reaches 4, but compiled code adds 2 for each function within a function.
enum { MAX_NESTING = 100 };

// Code is 5 or 6 numbers, 8 objects, a line number, and 1 object; from Python 3.11 on, 2.
enum { CODE_NUMBER_BYTES = 4, OBJECTS_BEFORE_LINE = 8 };

enum { DIGIT_BITS = 15 };

struct container {
    uint32_t object, last_item;
    size_t size; // unless it is a dictionary
};

struct decoder {
    pp_builder *builder;
    pp_bytes *in;
    PP_VEC(pp_marshal_object) objects;
    pp_indexes shared; // objects
    struct container open[MAX_NESTING];
    size_t depth, open_code;
    size_t code_numbers; // that each piece of code starts with
};

static pp_marshal_object take_long(struct decoder *decoder, size_t offset) {
    pp_bytes *in = decoder->in;
    int64_t signed_count = (int32_t)pp_take_fixed(in, 4);
    size_t count = pp_check_count(in, pp_magnitude(signed_count), 2);
    pp_str digits = pp_take_bytes(in, count * 2);
    pp_sum value = 0;
    while (count > 0 && value == (int64_t)value) {
        int64_t digit = (int64_t)pp_little_endian(digits.at + --count * 2, 2);
        if (digit >> DIGIT_BITS)
            pp_reject(in, offset, "an integer has a digit of more than %d bits", DIGIT_BITS);
        value = value * (1 << DIGIT_BITS) + (signed_count < 0 ? -digit : digit);
    }
    if (value == (int64_t)value)
        return (pp_marshal_object){.type = PP_MARSHAL_INTEGER, .integer = (int64_t)value};
    if (decoder->open_code == 0)
        pp_reject(in, offset, "an integer does not fit 64 bits");
    return (pp_marshal_object){.type = PP_MARSHAL_OTHER};
}

static pp_marshal_object take_reference(struct decoder *decoder, size_t offset) {
    uint64_t index = pp_take_fixed(decoder->in, 4);
    bool is_ready = index < decoder->shared.len;
    for (size_t i = 0; is_ready && i < decoder->depth; i++)
        is_ready = decoder->open[i].object != decoder->shared.at[index];
    if (is_ready)
        return decoder->objects.at[decoder->shared.at[index]];
    pp_reject(decoder->in, offset, "a reference to object %" PRIu64 ", which %s", index,
              index < decoder->shared.len ? "contains it" : "does not exist");
    return (pp_marshal_object){.type = PP_MARSHAL_OTHER};
}

static pp_marshal_object take_string(struct decoder *decoder, size_t length_bytes) {
    pp_str bytes = pp_take_bytes(decoder->in, pp_take_fixed(decoder->in, length_bytes));
    pp_proceed(decoder->in->ctx, bytes.len);
    return (pp_marshal_object){.type = PP_MARSHAL_STRING,
                               .string = pp_add_string(decoder->builder, bytes)};
}

static pp_marshal_object open_container(struct decoder *decoder, size_t offset,
                                        pp_marshal_type type, uint64_t size) {
    if (decoder->depth == MAX_NESTING)
        pp_reject(decoder->in, offset, "objects are nested more than %d deep", MAX_NESTING);
    else
        decoder->open[decoder->depth++] = (struct container){
            (uint32_t)decoder->objects.len, .size = pp_check_count(decoder->in, size, 1)};
    return (pp_marshal_object){.type = type};
}

// Python 3.8 to 3.10 have a sixth number: flags, which in a module do not look like the bytes that
// the others have there.
static pp_marshal_object open_code(struct decoder *decoder, size_t offset) {
    if (decoder->open_code++ == 0) {
        pp_bytes ahead = *decoder->in;
        pp_take_bytes(&ahead, (size_t)5 * CODE_NUMBER_BYTES);
        decoder->code_numbers = pp_take_fixed(&ahead, 1) % PP_MARSHAL_SHARED == 's' ? 5 : 6;
    }
    pp_take_bytes(decoder->in, decoder->code_numbers * CODE_NUMBER_BYTES);
    return open_container(decoder, offset, PP_MARSHAL_CODE, OBJECTS_BEFORE_LINE);
}

static pp_marshal_object take_part_of_code(struct decoder *decoder, size_t offset, unsigned code) {
    pp_bytes *in = decoder->in;
    bool is_allowed = decoder->open_code > 0;
    if (is_allowed && (code == '>' || code == ':')) // a frozen set, a slice
        return open_container(decoder, offset, PP_MARSHAL_TUPLE,
                              code == '>' ? pp_take_fixed(in, 4) : 3);
    if (is_allowed && (code == 's' || code == 'y' || code == '.')) // bytes, complex, Ellipsis
        pp_take_bytes(in, code == 's' ? pp_take_fixed(in, 4) : code == 'y' ? 16 : 0);
    else
        pp_reject(in, offset, "an object has the type 0x%02x, %s", code,
                  code == 's' || code == 'R' ? "as in a profile from Python 2, which is not read"
                                             : "which a profile does not use");
    return (pp_marshal_object){.type = code == 's' ? PP_MARSHAL_BYTES : PP_MARSHAL_OTHER};
}

static pp_marshal_object take_content(struct decoder *decoder, size_t offset, unsigned code) {
    pp_bytes *in = decoder->in;
    switch (code) {
    case '{':
        return open_container(decoder, offset, PP_MARSHAL_DICTIONARY, 0);
    case '(':
    case ')':
        return open_container(decoder, offset, PP_MARSHAL_TUPLE,
                              pp_take_fixed(in, code == '(' ? 4 : 1));
    case 'i':
        return (pp_marshal_object){.type = PP_MARSHAL_INTEGER,
                                   .integer = (int32_t)pp_take_fixed(in, 4)};
    case 'l':
        return take_long(decoder, offset);
    case 'g':
        return (pp_marshal_object){.type = PP_MARSHAL_REAL,
                                   .real = pp_double_of(pp_take_fixed(in, 8))};
    case 'u':
    case 't':
    case 'a':
    case 'A':
        return take_string(decoder, 4);
    case 'z':
    case 'Z':
        return take_string(decoder, 1);
    case 'r':
        return take_reference(decoder, offset);
    case 'c':
        return open_code(decoder, offset);
    case 'N':
    case 'T':
    case 'F':
        return (pp_marshal_object){.type = PP_MARSHAL_OTHER};
    default:
        return take_part_of_code(decoder, offset, code);
    }
}

static void take_object(struct decoder *decoder, pp_pool *pool) {
    size_t offset = decoder->in->at;
    size_t depth = decoder->depth;
    uint32_t number = (uint32_t)decoder->objects.len;
    unsigned code = (unsigned)pp_take_fixed(decoder->in, 1);
    pp_marshal_object object = take_content(decoder, offset, code % PP_MARSHAL_SHARED);
    object.offset = offset;
    object.next = 0;
    if (!pp_push(pool, &decoder->objects, object))
        return;
    if (code & PP_MARSHAL_SHARED)
        pp_push(pool, &decoder->shared, number);
    if (depth > 0) {
        struct container *parent = &decoder->open[depth - 1];
        pp_marshal_object *container = &decoder->objects.at[parent->object];
        if (container->items.count++ == 0)
            container->items.first = number;
        else
            decoder->objects.at[parent->last_item].next = number;
        parent->last_item = number;
    }
}

// At its line number this finds out how much more there is. At its end the code becomes its name.
static bool take_end_of_code(struct decoder *decoder, struct container *open) {
    pp_marshal_object *objects = decoder->objects.at;
    pp_marshal_object *code = &objects[open->object];
    if (code->items.count < open->size)
        return false;
    const pp_marshal_object *items[OBJECTS_BEFORE_LINE] = {&objects[code->items.first]};
    for (size_t i = 1; i < OBJECTS_BEFORE_LINE; i++)
        items[i] = &objects[items[i - 1]->next];
    bool is_recent = items[4]->type == PP_MARSHAL_BYTES;
    if (open->size == OBJECTS_BEFORE_LINE) {
        pp_take_bytes(decoder->in, CODE_NUMBER_BYTES);
        open->size += is_recent ? 2 : 1;
        return false;
    }
    const pp_marshal_object *name = items[is_recent ? 6 : 7];
    code->type = name->type == PP_MARSHAL_STRING ? PP_MARSHAL_STRING : PP_MARSHAL_OTHER;
    code->string = name->string;
    decoder->open_code--;
    return true;
}

// A dictionary ends with '0' in place of a key.
static bool take_end(struct decoder *decoder) {
    struct container *innermost = &decoder->open[decoder->depth - 1];
    const pp_marshal_object *container = &decoder->objects.at[innermost->object];
    pp_bytes *in = decoder->in;
    if (container->type == PP_MARSHAL_CODE)
        return take_end_of_code(decoder, innermost);
    if (container->type == PP_MARSHAL_TUPLE)
        return container->items.count == innermost->size;
    return container->items.count % 2 == 0 && pp_remaining(in) > 0 && in->data.at[in->at] == '0' &&
           pp_take_fixed(in, 1);
}

pp_marshal_object *pp_unmarshal(pp_builder *builder, pp_pool *pool, pp_bytes *in) {
    struct decoder decoder = {builder, .in = in};
    take_object(&decoder, pool);
    while (decoder.objects.len > 0 && decoder.depth > 0 && pp_proceed(in->ctx, 8)) {
        if (take_end(&decoder))
            decoder.depth--;
        else
            take_object(&decoder, pool);
    }
    return pp_ok(in->ctx) ? decoder.objects.at : NULL;
}
