"""Writes the Cortex-M4 kernels and their tables."""

from gen.common import SRC, c_array, notice
from gen.ctru.field import DEGREES
from gen.ctru.m4 import blocks, code, product, ring
from gen.ctru.m4.assembler import Function

FOLDER = f"{SRC}/arch/m4/ctru"


def assembly(functions: list[Function]) -> str:
    body = "\n".join(function.text() for function in functions)
    return f'/* {notice(__name__)} */\n#include "arch/m4/asm.inc"\n\n{body}'


def arrays(prefix: str, tables: dict[str, list[int]]) -> str:
    return "".join(
        "\n" + c_array(f"const uint32_t {prefix}_{name}_table[]", (f"0x{w:08X}" for w in words))
        for name, words in tables.items()
    )


def files() -> dict[str, str]:
    result = {f"{FOLDER}/code.S": assembly(code.kernels())}
    tables = arrays("pqkem_ctru_m4_ring", ring.tables())
    for n in DEGREES:
        prefix = f"pqkem_ctru_m4_ring{n}"
        functions, bound = ring.transforms(prefix, n)
        functions += [blocks.multiply(f"{prefix}_multiply", n, bound)]
        result[f"{FOLDER}/ring{n}.S"] = assembly(functions + blocks.divide(prefix, n, bound))
        prefix = f"pqkem_ctru_m4_product{n}"
        result[f"{FOLDER}/product{n}.S"] = assembly(product.kernels(prefix, n))
        tables += arrays(prefix, product.tables(n))
    result[f"{FOLDER}/tables.c"] = f"/* {notice(__name__)} */\n#include <stdint.h>\n{tables}"
    return result
