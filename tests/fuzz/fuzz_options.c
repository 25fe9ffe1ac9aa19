// The text that users give to filters, pprof_rename and pprof_package. Each line is tried as all of
// them.
#include "fuzz/target.h"
#include "ops/filter/filter.h"
#include "ops/rename.h"
#include "read/read.h"
#include "symbols/package.h"

// Three samples of the function f, with the labels k = "f", k = 5 ms, and k alone.
static const pp_str stored = PP_STR_INIT("\x0a\x00"
                                         "\x12\x0a\x08\x01\x10\x01\x1a\x04\x08\x01\x10\x02"
                                         "\x12\x0c\x08\x01\x10\x02\x1a\x06\x08\x01\x18\x05\x20\x03"
                                         "\x12\x08\x08\x01\x10\x04\x1a\x02\x08\x01"
                                         "\x22\x06\x08\x01\x22\x02\x08\x01"
                                         "\x2a\x04\x08\x01\x10\x02"
                                         "\x32\x00\x32\x01k\x32\x01\x66\x32\x02ms");

// The number of samples that an option leaves; 0 after a failure.
static size_t samples_after(pp_context *ctx, const pp_profile *profile, const char *prefix,
                            pp_str text) {
    pp_pool pool = pp_pool_for(ctx, "the option");
    pp_buffer option = pp_buffer_in(&pool);
    pp_put(&option, pp_cstr(prefix));
    pp_put(&option, text);
    pp_str whole = pp_contents(&option);
    pp_profile *result = pp_filter(ctx, profile, &whole, 1);
    size_t samples = result ? result->sample_count : 0;
    pp_sample_choice choice;
    bool is_chosen = pp_choose_samples(&pool, profile, (pp_filter_list){&whole, 1}, &choice);
    size_t kept = 0;
    for (size_t i = 0; is_chosen && i < choice.profile->sample_count; i++)
        kept += !choice.is_removed[i];
    if (is_chosen && kept != samples)
        report("the samples that an option is said to keep are not those of its result");
    pp_pool_free(&pool);
    report(flaw_in_outcome(ctx, result));
    return samples;
}

static void try_line(pp_context *ctx, const pp_profile *profile, pp_str line) {
    pp_str package = pp_package(line);
    if (package.at < line.at || package.at + package.len > line.at + line.len)
        report("a package is no part of its name");
    samples_after(ctx, profile, "", line);
    size_t both = samples_after(ctx, profile, "tagfocus=", line) +
                  samples_after(ctx, profile, "tagignore=", line);
    if (line.len > 0 && both != 0 && both != profile->sample_count)
        report("tagfocus and tagignore do not divide the samples between them");
    if (samples_after(ctx, profile, "callees=", line) !=
        samples_after(ctx, profile, "callers=", line))
        report("callees and callers keep different samples");
    report(flaw_in_outcome(ctx, pp_rename(ctx, profile, line)));
}

void fuzz(pp_context *ctx, pp_str input) {
    pp_pool pool = pp_pool_for(ctx, "the profile");
    pp_profile *profile = pp_read(&pool, stored);
    report(profile ? NULL : "the profile does not load");
    for (int lines = 0; profile && input.len > 0 && lines < 4; lines++)
        try_line(ctx, profile, pp_split(&input, '\n'));
    pp_profile_free(profile);
}
