"""Prints the table of sets in docs/schemes.md."""

from failure import estimates, exact
from gen.table import Set, all_sets

# log2 of the failure rate that each set's standard or paper gives.
CLAIMED = {
    "ml-kem": (-138.8, -164.8, -174.8),
    "kyber": (-139, -164, -174),
    "oskr": (-142.8, -168.8, -178.7),
    "okai": (-85.3, -132.7, -216.2),
    "aigis": (-81.9, -128.7, -211.8),
    "saber": (-120, -136, -165),
    "sable": (-139, -143, -208),
    "florete": (None, -131, None),
    "espada": (None, -167, None),
    "ctru": (-143, -184, -195),
    "cntr": (-170, -230, -291),
}


def rates(s: Set) -> tuple[str, str]:
    """The claimed rate and ours. NTRU Prime's bounds rule failures out."""
    if s.family == "ntruprime":
        return "never", "never"
    claims = next(claims for scheme, claims in CLAIMED.items() if scheme in s.name)
    if s.family == "ctru" or s.name == "florete":
        ours = f"about {(estimates.ctru if s.family == 'ctru' else estimates.florete)(s.row):.0f}"
    else:
        ours = f"{(exact.lwr if s.family == 'lwr' else exact.module_lwe)(s.row):.1f}"
    return str(claims[s.row["level"] // 2]), ours


def table() -> str:
    lines = [
        "| Set | Status | Level | Public key | Ciphertext | Secret key | Shared secret "
        "| Failure, claimed | Failure, recomputed |",
        "|---|---|--:|--:|--:|--:|--:|--:|--:|",
    ]
    for s in all_sets():
        sizes = (
            s.layout.public_key,
            s.layout.ciphertext,
            s.layout.secret_key,
            s.layout.shared_secret,
        )
        cells = f"`{s.name}`", s.row["status"], s.row["level"], *sizes, *rates(s)
        lines.append(f"| {' | '.join(map(str, cells))} |")
    return "\n".join(lines)


if __name__ == "__main__":
    print(table())
