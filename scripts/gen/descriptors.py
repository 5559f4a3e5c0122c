"""All that lists the sets: size macros, descriptors, Kconfig, CMake and the harness's list."""

import json

from gen.common import MODULE, SRC, c_header, notice
from gen.layout import HOST, M4, PORTABLE, VECTOR, Memory
from gen.table import Set, all_sets

OPERATIONS = Memory._fields[:-2]


def sizes(s: Set) -> dict[str, int]:
    fields = "public_key secret_key ciphertext shared_secret seed keygen_random encaps_random"
    return {f"{field}_bytes": getattr(s.layout, field) for field in fields.split()}


def memory(s: Set) -> dict[str, list[int]]:
    """For each kind of memory, its bytes in the portable, m4 and vector builds."""
    builds = [
        [
            max(needs) + group[0].align - 1
            for needs in zip(*map(s.layout.memory, group), strict=True)
        ]
        for group in ([PORTABLE], [M4], [VECTOR, HOST])
    ]
    names = [f"{op}_work_bytes" for op in OPERATIONS]
    names += ["prepared_public_bytes", "prepared_secret_bytes"]
    total = {"work_bytes": [max(build[: len(OPERATIONS)]) for build in builds]}
    return total | {name: [build[i] for build in builds] for i, name in enumerate(names)}


def macros(s: Set) -> str:
    values: dict[str, object] = dict(sizes(s))
    values |= {k: f"PQKEM_PER_BUILD({', '.join(map(str, v))})" for k, v in memory(s).items()}
    lines = [f"/* {s.name}: {s.row['status']} */", f"extern const struct pqkem_set {s.symbol};"]
    return "\n".join(lines + [f"#define {s.macro}_{k.upper()} {v}" for k, v in values.items()])


def descriptor(s: Set) -> str:
    fields: dict[str, object] = {
        "name": f'"{s.name}"',
        "maturity": "PQKEM_" + s.row["status"].upper().replace("-", "_"),
    }
    scalars = [*sizes(s), "prepared_public_bytes", "prepared_secret_bytes", "work_bytes"]
    fields |= {name: f"{s.macro}_{name.upper()}" for name in scalars}
    work = "".join(f"\n        {s.macro}_{op.upper()}_WORK_BYTES," for op in OPERATIONS)
    fields["operation_work_bytes"] = f"{{{work}\n    }}"
    fields["family"] = "&" + (s.layout.family_symbol or f"pqkem_{s.family}")
    fields["params"] = f"&{s.symbol}_params"
    params = "".join(f"    .{k} = {v},\n" for k, v in s.layout.params.items())
    body = "".join(f"    .{k} = {v},\n" for k, v in fields.items())
    return (
        f"#ifdef {enable(s)}\n"
        f"static const struct pqkem_{s.family}_params {s.symbol}_params = {{\n{params}}};\n"
        f"const struct pqkem_set {s.symbol} = {{\n{body}}};\n#endif\n"
    )


def enable(s: Set) -> str:
    return s.macro.replace("PQKEM_", "PQKEM_ENABLE_")


def descriptors(sets: list[Set]) -> str:
    includes = "".join(
        f'#ifdef PQKEM_WITH_{family.upper()}\n#include "{family}/{family}.h"\n#endif\n'
        for family in dict.fromkeys(s.family for s in sets)
    )
    listed = "".join(f"#ifdef {enable(s)}\n    &{s.symbol},\n#endif\n" for s in sets)
    return (
        f'/* {notice(__name__)} */\n#include <pqkem/pqkem.h>\n\n#include "generated/groups.h"\n'
        f"{includes}\n" + "\n".join(map(descriptor, sets)) + "\n"
        f"static const struct pqkem_set *const sets[] = {{\n{listed}    NULL,\n}};\n\n"
        "const struct pqkem_set *pqkem_set_at(size_t index)\n{\n"
        "    return index < sizeof sets / sizeof sets[0] ? sets[index] : NULL;\n}\n"
    )


def kconfig(s: Set) -> str:
    lines = [f"config {s.macro}", f'\tbool "{s.name} ({s.row["status"]})"']
    if s.name == "ml-kem-768":
        lines.append("\tdefault y")
    if s.row["status"] == "benchmark-only":
        lines.append("\tdepends on PQKEM_ALLOW_BENCHMARK_ONLY")
    return "\n".join(lines) + "\n"


def cmake(sets: list[Set]) -> str:
    lines = [f"# {notice(__name__)}", f"set(PQKEM_ALL_SETS {' '.join(s.name for s in sets)})"]
    for s in sets:
        lines.append(f"set(PQKEM_FAMILY_OF_{s.name} {s.family})")
        lines.append(f"set(PQKEM_STATUS_OF_{s.name} {s.row['status']})")
    return "\n".join(lines) + "\n"


def listing(s: Set) -> dict[str, object]:
    parameters = {k: v for k, v in s.row.items() if k not in ("status", "level")}
    builds = {
        k: dict(zip(("portable", "m4", "vector"), v, strict=True)) for k, v in memory(s).items()
    }
    head = {"name": s.name, "family": s.family, "status": s.row["status"], "level": s.row["level"]}
    return {**head, **sizes(s), "parameters": parameters, "memory": builds}


def files() -> dict[str, str]:
    sets = all_sets()
    header = (
        "/* Include <pqkem/pqkem.h>, not this file. Only the sets that the build enables link. */\n"
        '#ifdef __cplusplus\nextern "C" {\n#endif\n\n'
        + "\n\n".join(map(macros, sets))
        + "\n\n#ifdef __cplusplus\n}\n#endif"
    )
    rows = ",\n".join(json.dumps(listing(s)) for s in sets)
    return {
        f"{MODULE}/include/pqkem/sets.h": c_header(__name__, "PQKEM_SETS_H", header),
        f"{SRC}/generated/sets.c": descriptors(sets),
        f"{MODULE}/Kconfig.sets": f"# {notice(__name__)}\n\n" + "\n".join(map(kconfig, sets)),
        f"{MODULE}/cmake/sets.cmake": cmake(sets),
        "host/pqbench/data/sets.json": f"[\n{rows}\n]\n",
    }
