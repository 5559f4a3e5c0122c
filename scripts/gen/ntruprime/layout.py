"""Sizes and parameters of an NTRU Prime set. The work area mirrors src/ntruprime."""

from gen.hash.sizes import AES_PUBLIC, SHA512
from gen.layout import Build, Layout, Memory, Row, group
from gen.ntruprime.radix import code_bytes
from gen.ntruprime.ring import P, Q

SMALL, WORDS, HASH, TOP = (P + 3) // 4, 4 * P, 32, 128
FULL, ROUNDED = code_bytes(Q), code_bytes((Q + 2) // 3)
# The structs of src/ntruprime, before alignment.
POLY, WIDE, SPECTRUM, PADDED_SMALL = 1536, 3072, 3204, 192
INVERSION = 12 * 640 + 6 * 192 + 2 * 576
SESSION = PADDED_SMALL + 1 + 3 * HASH
STREAMLINED_KEY, LPR_KEY = 3 * SMALL + FULL + HASH, SMALL + ROUNDED + 3 * HASH


def streamlined(build: Build) -> Memory:
    take = build.take
    spectrum, sha = take(SPECTRUM), take(SHA512[build.name])
    public = spectrum + take(HASH)
    product = WIDE + 2 * spectrum
    encaps = take(SESSION) + product
    decaps = take(SESSION, ROUNDED + HASH) + product
    return Memory(
        keygen=take(STREAMLINED_KEY, PADDED_SMALL, WIDE) + max(INVERSION, product),
        encaps=encaps,
        decaps=decaps,
        check=0,
        prepare_public=max(POLY, sha),
        prepare_secret=max(POLY, sha),
        encaps_prepared=encaps,
        decaps_prepared=decaps,
        prepared_public_key=public,
        prepared_secret_key=public + 2 * spectrum + take(HASH),
    )


def lpr(build: Build) -> Memory:
    take = build.take
    spectrum, aes = take(SPECTRUM), take(AES_PUBLIC[build.name])
    public = 2 * spectrum + take(HASH)
    product = WIDE + 2 * spectrum
    ciphertext = take(ROUNDED + TOP + HASH)
    return Memory(
        keygen=take(LPR_KEY, PADDED_SMALL) + product + aes,
        encaps=take(SESSION) + product + aes,
        decaps=take(SESSION) + ciphertext + product + aes,
        check=0,
        prepare_public=WIDE + aes,
        prepare_secret=WIDE + aes,
        encaps_prepared=take(SESSION) + product,
        decaps_prepared=take(SESSION) + ciphertext + product,
        prepared_public_key=public,
        prepared_secret_key=public + spectrum + take(HASH),
    )


def layout(row: Row) -> Layout:
    if (row["p"], row["q"]) != (P, Q):
        raise ValueError(f"the NTRU Prime kernels serve only p = {P} and q = {Q}")
    if not 224 <= row["w"] <= 288:
        raise ValueError("the NTRU Prime sorts serve only weights from 224 to 288")
    quotient = row["variant"] == "streamlined"
    kernels = ["ring", "maps", "sort", "radix", *(["divsteps", "ternary"] if quotient else ["lpr"])]
    params: dict[str, object] = {name: group(f"ntruprime_{name}") for name in kernels}
    params |= {"pack2": group("pack2"), "bytes": group("bytes"), "weight": row["w"]}
    if quotient:
        return Layout(
            public_key=FULL,
            secret_key=STREAMLINED_KEY,
            ciphertext=ROUNDED + HASH,
            shared_secret=HASH,
            keygen_random=2 * WORDS + SMALL,
            encaps_random=WORDS,
            memory=streamlined,
            params=params,
            family_symbol="pqkem_ntruprime_streamlined",
        )
    return Layout(
        public_key=HASH + ROUNDED,
        secret_key=LPR_KEY,
        ciphertext=ROUNDED + TOP + HASH,
        shared_secret=HASH,
        keygen_random=WORDS + 2 * HASH,
        encaps_random=HASH,
        memory=lpr,
        params=params,
        family_symbol="pqkem_ntruprime_lprime",
    )
