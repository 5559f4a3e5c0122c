/* Keccak-f[1600] on 64-bit lanes (FIPS 202). */
#include "seam/keccak.h"

#include "core/bytes.h"

static uint64_t rotate(uint64_t lane, unsigned by)
{
    return lane << by | lane >> (-by & 63);
}

static void permute(uint64_t a[PQKEM_KECCAK_LANES], unsigned cpu)
{
    (void)cpu;
    unsigned lfsr = 1;
    for (unsigned round = 0; round < 24; round++) {
        uint64_t c[5];
        for (unsigned x = 0; x < 5; x++) {
            c[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
        }
#pragma GCC unroll 25
        for (unsigned i = 0; i < 25; i++) {
            a[i] ^= c[(i + 4) % 5] ^ rotate(c[(i + 1) % 5], 1);
        }
        uint64_t moving = a[1];
#pragma GCC unroll 24
        for (unsigned t = 0, x = 1, y = 0; t < 24; t++) {
            const unsigned next = (2 * x + 3 * y) % 5;
            x = y;
            y = next;
            const uint64_t displaced = a[x + 5 * y];
            a[x + 5 * y] = rotate(moving, (t + 1) * (t + 2) / 2 % 64);
            moving = displaced;
        }
        for (unsigned y = 0; y < 25; y += 5) {
            for (unsigned x = 0; x < 5; x++) {
                c[x] = a[y + x];
            }
#pragma GCC unroll 5
            for (unsigned x = 0; x < 5; x++) {
                a[y + x] = c[x] ^ (~c[(x + 1) % 5] & c[(x + 2) % 5]);
            }
        }
        for (unsigned j = 0; j < 7; j++) {
            a[0] ^= (uint64_t)(lfsr & 1) << ((1U << j) - 1);
            lfsr = (lfsr << 1) ^ ((lfsr >> 7) * 0x171);
        }
    }
}

static void absorb(uint64_t *lanes, const uint8_t *in, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        lanes[i] ^= pqkem_load64(in + 8 * i);
    }
}

static void extract(uint8_t *out, const uint64_t *lanes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        pqkem_store64(out + 8 * i, lanes[i]);
    }
}

const struct pqkem_keccak pqkem_keccak_portable = {permute, absorb, extract};
