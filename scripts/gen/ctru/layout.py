"""Sizes and descriptors of CTRU and CNTR. The memory mirrors src/ctru."""

from gen.layout import Build, Layout, Memory, Row, group

SEED = 32
EXCHANGE = 128  # sizeof(struct exchange)
PREPARED_HEAD = 128  # sizeof(struct prepared)


def layout(row: Row) -> Layout:
    n, d, eta, f_bits = (row[key] for key in ("n", "d", "eta", "f_bits"))
    noisy = row["variant"] == "ctru"
    polynomial, noise, public_key = 2 * n, n * eta // 4, 3 * n // 2

    def memory(build: Build) -> Memory:
        # A scheduler stays for the whole call. Without one, each hash borrows a sponge.
        scheduler, borrowed = (build.hashing(), 0) if build.wide else (0, build.hashing())
        transform = polynomial if build.wide else 0
        seal = 2 * polynomial + build.take(noise << noisy) + borrowed
        encaps = scheduler + EXCHANGE + seal
        decrypt = 3 * polynomial + transform
        decaps = scheduler + build.take(EXCHANGE, build.job, SEED) + max(decrypt, seal)
        return Memory(
            keygen=scheduler + 3 * polynomial,
            encaps=encaps,
            decaps=decaps,
            check=0,
            prepare_public=0,
            prepare_secret=transform,
            encaps_prepared=encaps,
            decaps_prepared=decaps,
            prepared_public_key=PREPARED_HEAD + polynomial,
            prepared_secret_key=PREPARED_HEAD + 3 * polynomial,
        )

    return Layout(
        public_key=public_key,
        secret_key=n * f_bits // 8 + public_key + SEED,
        ciphertext=n * d // 8,
        shared_secret=SEED,
        keygen_random=2 * SEED,
        encaps_random=SEED,
        memory=memory,
        params={
            "n": n,
            "d": d,
            "eta": eta,
            "f_bits": f_bits,
            "noisy": str(noisy).lower(),
            "ring": group(f"ctru_ring{n}"),
            "product": group(f"ctru_product{n}"),
            "code": group(f"{row['variant']}_code{d}"),
            "binomial": group(f"cbd{eta}"),
            "key_packer": group("pack12"),
            "ciphertext_packer": group(f"pack{d}"),
            "secret_packer": group(f"pack{f_bits}"),
            "bytes": group("bytes"),
        },
    )
