// These are the patterns that `go tool pprof -proto` puts into such a profile, so that the two hide
// the same frames. `make test-legacy` compares them.
#include "read/legacy/profiler_frames.h"

#define SIGNAL_HANDLER                                                                             \
    "ProfileData::Add|ProfileData::prof_handler|CpuProfiler::prof_handler|"                        \
    "__pthread_sighandler|__restore"

#define UNLOCKING                                                                                  \
    "RecordLockProfileData|(base::)?RecordLockProfileData.*|(base::)?SubmitMutexProfileData.*|"    \
    "(base::)?SubmitSpinLockProfileData.*|(base::Mutex::)?AwaitCommon.*|"                          \
    "(base::Mutex::)?Unlock.*|(base::Mutex::)?UnlockSlow.*|(base::Mutex::)?ReaderUnlock.*|"        \
    "(base::MutexLock::)?~MutexLock.*|(Mutex::)?AwaitCommon.*|(Mutex::)?Unlock.*|"                 \
    "(Mutex::)?UnlockSlow.*|(Mutex::)?ReaderUnlock.*|(MutexLock::)?~MutexLock.*|"                  \
    "(SpinLock::)?Unlock.*|(SpinLock::)?SlowUnlock.*|(SpinLockHolder::)?~SpinLockHolder.*"

#define ALLOCATOR                                                                                  \
    "calloc|cfree|malloc|free|memalign|do_memalign|(__)?posix_memalign|pvalloc|valloc|realloc|"    \
    "tcmalloc::.*|tc_calloc|tc_cfree|tc_malloc|tc_free|tc_memalign|tc_posix_memalign|"             \
    "tc_pvalloc|tc_valloc|tc_realloc|tc_new|tc_delete|tc_newarray|tc_deletearray|"                 \
    "tc_new_nothrow|tc_newarray_nothrow|malloc_zone_malloc|malloc_zone_calloc|"                    \
    "malloc_zone_valloc|malloc_zone_realloc|malloc_zone_memalign|malloc_zone_free|"                \
    "runtime\\..*|BaseArena::.*|(::)?do_malloc_no_errno|(::)?do_malloc_pages|(::)?do_malloc|"      \
    "DoSampledAllocation|MallocedMemBlock::MallocedMemBlock|_M_allocate|"                          \
    "__builtin_(vec_)?delete|__builtin_(vec_)?new|__gnu_cxx::new_allocator::allocate|"             \
    "__libc_malloc|__malloc_alloc_template::allocate|allocate|cpp_alloc|operator new(\\[\\])?|"    \
    "simple_alloc::allocate"

#define NOT_ALLOCATOR "runtime\\.panic|runtime\\.reflectcall|runtime\\.call[0-9]*"

static void hide(pp_builder *builder, pp_str dropped, pp_str kept) {
    builder->profile->header.drop_frames = pp_add_string(builder, dropped);
    builder->profile->header.keep_frames = pp_add_string(builder, kept);
}

void pp_hide_signal_handler(pp_builder *builder) {
    hide(builder, PP_STR(SIGNAL_HANDLER), PP_STR(""));
}

void pp_hide_unlocking(pp_builder *builder) {
    hide(builder, PP_STR(UNLOCKING), PP_STR(""));
}

void pp_hide_allocator(pp_builder *builder) {
    hide(builder, PP_STR(ALLOCATOR), PP_STR(NOT_ALLOCATOR));
}

void pp_hide_jemalloc(pp_builder *builder) {
    hide(builder, PP_STR(ALLOCATOR "|aligned_alloc|[mrx]allocx|newImpl"), PP_STR(NOT_ALLOCATOR));
}
