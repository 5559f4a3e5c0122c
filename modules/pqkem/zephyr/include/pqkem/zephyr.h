/* A random source for pqkem_init, from Zephyr's cryptographic generator. An application that brings
 * its own source, or draws nothing, need not include this file. */
#ifndef PQKEM_ZEPHYR_H
#define PQKEM_ZEPHYR_H

#include <zephyr/random/random.h>

#include <pqkem/pqkem.h>

#if defined(CONFIG_TEST_CSPRNG_GENERATOR) || defined(CONFIG_FAKE_ENTROPY_NATIVE_SIM) || \
    defined(CONFIG_FAKE_ENTROPY_NATIVE_POSIX) ||                                        \
    (defined(CONFIG_TEST_RANDOM_GENERATOR) && !defined(CONFIG_ENTROPY_HAS_DRIVER))
#ifndef CONFIG_PQKEM_ALLOW_TEST_RANDOM
#error "pqkem: keys would come from a test generator. Enable the board's RNG, or for a test, \
set CONFIG_PQKEM_ALLOW_TEST_RANDOM=y."
#endif
#elif !defined(CONFIG_ENTROPY_HAS_DRIVER)
#error "pqkem: there is no entropy driver. Enable the board's RNG in a devicetree overlay, \
such as: &rng { status = \"okay\"; };"
#endif

/* A pqkem_random_fn. It ignores its first argument, and any thread may call it. */
static inline int pqkem_zephyr_random(void *unused, uint8_t *out, size_t len)
{
    (void)unused;
#if defined(CONFIG_ENTROPY_HAS_DRIVER) || defined(CONFIG_TEST_CSPRNG_GENERATOR)
    return sys_csrand_get(out, len);
#else
    sys_rand_get(out, len); /* Zephyr 3.7 has no sys_csrand_get for tests */
    return 0;
#endif
}

#endif
