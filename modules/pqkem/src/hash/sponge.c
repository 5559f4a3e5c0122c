#include "hash/sponge.h"

#include <string.h>

#include "generated/groups.h"

static const struct pqkem_keccak *const keccak[PQKEM_SLOTS] = PQKEM_GROUP_KECCAK;

void pqkem_sponge_start(const struct pqkem_call *call, struct pqkem_sponge *sponge,
                        enum pqkem_sponge_kind kind)
{
    memset(sponge->state, 0, sizeof sponge->state);
    sponge->keccak = PQKEM_PICK(call, keccak);
    sponge->cpu = call->ctx->cpu;
    sponge->kind = (uint16_t)kind;
    sponge->position = 0;
}

/* How many of `len` bytes to move next: whole lanes up to the block's end, or part of one lane. */
static size_t next_piece(const struct pqkem_sponge *sponge, size_t len)
{
    const size_t offset = sponge->position % 8;
    const size_t room = PQKEM_SPONGE_RATE(sponge->kind) - sponge->position;
    if (offset == 0 && len >= 8) {
        return (len < room ? len : room) & ~(size_t)7;
    }
    return len < 8 - offset ? len : 8 - offset;
}

static void absorb_piece(struct pqkem_sponge *sponge, size_t at, const uint8_t *in, size_t len)
{
    if (len >= 8) {
        sponge->keccak->absorb(&sponge->state[at / 8], in, len / 8);
    } else {
        uint8_t lane[8] = {0};
        memcpy(lane + at % 8, in, len);
        sponge->keccak->absorb(&sponge->state[at / 8], lane, 1);
    }
}

static void permute_if_full(struct pqkem_sponge *sponge)
{
    if (sponge->position == PQKEM_SPONGE_RATE(sponge->kind)) {
        sponge->keccak->permute(sponge->state, sponge->cpu);
        sponge->position = 0;
    }
}

void pqkem_sponge_absorb(struct pqkem_sponge *sponge, const uint8_t *in, size_t len)
{
    while (len > 0) {
        const size_t piece = next_piece(sponge, len);
        absorb_piece(sponge, sponge->position, in, piece);
        sponge->position += (uint16_t)piece;
        in += piece;
        len -= piece;
        permute_if_full(sponge);
    }
}

void pqkem_sponge_finish(struct pqkem_sponge *sponge)
{
    const uint8_t first = PQKEM_SPONGE_PADDING(sponge->kind);
    const uint8_t last = 0x80;
    absorb_piece(sponge, sponge->position, &first, 1);
    sponge->position = (uint16_t)PQKEM_SPONGE_RATE(sponge->kind);
    absorb_piece(sponge, sponge->position - 1U, &last, 1);
}

void pqkem_sponge_squeeze(struct pqkem_sponge *sponge, uint8_t *out, size_t len)
{
    while (len > 0) {
        permute_if_full(sponge);
        const size_t piece = next_piece(sponge, len);
        const uint64_t *lanes = &sponge->state[sponge->position / 8];
        if (piece >= 8) {
            sponge->keccak->extract(out, lanes, piece / 8);
        } else {
            uint8_t lane[8];
            sponge->keccak->extract(lane, lanes, 1);
            memcpy(out, lane + sponge->position % 8, piece);
        }
        sponge->position += (uint16_t)piece;
        out += piece;
        len -= piece;
    }
}
