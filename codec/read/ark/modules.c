#include "read/ark/modules.h"

#include <inttypes.h>

#include "files/access.h"

// Of a path in a warning, which must have room for the reasons too.
enum { LONGEST_PATH_SHOWN = 1024 };

static pp_ark_file read_abc(pp_ark_modules *modules, const char *path) {
    pp_ark_file file = {0};
    pp_str bytes;
    if (pp_read_whole(&modules->contents, path, &bytes)) {
        file.problem = pp_abc_open(bytes, &file.abc);
        if (!file.problem && !pp_abc_is_intact(&file.abc))
            file.problem = "its content does not have the checksum in its header";
    } else {
        file.problem = pp_tolerate_error(&modules->builder->scratch).at;
    }
    return file;
}

// NULL on failure.
static const pp_ark_file *file_at(pp_ark_modules *modules, pp_str path) {
    pp_pool *scratch = &modules->builder->scratch;
    uint32_t number = pp_names_find(&modules->paths, path);
    if (number == PP_NONE) {
        path = pp_copy(scratch, path);
        number = pp_names_add(&modules->paths, path);
        if (pp_ok(scratch->ctx) && pp_reserve(scratch, &modules->files, 1))
            modules->files.at[modules->files.len++] = read_abc(modules, path.at);
    }
    return pp_poll(scratch->ctx) ? &modules->files.at[number] : NULL;
}

// If the file at `path` will not do, appends why.
static bool try_path(pp_ark_modules *modules, pp_str path, uint32_t checksum, pp_abc *abc,
                     pp_buffer *why) {
    const pp_ark_file *file = file_at(modules, path);
    if (!file)
        return false;
    *abc = file->abc;
    if (file->problem)
        pp_put(why, pp_cstr(file->problem));
    else if (abc->checksum != checksum)
        pp_put_format(why, "its checksum is %08" PRIx32 ", not %08" PRIx32, abc->checksum,
                      checksum);
    return !file->problem && abc->checksum == checksum;
}

static bool try_beside_trace(pp_ark_modules *modules, pp_str path, uint32_t checksum, pp_abc *abc,
                             pp_buffer *why) {
    pp_str trace = pp_cstr(modules->builder->ctx->input_path);
    pp_buffer beside = pp_buffer_in(why->pool);
    pp_put(&beside, pp_slice(trace, 0, trace.len - pp_base_name(trace).len));
    pp_put(&beside, pp_base_name(path));
    pp_put(why, PP_STR("beside the trace: "));
    bool is_found = try_path(modules, pp_contents(&beside), checksum, abc, why);
    pp_put(why, PP_STR("; at that path: "));
    pp_release(beside.pool, beside.at);
    return is_found;
}

bool pp_ark_find_abc(pp_ark_modules *modules, pp_str path, uint32_t checksum, pp_abc *abc) {
    pp_buffer why = pp_buffer_in(&modules->builder->scratch);
    const pp_context *ctx = modules->builder->ctx;
    bool is_found = false;
    if (ctx->may_open)
        is_found = (ctx->input_path && try_beside_trace(modules, path, checksum, abc, &why)) ||
                   try_path(modules, path, checksum, abc, &why);
    else
        pp_put(&why, PP_STR("no file is opened in the sandbox"));
    if (!is_found)
        pp_warn(modules->builder, "no names from %.*s: %.*s",
                (int)pp_min(path.len, LONGEST_PATH_SHOWN), path.at, (int)why.len,
                pp_contents(&why).at);
    pp_release(why.pool, why.at);
    return is_found;
}
