"""The three rings, and their constants for Plantard arithmetic (portable and Cortex-M4 code)."""

from dataclasses import dataclass

from gen.common import SRC, bit_reverse, c_array, c_header, centred, notice


@dataclass(frozen=True)
class Ring:
    q: int
    zeta: int  # a primitive 256th root of unity

    @property
    def bits(self) -> int:
        return self.q.bit_length()

    def twiddle(self, node: int) -> int:
        """The factor of a butterfly. Node 1 is the first layer; node m splits into 2m and 2m + 1."""
        return pow(self.zeta, bit_reverse(node, 7), self.q)

    def stored(self, w: int) -> int:
        """The word by which to multiply so that a Plantard reduction gives a product with w."""
        return centred(-w * 2**32, self.q) * pow(self.q, -1, 2**32) % 2**32

    def forward(self, node: int) -> list[int]:
        """Two layers on (a, b, c, d): the factor of c, and those of (b, d) in each half."""
        z, z0, z1 = (self.twiddle(m) for m in (node, 2 * node, 2 * node + 1))
        return [z, z0, z0 * z, z1, -z1 * z]

    def inverse(self, node: int) -> list[int]:
        """Their undoing: the factor that gives c, and those of the differences for b and for d."""
        z, z0, z1 = (pow(self.twiddle(m), -1, self.q) for m in (node, 2 * node, 2 * node + 1))
        return [z, z0, z1, z0 * z, -z1 * z]

    @property
    def last_layer(self) -> list[int]:
        """The inverse's last factors, which also remove 2^7 and the scale of a product."""
        scale = -(2**32) * pow(128, -1, self.q)
        return [scale, scale * pow(self.twiddle(1), -1, self.q)]

    @property
    def roots(self) -> list[int]:
        return [centred(-(2**32) * self.twiddle(64 + i), self.q) for i in range(64)]


RINGS = [Ring(3329, 17), Ring(7681, 3844), Ring(12289, 1260)]
PASSES = [range(2, 4), range(8, 16), range(32, 64)]


def files() -> dict[str, str]:
    header = ["#include <stdint.h>"]
    source = [f'/* {notice(__name__)} */\n#include "generated/mlwe_tables.h"\n']
    for ring in RINGS:
        prefix = f"pqkem_mlwe_q{ring.q}"
        forward = [
            ring.twiddle(1),
            *(w for nodes in PASSES for m in nodes for w in ring.forward(m)),
        ]
        inverse = [w for nodes in PASSES[::-1] for m in nodes for w in ring.inverse(m)]
        constants = {
            "ONE": ring.stored(1),
            "UNSCALE": ring.stored(-(2**32)),
            "Q_INVERSE": pow(ring.q, -1, 2**32),
        }
        header.append("")
        header += [f"#define {prefix}_{name} {value:#010x}U" for name, value in constants.items()]
        tables: dict[str, list[str]] = {
            f"uint32_t {prefix}_forward": [f"{ring.stored(w):#010x}" for w in forward],
            f"uint32_t {prefix}_inverse": [
                f"{ring.stored(w):#010x}" for w in inverse + ring.last_layer
            ],
            f"int16_t {prefix}_roots": [str(root) for root in ring.roots],
        }
        for name, values in tables.items():
            header.append(f"extern const {name}[{len(values)}];")
            source.append(c_array(f"_Alignas(4) const {name}[{len(values)}]", values))
    return {
        f"{SRC}/generated/mlwe_tables.h": c_header(
            __name__, "PQKEM_GENERATED_MLWE_TABLES_H", "\n".join(header)
        ),
        f"{SRC}/arch/portable/mlwe/tables.c": "\n".join(source),
    }
