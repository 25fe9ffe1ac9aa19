"""Hostile files for compression, profile.proto, the reports, and folded, GHC and Mono."""

import struct

from files import (
    COUNT,
    KEY,
    MAIN,
    MB,
    ONE_TYPE,
    OWN,
    SAMPLES,
    each,
    field,
    frame,
    function,
    ghc_chain,
    gzipped,
    gzipped_repeats,
    label,
    line,
    location,
    lz4_zeros,
    message,
    mlpd_chain,
    mprof_chain,
    sample,
    strings,
    varint,
    zstd_zeros,
)
from hostile import MAX_BYTES, answered, empty_samples, gives, refused

HUGE = b"n" * MB
ONE_SAMPLE = sample(b"\1") + frame(1, MAIN)

# The queries that give a name for each frame, and those that give one for each sample too. They are
# refused once the long values of one scan pass max_bytes.
EACH_FRAME = "stack frames find_frame find_stack"
EACH_SAMPLE = f"{EACH_FRAME} samples"
# Those that need the frames, which are limited with each inlined call as one.
ALL_FRAMES = f"""{EACH_SAMPLE} top top_lines top_by edges tree diff compare source rename dot folded
    rprof flamegraph flame_diff totals packages callers"""


@refused()
def gzip_zeros():
    return gzipped_repeats(bytes(16 * MB), 256)


@refused(MAX_BYTES + "|.*lacks libzstd.*")
def zstd_bomb():
    return zstd_zeros(4 << 30)


@refused(MAX_BYTES + "|.*lacks liblz4.*")
def lz4_bomb():
    return lz4_zeros(4 << 30)


@refused("error: p0: gzip data is corrupt or fails its checksum: incorrect length check")
def false_size():
    return gzipped(ONE_TYPE + ONE_SAMPLE + strings())[:-4] + struct.pack("<I", 2**32 - 1)


@refused("error: p0: too many layers of compression: the limit is 4.*")
def fifty_layers():
    data = ONE_TYPE + ONE_SAMPLE + strings()
    for _ in range(50):
        data = gzipped(data)
    return data


@refused()
def bomb_in_a_full_layer():
    return gzipped_repeats(bytes(16 * MB), 63, gzip_zeros())


@refused()
def empty_strings():
    return gzipped_repeats(b"\x32\0" * (8 * MB), 60, ONE_TYPE)


@refused("error: p0: sample 1 has 0 values.*")
def samples_without_values():
    return gzipped_repeats(b"\x12\0" * MB, 64, ONE_TYPE + strings())


# The profile takes 805 MB, so the address space has room for one copy of it.
@gives(
    total=str(64 * MB),
    top="^$",
    tree="1",
    frames="0",
    folded="text",
    encode="blob",
    merge=str(128 * MB),
    sum=str(64 * MB),
)
def sixty_seven_million_samples():
    return empty_samples(64)


@answered(ALL_FRAMES, depth=60_000**2, inlined=60_000, is_main=True)
def deep_times_inlined():
    inlined = location(1, line(1) * 60_000) + function(1, MAIN)
    return ONE_TYPE + sample(b"\1" * 60_000) + inlined + strings()


@answered(f"{EACH_FRAME} tree folded rprof", depth=10_000)
def huge_name_in_one_stack():
    return ONE_TYPE + sample(b"\1" * 10_000) + frame(1, OWN) + strings(HUGE)


@gives(stack="1", folded="text", rprof="text")
def values_just_under_the_limit():
    return ONE_TYPE + sample(b"\1" * 950) + frame(1, OWN) + strings(HUGE)


@answered(f"{EACH_SAMPLE} rprof", samples=1_000_000)
def huge_name_in_many_samples():
    return ONE_TYPE + sample(b"\1") * 1_000_000 + frame(1, OWN) + strings(HUGE)


@answered(
    f"{EACH_SAMPLE} functions find_function rprof",
    samples=100_000,
    functions=100_000,
    locations=100_000,
)
def huge_name_of_many_functions():
    def one(i):
        return sample(varint(i)) + location(i, line(i, i)) + function(i, OWN, OWN + 1)

    return ONE_TYPE + each(100_000, one) + strings(HUGE, b"\xff" * MB)


@answered(f"{EACH_SAMPLE} rprof", samples=200_000, functions=2, names=2, locations=200_000)
def huge_names_that_differ_at_the_end():
    def one(i):
        return sample(varint(i)) + location(i, line(1 + i % 2, i))

    functions = function(1, OWN) + function(2, OWN + 1)
    return ONE_TYPE + each(200_000, one) + functions + strings(HUGE + b"a", HUGE + b"b")


@answered(
    f"{EACH_SAMPLE} mappings rprof",
    samples=100_000,
    functions=0,
    locations=100_000,
    inlined=0,
    mappings=100_000,
)
def huge_name_of_many_mappings():
    def one(i):
        return sample(varint(i)) + location(i, b"", i) + message(3, i, i, 2 * i, i, OWN, OWN)

    return ONE_TYPE + each(100_000, one) + strings(HUGE)


@answered("json labels tags totals tag_totals", samples=100_000, labels=3, keys=2, is_main=True)
def huge_labels_of_many_samples():
    """tagroot would give each sample a frame with a huge name of its own."""

    def one(i):
        return sample(b"\1", labels=label(KEY, OWN) + label(KEY, 0, i) + label(OWN, 0, i, OWN))

    return ONE_TYPE + each(100_000, one) + frame(1, MAIN) + strings(HUGE)


@answered("meta", comments=1_000_000, is_main=True)
def huge_comment_many_times():
    return ONE_TYPE + ONE_SAMPLE + field(13, bytes([OWN]) * 1_000_000) + strings(HUGE)


def types_with_a_huge_name(count):
    types = message(1, OWN, OWN) * (count - 1) + message(1, OWN + 1, COUNT) + field(14, OWN + 1)
    one = sample(b"\1", b"\1" * count) + frame(1, MAIN)
    return types + one + strings(HUGE + b"a", HUGE + b"b")


@answered(types=500, is_main=True)
def huge_name_of_some_types():
    return types_with_a_huge_name(500)


@refused()
def huge_name_of_many_types():
    return types_with_a_huge_name(100_000)


@answered(samples=10, types=100_000, is_main=True)
def many_types():
    types = each(100_000, lambda i: message(1, OWN + i - 1, COUNT))
    samples = sample(b"\1", b"\1" * 100_000) * 10 + frame(1, MAIN)
    names = (b"type%d" % i for i in range(100_000))
    return types + samples + strings(*names)


@answered(labels=400_000, keys=200_000, is_main=True)
def many_labels_on_one_sample():
    labels = each(200_000, lambda i: label(OWN + 200_000 - i, MAIN) + label(KEY, 0, i))
    keys = (b"key%d" % i for i in range(200_000))
    return ONE_TYPE + sample(b"\1", labels=labels) + frame(1, MAIN) + strings(*keys)


@answered("rprof", value=2**61, is_main=True)
def huge_count_of_ticks():
    period = message(11, SAMPLES, OWN) + field(12, 1)
    return ONE_TYPE + sample(b"\1", varint(2**61)) + frame(1, MAIN) + period + strings(b"seconds")


@gives(tree=MAX_BYTES, flamegraph=MAX_BYTES, top=r"1\|1")
def widest_tree():
    inlined = location(1, line(1) * 10_000) + function(1, MAIN)
    return ONE_TYPE + sample(b"\1" * 13_000) + inlined + strings()


@refused()
def quadratic_ghc():
    return ghc_chain(100_000)


@refused()
def quadratic_mlpd():
    return mlpd_chain(100_000)


@refused()
def quadratic_mprof():
    return mprof_chain(100_000)


@refused(copies=40)
def glob_of_bombs():
    return gzipped_repeats(bytes(16 * MB), 70)


@gives(copies=8, total="8")
def glob_of_large_profiles():
    return gzipped(ONE_TYPE + sample(b"\1" * (70 * MB)) + frame(1, MAIN) + strings())


@answered(depth=1_000_000, functions=1000, locations=1000, edges=1000)
def million_deep():
    return b";".join(b"f%d" % (i % 1000) for i in range(1_000_000)) + b" 1\n"


@answered(samples=200_000, functions=200_000, locations=200_000, is_main=True)
def ids_that_differ_above_bit_32():
    return (
        ONE_TYPE
        + each(200_000, lambda i: sample(varint(i << 32)) + frame(i << 32, MAIN))
        + strings()
    )


@answered(samples=20_000, functions=20_000, names=20_000, locations=20_000)
def backtracking_pattern():
    names = (b"a" * 60 + b"%d" % i for i in range(20_000))
    frames = each(20_000, lambda i: sample(varint(i)) + frame(i, OWN + i))
    return ONE_TYPE + frames + field(7, OWN) + strings(rb"(a*)*(.*.*)*(a|aa)+b", *names)


@answered(value=7, depth=50_000, functions=50_000, locations=50_000, edges=49_999)
def long_folded_line():
    return b";".join(b"%d" % i + b"x" * 1000 for i in range(50_000)) + b" 7\n"


@answered(value=7)
def long_folded_name():
    return b"x" * (50 * MB) + b" 7\n"


@answered(copies=10_000, value=30_000, is_main=True)
def ten_thousand_files():
    return gzipped(ONE_TYPE + sample(b"\1", b"\3") + frame(1, MAIN) + strings())
