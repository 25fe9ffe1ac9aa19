#include "read/firefox/columns.h"

#include <inttypes.h>

bool pp_firefox_open_table(const pp_json_object *owner, const char *name, pp_firefox_table *table) {
    pp_json json;
    if (!pp_json_find(owner, name, &json))
        return false;
    *table = (pp_firefox_table){.name = name, .start = json, .length = -1};
    pp_json_outline(&json, &table->members);
    if (pp_json_find(&table->members, "length", &json))
        table->length = pp_json_integer(&json);
    if (table->length < 0)
        pp_json_reject(&json, pp_json_offset(&table->start), "%s needs a length of 0 or more",
                       name);
    return pp_ok(json.pool->ctx);
}

bool pp_firefox_next_row(pp_firefox_table *table) {
    return table->rows_taken++ < table->length && pp_ok(table->start.pool->ctx);
}

pp_firefox_column pp_firefox_optional(const pp_firefox_table *table, const char *name) {
    pp_firefox_column column = {table, name, .json = table->start};
    column.is_present = pp_json_find(&table->members, name, &column.json);
    if (column.is_present)
        pp_json_open(&column.json, '[');
    return column;
}

pp_firefox_column pp_firefox_required(const pp_firefox_table *table, const char *name) {
    pp_firefox_column column = pp_firefox_optional(table, name);
    if (!column.is_present && table->length > 0)
        pp_json_reject(&column.json, pp_json_offset(&column.json), "%s has no column '%s'",
                       table->name, name);
    return column;
}

bool pp_firefox_next_cell(pp_firefox_column *column) {
    const pp_firefox_table *table = column->table;
    if (!column->is_present)
        return false;
    if (pp_json_next_item(&column->json))
        return !pp_json_take_null(&column->json);
    return pp_json_reject(&column->json, pp_json_offset(&column->json),
                          "%s.%s ends after %" PRId64 " of the table's %" PRId64 " rows",
                          table->name, column->name, table->rows_taken - 1, table->length);
}

int64_t pp_firefox_number(pp_firefox_column *column) {
    int64_t number = pp_firefox_next_cell(column) ? pp_json_integer(&column->json) : 0;
    return number == -1 ? 0 : number;
}

uint32_t pp_firefox_index(pp_firefox_column *column, const char *target, size_t count) {
    if (!pp_firefox_next_cell(column))
        return PP_NONE;
    size_t offset = pp_json_offset(&column->json);
    int64_t index = pp_json_integer(&column->json);
    if (index != -1 && (uint64_t)index >= count)
        pp_json_reject(&column->json, offset,
                       "%s.%s has the index %" PRId64 ", but the length of %s is %zu",
                       column->table->name, column->name, index, target, count);
    return pp_ok(column->json.pool->ctx) ? (uint32_t)index : PP_NONE;
}
