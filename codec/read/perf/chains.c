#include "read/perf/chains.h"

enum { WORD = 8, KNOWN_FRAMES = 1 << 13, MOST_KNOWN_STACKS = 1 << 15 };

// These are bits of a register mask. No x86-64 kernel gives DS, ES, FS and GS, while every other
// architecture has registers with those numbers.
enum { X86_SP_AND_IP = 3 << 7, X86_SEGMENTS = 15 << 12 };
#define ARM64_LINK ((uint64_t)1 << 30)
#define ARM64_SP_AND_PC ((uint64_t)3 << 31)
#define ARM64_GENERAL (((uint64_t)1 << 33) - 1)
#define ARM64_VECTOR_LENGTH ((uint64_t)1 << 46)

enum { MAP, ADDRESS };

// The stack starts with a spare place, for a leaf that the chain lacks.
enum { SPARE, FIRST };

// The making of one sample's stack.
struct walk {
    pp_perf_chains *chains;
    pp_space process;
    size_t leaf;             // where the stack starts
    pp_perf_mode first_mode; // of the chain's first frame
    size_t first_user;       // where the first user frame is, or NOWHERE
};

#define NOWHERE SIZE_MAX

struct pp_known_frame {
    uint64_t address;
    uint32_t space; // its newest mark
    uint32_t frame;
    enum { UNUSED, EXACT, RETURN } kind;
};

// All that a stack depends on, if its sample has nothing but an IP and a chain.
struct pp_known_stack {
    pp_str chain;
    uint64_t ip;
    uint32_t process, kernel; // the newest marks of those spaces
    pp_perf_mode mode;
    pp_stack stack; // empty in an unused entry
};

static pp_builder *builder_of(const pp_perf_chains *chains) {
    return chains->machine->file->builder;
}

void pp_begin_chains(pp_perf_chains *chains, pp_perf_machine *machine, pp_stacks *stacks,
                     pp_pool *pool) {
    size_t known_stacks = 1;
    while (known_stacks < pp_min(machine->file->records.len / 4, MOST_KNOWN_STACKS))
        known_stacks *= 2;
    *chains = (pp_perf_chains){
        .machine = machine,
        .stacks = stacks,
        .frames = pp_keys_in(pool, 2),
        .known_frames = pp_alloc_zeroed(pool, KNOWN_FRAMES, sizeof *chains->known_frames),
        .known_stacks = pp_alloc_zeroed(pool, known_stacks, sizeof *chains->known_stacks),
        .known_stacks_mask = known_stacks - 1,
        .unwinder = pp_unwinder_for(machine->file->builder, pool)};
}

void pp_end_chains(pp_perf_chains *chains) {
    pp_close_unwinder(&chains->unwinder);
    if (chains->not_unwound)
        pp_warn(builder_of(chains), "the callers in user code are missing, because %s",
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

static inline uint32_t frame_at(pp_perf_chains *chains, pp_space space, uint64_t address,
                                bool is_return) {
    struct pp_known_frame wanted = {address, space.newest, .kind = is_return ? RETURN : EXACT};
    struct pp_known_frame *known =
        &chains->known_frames[pp_hash_word(space.newest, address) % KNOWN_FRAMES];
    if (known->address != address || known->space != wanted.space || known->kind != wanted.kind) {
        wanted.frame = find_frame(chains, space, address, is_return);
        *known = wanted;
    }
    return known->frame;
}

// There must be room on the stack.
static inline void add_frame(pp_perf_chains *chains, pp_space space, uint64_t address,
                             bool is_return) {
    uint32_t frame = frame_at(chains, space, address, is_return);
    chains->stack.at[chains->stack.len++] = frame;
}

// Guests and hypervisors have no mappings.
static pp_space space_of(const struct walk *walk, pp_perf_mode mode) {
    if (mode == PP_PERF_KERNEL_MODE)
        return walk->chains->machine->kernel;
    return mode == PP_PERF_USER_MODE ? walk->process : (pp_space){0};
}

static pp_perf_mode mode_after(uint64_t marker) {
    switch ((int64_t)marker) {
    case PP_PERF_KERNEL_MARKER:
        return PP_PERF_KERNEL_MODE;
    case PP_PERF_USER_MARKER:
        return PP_PERF_USER_MODE;
    case PP_PERF_HYPERVISOR_MARKER:
        return PP_PERF_HYPERVISOR_MODE;
    case PP_PERF_GUEST_KERNEL_MARKER:
        return PP_PERF_GUEST_KERNEL_MODE;
    case PP_PERF_GUEST_USER_MARKER:
        return PP_PERF_GUEST_USER_MODE;
    default:
        return PP_PERF_UNKNOWN_MODE;
    }
}

// Notes that the next frame is the first of a run in `mode`.
static void begin_run(struct walk *walk, pp_perf_mode mode) {
    size_t next = walk->chains->stack.len;
    if (next == FIRST)
        walk->first_mode = mode;
    if (mode == PP_PERF_USER_MODE && walk->first_user == NOWHERE)
        walk->first_user = next;
}

// `mode` holds up to the first marker. In each run, all addresses but the first are returns.
static void add_recorded_frames(struct walk *walk, pp_str chain, pp_perf_mode mode) {
    pp_space space = space_of(walk, mode);
    bool is_return = false;
    for (size_t at = 0; at < chain.len; at += WORD) {
        uint64_t address = pp_little_endian(chain.at + at, WORD);
        bool is_marker = address >= (uint64_t)PP_PERF_LOWEST_MARKER;
        if (is_marker) {
            mode = mode_after(address);
            space = space_of(walk, mode);
        } else {
            if (!is_return)
                begin_run(walk, mode);
            add_frame(walk->chains, space, address, is_return);
        }
        is_return = !is_marker;
    }
}

// A recording that was killed does not name its architecture. Then the choice of registers tells.
static bool is_arm64(const pp_perf_chains *chains, uint64_t mask) {
    pp_str name = chains->machine->file->architecture;
    if (name.len == 0)
        return (mask & ~ARM64_VECTOR_LENGTH) == ARM64_GENERAL || mask == ARM64_LINK;
    return pp_equal(name, PP_STR("aarch64")) || pp_equal(name, PP_STR("arm64"));
}

static bool is_x86_64(const pp_perf_chains *chains, uint64_t mask) {
    pp_str name = chains->machine->file->architecture;
    return name.len == 0 ? !(mask & X86_SEGMENTS) : pp_equal(name, PP_STR("x86_64"));
}

static bool may_read_binaries(const pp_context *ctx) {
    return ctx->symbolizes && ctx->may_open;
}

#define ASK_PERF "; `perf script` prints them"

static const char *obstacle_to_unwinding(pp_perf_chains *chains, uint64_t mask,
                                         const pp_perf_sample *sample) {
    bool is_arm = is_arm64(chains, mask);
    uint64_t needed = is_arm ? ARM64_SP_AND_PC : X86_SP_AND_IP;
    if (!sample->is_64_bit || !(is_arm || is_x86_64(chains, mask)) || (mask & needed) != needed)
        return "--call-graph dwarf is unwound only for x86-64 and Arm64" ASK_PERF;
    if (!may_read_binaries(chains->frames.pool->ctx))
        return "--call-graph dwarf is not unwound in the sandbox, or with 'symbolize' off" ASK_PERF;
    pp_load_elfutils(&chains->unwinder.lib, chains->frames.pool->ctx);
    return chains->unwinder.lib.obstacle;
}

// The result is NULL unless the frame is in code.
static const pp_mapping *code_of(const pp_perf_chains *chains, uint32_t frame) {
    const pp_perf_map *map =
        pp_map_numbered(chains->machine, (uint32_t)pp_key(&chains->frames, frame)[MAP]);
    return map && map->is_executable ? &map->mapping : NULL;
}

static uint64_t address_of(const pp_perf_chains *chains, uint32_t frame) {
    return pp_key(&chains->frames, frame)[ADDRESS];
}

static void unwind(pp_perf_chains *chains, pp_activation activation, pp_space process,
                   bool is_stack_cut) {
    pp_pool *pool = chains->frames.pool;
    // Each call takes a word of the stack, whatever a binary's tables claim.
    size_t most = activation.stack.len / WORD + 2;
    pp_step step = PP_STEP_TAKEN;
    for (size_t depth = 0; step == PP_STEP_TAKEN && depth < most; depth++) {
        add_frame(chains, process, activation.registers[PP_PROGRAM_COUNTER], activation.is_calling);
        if (!pp_proceed(pool->ctx, PP_REGISTERS))
            return;
        uint32_t frame = chains->stack.at[chains->stack.len - 1];
        const pp_mapping *code = code_of(chains, frame);
        if (!code) { // The step that led here went astray.
            chains->stack.len -= depth > 0;
            return;
        }
        step = pp_step_to_caller(&chains->unwinder, code, address_of(chains, frame), &activation);
    }
    chains->cut_stacks += step == PP_STEP_BEYOND_COPY && is_stack_cut;
}

static void add_unwound_frames(struct walk *walk, const pp_perf_event *event,
                               const pp_perf_sample *sample) {
    pp_perf_chains *chains = walk->chains;
    uint64_t mask = event->register_mask;
    const char *obstacle = obstacle_to_unwinding(chains, mask, sample);
    if (obstacle) {
        chains->not_unwound = obstacle;
        return;
    }
    begin_run(walk, PP_PERF_USER_MODE);
    chains->unwinder.is_quiet = false;
    pp_architecture architecture = is_arm64(chains, mask) ? PP_ARM64 : PP_X86_64;
    unwind(chains, pp_activation_from_perf(architecture, mask, sample->registers, sample->stack),
           walk->process, sample->is_stack_cut);
}

// On Arm64 a leaf function seldom makes a frame, so frame pointers skip its caller. -g also records
// the link register, and the binary's tables say whether the return address is still in that.
static void add_linked_caller(struct walk *walk, uint64_t mask, const pp_perf_sample *sample) {
    pp_perf_chains *chains = walk->chains;
    pp_context *ctx = chains->frames.pool->ctx;
    if (!pp_ok(ctx) || !may_read_binaries(ctx) || !sample->is_64_bit || !(mask & ARM64_LINK) ||
        !is_arm64(chains, mask))
        return;
    chains->unwinder.is_quiet = true; // Without the binary, the recorded callers are still there.
    uint32_t *leaf = &chains->stack.at[walk->first_user];
    const pp_mapping *code = code_of(chains, *leaf);
    pp_activation activation =
        pp_activation_from_perf(PP_ARM64, mask, sample->registers, PP_STR(""));
    if (!code || pp_step_to_caller(&chains->unwinder, code, address_of(chains, *leaf),
                                   &activation) != PP_STEP_TAKEN)
        return;
    uint32_t caller =
        frame_at(chains, walk->process, activation.registers[PP_PROGRAM_COUNTER], true);
    size_t others = chains->stack.len - walk->first_user - 1;
    if (others > 0 && leaf[1] == caller)
        return;
    memmove(leaf + 2, leaf + 1, others * sizeof *leaf);
    leaf[1] = caller;
    chains->stack.len++;
}

// A precise event gives the instruction that was counted, while the chain starts where the
// interrupt came, a little later and perhaps in the kernel. With --user-callchains the chain lacks
// the leaf.
static void put_leaf(struct walk *walk, uint64_t ip, pp_perf_mode mode) {
    pp_indexes *stack = &walk->chains->stack;
    if (mode != PP_PERF_USER_MODE) {
        walk->leaf = stack->len > FIRST && walk->first_mode == mode ? FIRST : SPARE;
    } else if (walk->first_user != NOWHERE) {
        walk->leaf = walk->first_user;
    } else {
        walk->leaf = walk->first_user = SPARE;
        stack->len = FIRST;
    }
    stack->at[walk->leaf] = frame_at(walk->chains, space_of(walk, mode), ip, false);
}

// The source of a branch is the call itself, not a return address.
static void replace_user_callers(struct walk *walk, pp_str calls) {
    walk->chains->stack.len = walk->first_user + 1;
    for (size_t at = 0; at < calls.len; at += PP_PERF_BRANCH_SIZE)
        add_frame(walk->chains, walk->process, pp_little_endian(calls.at + at, WORD), false);
}

static pp_stack make_stack(pp_perf_chains *chains, const pp_perf_event *event,
                           const pp_perf_sample *sample, pp_perf_mode mode, pp_space process) {
    pp_pool *pool = chains->frames.pool;
    pp_indexes *stack = &chains->stack;
    // Each word of a chain or of the calls gives at most one frame, as does each word of the copy
    // of the stack. The registers give two more.
    size_t words =
        (sample->chain.len + sample->deferred_chain.len + sample->calls.len + sample->stack.len) /
        WORD;
    stack->len = 0;
    if (!pp_proceed(pool->ctx, words) || !pp_reserve(pool, stack, FIRST + words + 2))
        return PP_EMPTY_STACK;
    stack->len = FIRST;
    struct walk walk = {chains, process, .leaf = FIRST, .first_user = NOWHERE};
    add_recorded_frames(&walk, sample->chain, mode);
    if (sample->is_deferred)
        add_recorded_frames(&walk, sample->deferred_chain, PP_PERF_USER_MODE);
    if (sample->registers.len > 0 && walk.first_user != NOWHERE)
        add_linked_caller(&walk, event->register_mask, sample);
    else if (sample->registers.len > 0 && (event->fields & PP_PERF_STACK))
        add_unwound_frames(&walk, event, sample);
    if (sample->has_ip && (sample->ip != 0 || stack->len == FIRST))
        put_leaf(&walk, sample->ip, mode);
    if (sample->calls.len > 0 && walk.first_user != NOWHERE)
        replace_user_callers(&walk, sample->calls);
    return pp_list_frames(chains->stacks, stack->at + walk.leaf, stack->len - walk.leaf);
}

// The hash has no seed, so that a profile's size is the same at each reading. A collision costs no
// more than a stack.
pp_stack pp_stack_of_sample(pp_perf_chains *chains, const pp_perf_event *event,
                            const pp_perf_sample *sample, pp_perf_mode mode, pp_space process) {
    if (!sample->has_ip || sample->is_deferred || sample->calls.len > 0 ||
        sample->registers.len > 0)
        return make_stack(chains, event, sample, mode, process);
    uint64_t hash = pp_hash_bytes(pp_hash_word(process.newest, sample->ip), sample->chain.at,
                                  sample->chain.len);
    struct pp_known_stack *known = &chains->known_stacks[hash & chains->known_stacks_mask];
    uint32_t kernel = chains->machine->kernel.newest;
    if (known->stack == PP_EMPTY_STACK || known->ip != sample->ip ||
        known->process != process.newest || known->kernel != kernel || known->mode != mode ||
        !pp_equal(known->chain, sample->chain))
        *known = (struct pp_known_stack){
            sample->chain, sample->ip, process.newest,
            kernel,        mode,       make_stack(chains, event, sample, mode, process)};
    return known->stack;
}

uint32_t pp_locate_perf_frame(void *chains, uint32_t frame) {
    pp_perf_chains *self = chains;
    const uint64_t *key = pp_key(&self->frames, frame);
    const pp_perf_map *map = pp_map_numbered(self->machine, (uint32_t)key[MAP]);
    uint32_t mapping = pp_mapping_of_map(self->machine, (uint32_t)key[MAP]);
    if (map && map->mapping.has_functions)
        return pp_add_frame_at(builder_of(self), (pp_function){.name = map->mapping.filename},
                               (pp_line){0}, mapping, key[ADDRESS]);
    return pp_add_location(builder_of(self),
                           (pp_location){.address = key[ADDRESS], .mapping = mapping}, NULL);
}
