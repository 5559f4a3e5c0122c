"""Sizes, work areas and params of the LWR sets. The sums follow the takes in src/lwr."""

from gen.layout import Build, Layout, Memory, Row, group

SEED = 32
FACTORS_KEPT = 5  # as in src/lwr/packing.c


def factor_bytes(n: int, build: Build) -> int:
    """The largest factor_bytes among the build's kernels for the ring."""
    if build.wide:
        return 9 * n if n == 256 else 8 * n
    return 288 if build.name == "portable" and n == 64 else 4 * n


def memory(row: Row, build: Build) -> Memory:
    n, rank, take = row["n"], row["rank"], build.take
    poly, factor = 4 * n, factor_bytes(n, build)
    packs_secret = n == 64 and not build.wide
    sponge = take(build.sponge)
    # A wide backend keeps its scheduler for the whole call; any other borrows a sponge for a job.
    scheduler = build.hashing() if build.wide else 0
    hashing = 0 if build.wide else build.hashing()

    def stream(length: int) -> int:
        return take(build.job, length) if build.wide else sponge

    matrix = stream(rank * rank * n * row["eq"] // 8)
    noise = stream(rank * n * row["eta"] // 4)
    loading = take(rank * poly if build.wide else poly * (rank > 1))
    factors = take(rank * factor)
    product = take(poly) + loading

    columns = factors + product if build.wide else take(rank * poly, factor) + loading
    keygen = take(2 * SEED) + noise + matrix + columns
    own_factors = factors
    if packs_secret:
        own_factors = take(FACTORS_KEPT * factor, (rank - FACTORS_KEPT) * n // 2, factor)
    if build.wide:
        encrypt = matrix + own_factors + take(poly) + max(noise, loading)
    else:
        encrypt = own_factors + sponge + product
    encrypt_prepared = factors + take(poly) + noise
    exchange = take(4 * SEED, build.job)
    prepared_public = 2 * SEED + (rank + 1) * rank * poly
    return Memory(
        keygen=scheduler + keygen,
        encaps=scheduler + exchange + encrypt,
        decaps=scheduler + exchange + encrypt,
        check=0,
        prepare_public=scheduler + max(matrix, hashing),
        prepare_secret=scheduler + matrix,
        encaps_prepared=scheduler + exchange + encrypt_prepared,
        decaps_prepared=scheduler + exchange + max(encrypt_prepared, product),
        prepared_public_key=prepared_public,
        prepared_secret_key=prepared_public + rank * factor + 4,
    )


def layout(row: Row) -> Layout:
    n, rank = row["n"], row["rank"]
    widths = {
        "matrix": row["eq"],
        "rounded": row["ep"],
        "masked": row["ec"],
        "message": row["message_bits"],
        "secret": row["es"],
    }
    vector = rank * n * row["ep"] // 8
    return Layout(
        public_key=vector + SEED,
        secret_key=rank * n * row["es"] // 8 + vector + 3 * SEED,
        ciphertext=vector + n * row["ec"] // 8,
        shared_secret=SEED,
        keygen_random=3 * SEED,
        encaps_random=SEED,
        memory=lambda build: memory(row, build),
        params={
            "ring": group(f"lwr{n}" + "_small" * (n == 256 and row["es"] == 2)),
            "binomial": group(f"cbd{row['eta']}"),
            "packing": "&pqkem_lwr_packing" if n == 64 else "NULL",
            **{k: f"{{{group(f'pack{w}')}, {n * w // 8}, {w}}}" for k, w in widths.items()},
            "n": n,
            "noise_bytes": n * row["eta"] // 4,
            "rank": rank,
        },
    )
