/* Runs sponge jobs side by side. Each pass gives every busy way its next block of input, permutes
 * them all, and hands out their output; a way whose job ends takes the next job in the queue.
 * Nothing here depends on the bytes hashed, only on their lengths and on what sinks return. */
#include "hash/scheduler.h"

#include <string.h>

#include "arch/vector/vec.h"
#include "generated/groups.h"
#include "seam/keccak_wide.h"

#define STRIDE PQKEM_MAX_WAYS
#define BLOCK_STRIDE 192 /* PQKEM_MAX_RATE, aligned */
#define SQUEEZING PQKEM_JOB_PARTS

/* How far a job has come. */
struct progress {
    struct pqkem_job *job;
    size_t offset; /* into the current part of the input, and then into the output */
    unsigned part; /* or SQUEEZING */
};

struct pqkem_scheduler {
    uint64_t states[PQKEM_KECCAK_LANES * STRIDE];
    uint8_t blocks[PQKEM_MAX_WAYS * BLOCK_STRIDE + 32];
    struct progress ways[PQKEM_MAX_WAYS];
    /* One job with withheld input may run at a time. While it lacks input it is parked here, out of
     * the way. */
    struct pqkem_job *partial;
    struct progress parked;
    uint64_t parked_state[PQKEM_KECCAK_LANES];
    struct pqkem_job *queue;
    struct pqkem_job **queue_end;
    void (*permute)(uint64_t *states, unsigned active, unsigned cpu);
    unsigned cpu;
    unsigned all;    /* a bit for each way */
    unsigned active; /* the ways that have a job */
};

_Static_assert(sizeof(struct pqkem_scheduler) <= PQKEM_SCHEDULER_BYTES, "see layout.py");

void pqkem_scheduler_open(struct pqkem_call *call)
{
    static const struct pqkem_keccak_wide *const group[] = PQKEM_GROUP_KECCAK_WIDE;
    const struct pqkem_keccak_wide *keccak = PQKEM_PICK(call, group);
    if (keccak == NULL) {
        return;
    }
    struct pqkem_scheduler *s = pqkem_take(call, sizeof *s);
    s->partial = s->parked.job = s->queue = NULL;
    s->queue_end = &s->queue;
    s->permute = keccak->permute;
    s->cpu = call->ctx->cpu;
    s->all = (1U << keccak->ways(s->cpu)) - 1;
    s->active = 0;
    call->scheduler = s;
}

void pqkem_scheduler_submit(struct pqkem_scheduler *s, struct pqkem_job *job)
{
    job->stage = PQKEM_JOB_SUBMITTED;
    job->next = NULL;
    *s->queue_end = job;
    s->queue_end = &job->next;
}

/* ---- Bytes in and out of one state, whose lanes are STRIDE apart ---- */

/* Left to themselves, compilers gather strided lanes into vectors, which is slower. */
static inline uint64_t scalar(uint64_t lane)
{
    __asm__("" : "+r"(lane));
    return lane;
}

static inline void xor_byte(uint64_t *state, size_t at, uint8_t byte)
{
    state[at / 8 * STRIDE] ^= (uint64_t)byte << at % 8 * 8;
}

VEC_INLINE void xor_lanes(uint64_t *state, const uint8_t *in, size_t count)
{
    VEC_UNROLL
    for (size_t i = 0; i < count; i++) {
        uint64_t word;
        memcpy(&word, in + 8 * i, 8);
        state[i * STRIDE] ^= scalar(word);
    }
}

VEC_INLINE void read_lanes(uint8_t *out, const uint64_t *state, size_t count)
{
    VEC_UNROLL
    for (size_t i = 0; i < count; i++) {
        const uint64_t word = scalar(state[i * STRIDE]);
        memcpy(out + 8 * i, &word, 8);
    }
}

/* A block has fewer than 32 lanes, so runs of 16, 8, 4, 2 and 1 cover any length without a loop. */
#define FOR_EACH_RUN(count, len)                           \
    VEC_UNROLL for (size_t step = 0, count = 16; step < 5; \
                    step++, (count) /= 2) if ((len)&8 * (count))

VEC_INLINE void xor_bytes(uint64_t *state, size_t at, const uint8_t *in, size_t len)
{
    for (; at % 8 != 0 && len > 0; len--) {
        xor_byte(state, at++, *in++);
    }
    state += at / 8 * STRIDE;
    if (len >= 8) {
        FOR_EACH_RUN (count, len) {
            xor_lanes(state, in, count);
            state += count * STRIDE;
            in += 8 * count;
        }
    }
    for (size_t i = 0; i < len % 8; i++) {
        *state ^= (uint64_t)in[i] << 8 * i;
    }
}

VEC_INLINE void read_bytes(uint8_t *out, const uint64_t *state, size_t len)
{
    FOR_EACH_RUN (count, len) {
        read_lanes(out, state, count);
        state += count * STRIDE;
        out += 8 * count;
    }
    for (size_t i = 0; i < len % 8; i++) {
        out[i] = (uint8_t)(*state >> 8 * i);
    }
}

/* ---- One way ---- */

/* Whether the next block of input is there. A withheld end holds back the padding too. */
static bool can_absorb(const struct progress *way)
{
    const struct pqkem_job *job = way->job;
    size_t left = 0;
    for (unsigned part = way->part; part < PQKEM_JOB_PARTS; part++) {
        left += job->in[part].len;
    }
    return job->withheld == 0 || left >= way->offset + job->withheld + PQKEM_SPONGE_RATE(job->kind);
}

static void absorb(struct progress *way, uint64_t *state)
{
    const struct pqkem_job *job = way->job;
    const size_t rate = PQKEM_SPONGE_RATE(job->kind);
    size_t at = 0;
    size_t offset = way->offset;
    for (unsigned part = way->part; part < PQKEM_JOB_PARTS; part++, offset = 0) {
        const size_t left = job->in[part].len - offset;
        if (left == 0) {
            continue;
        }
        const size_t len = left < rate - at ? left : rate - at;
        xor_bytes(state, at, job->in[part].bytes + offset, len);
        at += len;
        if (at == rate) {
            way->part = part;
            way->offset = offset + len;
            return;
        }
    }
    xor_byte(state, at, PQKEM_SPONGE_PADDING(job->kind));
    xor_byte(state, rate - 1, 0x80);
    way->part = SQUEEZING;
    way->offset = 0;
}

/* For a job without a sink. Returns whether the output is complete. */
static bool squeeze(struct progress *way, const uint64_t *state)
{
    const struct pqkem_job *job = way->job;
    const size_t rate = PQKEM_SPONGE_RATE(job->kind);
    const size_t left = job->out_len - way->offset;
    read_bytes(job->out + way->offset, state, left < rate ? left : rate);
    way->offset += rate;
    return left <= rate;
}

/* ---- Giving ways to jobs ---- */

static unsigned claim_way(struct pqkem_scheduler *s, struct progress progress)
{
    const unsigned w = (unsigned)__builtin_ctz(~s->active);
    s->active |= 1U << w;
    s->ways[w] = progress;
    return w;
}

static void start(struct pqkem_scheduler *s, struct pqkem_job **link)
{
    struct pqkem_job *job = *link;
    *link = job->next;
    if (job->next == NULL) {
        s->queue_end = link;
    }
    job->stage = PQKEM_JOB_RUNNING;
    uint64_t *state = s->states + claim_way(s, (struct progress){.job = job});
    VEC_UNROLL
    for (size_t i = 0; i < PQKEM_KECCAK_LANES; i++) {
        state[i * STRIDE] = 0;
    }
}

static void finish(struct pqkem_scheduler *s, unsigned w)
{
    struct pqkem_job *job = s->ways[w].job;
    job->stage = PQKEM_JOB_DONE;
    s->active &= ~(1U << w);
    if (job == s->partial) {
        s->partial = NULL;
    }
}

static void park(struct pqkem_scheduler *s, unsigned w)
{
    s->parked = s->ways[w];
    s->active &= ~(1U << w);
    for (size_t i = 0; i < PQKEM_KECCAK_LANES; i++) {
        s->parked_state[i] = scalar(s->states[i * STRIDE + w]);
    }
}

static void resume(struct pqkem_scheduler *s)
{
    const unsigned w = claim_way(s, s->parked);
    s->parked.job = NULL;
    for (size_t i = 0; i < PQKEM_KECCAK_LANES; i++) {
        s->states[i * STRIDE + w] = scalar(s->parked_state[i]);
    }
}

/* Free ways go to the parked job, then to the queue in order. */
static void fill(struct pqkem_scheduler *s)
{
    if (s->active != s->all && s->parked.job != NULL && can_absorb(&s->parked)) {
        resume(s);
    }
    for (struct pqkem_job **link = &s->queue; s->active != s->all && *link != NULL;) {
        struct pqkem_job *job = *link;
        if (job->withheld > 0) {
            if (s->partial != NULL || !can_absorb(&(struct progress){.job = job})) {
                link = &job->next;
                continue;
            }
            s->partial = job;
        }
        start(s, link);
    }
}

static void run_pass(struct pqkem_scheduler *s)
{
    for (unsigned rest = s->active; rest != 0; rest &= rest - 1) {
        const unsigned w = (unsigned)__builtin_ctz(rest);
        if (s->ways[w].part != SQUEEZING) {
            absorb(&s->ways[w], s->states + w);
        }
    }
    s->permute(s->states, s->active, s->cpu);

    /* All blocks are copied out before any sink runs: a vector load must wait for the narrower
     * stores that it overlaps to leave the pipeline. */
    unsigned sinks = 0;
    for (unsigned rest = s->active; rest != 0; rest &= rest - 1) {
        const unsigned w = (unsigned)__builtin_ctz(rest);
        struct progress *way = &s->ways[w];
        if (way->part != SQUEEZING) {
            if (way->job->withheld > 0 && !can_absorb(way)) {
                park(s, w);
            }
        } else if (way->job->sink != NULL) {
            read_bytes(s->blocks + (size_t)w * BLOCK_STRIDE, s->states + w,
                       PQKEM_SPONGE_RATE(way->job->kind));
            sinks |= 1U << w;
        } else if (squeeze(way, s->states + w)) {
            finish(s, w);
        }
    }
    for (; sinks != 0; sinks &= sinks - 1) {
        const unsigned w = (unsigned)__builtin_ctz(sinks);
        struct pqkem_job *job = s->ways[w].job;
        if (job->sink(job, s->blocks + (size_t)w * BLOCK_STRIDE)) {
            finish(s, w);
        }
    }
}

void pqkem_scheduler_wait(struct pqkem_scheduler *s, struct pqkem_job *job)
{
    if (job->withheld > 0) {
        __builtin_trap(); /* it could never finish */
    }
    /* A job that was not submitted goes first, since its caller has nothing else to do. */
    if (job->stage == PQKEM_JOB_NEW) {
        job->stage = PQKEM_JOB_SUBMITTED;
        job->next = s->queue;
        s->queue = job;
        if (job->next == NULL) {
            s->queue_end = &job->next;
        }
    }
    while (job->stage != PQKEM_JOB_DONE) {
        fill(s);
        run_pass(s);
    }
}
