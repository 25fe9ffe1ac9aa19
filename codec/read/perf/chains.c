#include "read/perf/chains.h"

enum { WORD = 8, RECENT_BITS = 13 };

// In a chain, these say whose frames follow.
enum { LOWEST_MARKER = -4095, USER_MARKER = -512, KERNEL_MARKER = -128 };

// Bits of a register mask. No x86-64 kernel gives DS, ES, FS and GS, while every other architecture
// has registers with those numbers.
enum { SP_AND_IP = 3 << 7, SEGMENTS = 15 << 12 };

enum { MAP, ADDRESS };

struct pp_known_frame {
    uint64_t address;
    uint32_t space; // its newest mark
    uint32_t frame;
    enum { UNUSED, EXACT, RETURN } kind;
};

static pp_builder *builder_of(const pp_perf_chains *chains) {
    return chains->machine->file->builder;
}

void pp_begin_chains(pp_perf_chains *chains, pp_perf_machine *machine, pp_pool *pool) {
    *chains = (pp_perf_chains){
        .machine = machine,
        .frames = pp_keys_in(pool, 2),
        .recent = pp_alloc_zeroed(pool, (size_t)1 << RECENT_BITS, sizeof *chains->recent),
        .unwinder = pp_unwinder_for(machine->file->builder, pool)};
}

void pp_end_chains(pp_perf_chains *chains) {
    pp_close_unwinder(&chains->unwinder);
    if (chains->not_unwound)
        pp_warn(builder_of(chains),
                "the callers in user code are missing, because %s; `perf script` prints them",
                chains->not_unwound);
    if (chains->cut_stacks > 0)
        pp_warn(builder_of(chains),
                "%zu stacks lack their outermost callers, because perf copied too little; record "
                "with a larger size, up to --call-graph dwarf,65528",
                chains->cut_stacks);
}

// A return address points after its call, and a profile's addresses are inside it.
static uint32_t find_frame(pp_perf_chains *chains, pp_space space, uint64_t address,
                           bool is_return) {
    uint32_t map = pp_mark_at(&chains->machine->spaces, space, address);
    uint64_t lowest = map ? pp_map_numbered(chains->machine, map)->mapping.memory_start : 0;
    uint64_t key[] = {[MAP] = map, [ADDRESS] = address - (is_return && address > lowest)};
    return pp_keys_add(&chains->frames, key);
}

// There must be room on the stack.
static inline void add_frame(pp_perf_chains *chains, pp_space space, uint64_t address,
                             bool is_return) {
    struct pp_known_frame wanted = {address, space.newest, .kind = is_return ? RETURN : EXACT};
    struct pp_known_frame *known =
        &chains->recent[pp_hash_word(space.newest, address) & ((1 << RECENT_BITS) - 1)];
    if (known->address != address || known->space != wanted.space || known->kind != wanted.kind) {
        wanted.frame = find_frame(chains, space, address, is_return);
        *known = wanted;
    }
    chains->stack.at[chains->stack.len++] = known->frame;
}

// Guests and hypervisors have no mappings.
static pp_space space_of(const pp_perf_chains *chains, bool is_kernel, bool is_user,
                         pp_space process) {
    if (is_kernel)
        return chains->machine->kernel;
    return is_user ? process : (pp_space){0};
}

static const char *obstacle_to_unwinding(const pp_context *ctx, const pp_perf_event *event,
                                         const pp_perf_sample *sample) {
    if (!sample->is_64_bit || (event->register_mask & (SP_AND_IP | SEGMENTS)) != SP_AND_IP)
        return "--call-graph dwarf is unwound only for x86-64";
    if (!ctx->symbolizes || !ctx->may_open)
        return "--call-graph dwarf is not unwound in the sandbox, or with 'symbolize' off";
    return PP_CAN_UNWIND ? NULL : "this build has no libdw, which --call-graph dwarf needs";
}

static pp_activation innermost_activation(const pp_perf_event *event,
                                          const pp_perf_sample *sample) {
    // perf's number for each of DWARF's.
    static const uint8_t numbers[PP_REGISTERS] = {0,  3,  2,  1,  4,  5,  6,  7, 16,
                                                  17, 18, 19, 20, 21, 22, 23, 8};
    pp_activation activation = {.stack = sample->stack};
    for (size_t i = 0; i < PP_REGISTERS; i++) {
        uint64_t bit = (uint64_t)1 << numbers[i];
        size_t before = (size_t)__builtin_popcountll(event->register_mask & (bit - 1));
        if (event->register_mask & bit)
            activation.registers[i] = pp_little_endian(sample->registers.at + before * WORD, WORD);
    }
    activation.stack_start = activation.registers[PP_STACK_POINTER];
    return activation;
}

static void unwind(pp_perf_chains *chains, pp_activation activation, pp_space process,
                   bool is_stack_cut) {
    pp_pool *pool = chains->frames.pool;
    // Each call takes a word of the stack, whatever a binary's tables claim.
    size_t most = activation.stack.len / WORD + 2;
    pp_step step = pp_reserve(pool, &chains->stack, most) ? PP_STEP_TAKEN : PP_STEP_NONE;
    for (size_t depth = 0; step == PP_STEP_TAKEN && depth < most; depth++) {
        add_frame(chains, process, activation.registers[PP_PROGRAM_COUNTER], activation.is_calling);
        if (!pp_proceed(pool->ctx, PP_REGISTERS))
            return;
        const uint64_t *key = pp_key(&chains->frames, chains->stack.at[chains->stack.len - 1]);
        const pp_perf_map *map = pp_map_numbered(chains->machine, (uint32_t)key[MAP]);
        if (!map || !map->is_executable) { // then the step that led here went astray
            chains->stack.len -= depth > 0;
            return;
        }
        step = pp_step_to_caller(&chains->unwinder, &map->mapping, key[ADDRESS], &activation);
    }
    chains->cut_stacks += step == PP_STEP_BEYOND_COPY && is_stack_cut;
}

// Returns whether any frame was the process's.
static bool add_recorded_frames(pp_perf_chains *chains, pp_str chain, pp_space space,
                                pp_space process) {
    bool is_return = false;
    bool is_user = false;
    for (size_t at = 0; at < chain.len; at += WORD) {
        uint64_t address = pp_little_endian(chain.at + at, WORD);
        bool is_marker = address >= (uint64_t)LOWEST_MARKER;
        if (is_marker) {
            is_user = address == (uint64_t)USER_MARKER;
            space = space_of(chains, address == (uint64_t)KERNEL_MARKER, is_user, process);
        } else {
            add_frame(chains, space, address, is_return);
        }
        is_return = !is_marker;
    }
    return is_user && is_return;
}

void pp_follow_chain(pp_perf_chains *chains, const pp_perf_event *event,
                     const pp_perf_sample *sample, unsigned mode, pp_space process) {
    pp_pool *pool = chains->frames.pool;
    chains->stack.len = 0;
    if (!pp_reserve(pool, &chains->stack, sample->chain.len / WORD + 1))
        return;
    pp_space own =
        space_of(chains, mode == PP_PERF_KERNEL_MODE, mode == PP_PERF_USER_MODE, process);
    bool has_user_frames = add_recorded_frames(chains, sample->chain, own, process);
    const char *obstacle = NULL;
    bool unwinds = sample->registers.len > 0 && !has_user_frames &&
                   !(obstacle = obstacle_to_unwinding(pool->ctx, event, sample));
    if (chains->stack.len == 0 && (event->fields & PP_PERF_IP) &&
        !(unwinds && mode == PP_PERF_USER_MODE))
        add_frame(chains, own, sample->ip, false);
    if (unwinds)
        unwind(chains, innermost_activation(event, sample), process, sample->is_stack_cut);
    else if (obstacle)
        chains->not_unwound = obstacle;
    else if (pp_has_branch_callers(event))
        chains->not_unwound = "--call-graph lbr is not read";
}

uint32_t pp_locate_perf_frame(void *chains, uint32_t frame) {
    pp_perf_chains *self = chains;
    const uint64_t *key = pp_key(&self->frames, frame);
    pp_location location = {.address = key[ADDRESS],
                            .mapping = pp_mapping_of_map(self->machine, (uint32_t)key[MAP])};
    return pp_add_location(builder_of(self), location, NULL);
}
