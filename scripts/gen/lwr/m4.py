"""The Cortex-M4 kernels of the three rings, and their groups."""

from gen.common import SRC, notice
from gen.lwr.m4_code import Code
from gen.lwr.m4_multiply import Multiply, roots
from gen.lwr.m4_plan import PLANS, Plan
from gen.lwr.m4_transform import Transform

PRODUCT = "void *sum, const void *poly, const void *factor"
SIGNATURES = {
    "transform": "void *poly",
    "transform_secret": "void *factor",
    "inverse": "void *sum",
    "multiply": PRODUCT,
    "multiply_add": PRODUCT,
    "expand": "void *factor, const uint8_t *packed",
    "transform_packed": "void *poly, const uint8_t *packed",
}


def assembly(plan: Plan) -> str:
    code, prefix = Code(), f"pqkem_lwr{plan.name}"
    transform = Transform(code, plan)
    transform.forward(prefix)
    transform.inverse(prefix)
    Multiply(code, plan, accumulate=False).write(f"{prefix}_multiply_m4", f"{prefix}_roots")
    if plan.ring.terms > 1:
        Multiply(code, plan, accumulate=True).write(f"{prefix}_multiply_add_m4", f"{prefix}_roots")
    code.table(f"{prefix}_roots", roots(plan), 8)
    return (
        f"/* {notice(__name__)}\n *\n"
        f" * The kernels of seam/lwr.h for n = {plan.ring.n}, modulo q = {plan.q}.\n"
        " * Transformed values are words, odd coefficients in the lower half of a buffer and even\n"
        " * ones in the upper. Sums are scaled by 2^-32. Magnitudes are at most\n"
        f" * {plan.public_bound} (public), {plan.secret_bound} (factors) and "
        f"{plan.sum_bound} (sums).\n"
        " * Each kernel uses 36 bytes of stack, or 68 without an FPU. */\n"
        '#include "arch/m4/asm.inc"\n' + "\n".join(code.lines) + "\n"
    )


def group(plan: Plan, text: str) -> str:
    prefix = f"pqkem_lwr{plan.name}"
    names = {k: f"{prefix}_{k}_m4" for k in SIGNATURES if f"{prefix}_{k}_m4" in text}
    fields = {"factor_bytes": 4 * plan.ring.n, **names}
    return (
        "\n"
        + "".join(f"void {name}({SIGNATURES[k]});\n" for k, name in names.items())
        + f"\nconst struct pqkem_lwr_ring {prefix}_m4 = {{\n"
        + "".join(f"    .{k} = {value},\n" for k, value in fields.items())
        + "};\n"
    )


def files() -> dict[str, str]:
    texts = {plan: assembly(plan) for plan in PLANS}
    groups = "".join(group(plan, text) for plan, text in texts.items())
    return {
        f"{SRC}/arch/m4/lwr/rings.c": f'/* {notice(__name__)} */\n#include "seam/lwr.h"\n{groups}',
        **{f"{SRC}/arch/m4/lwr/ring{plan.name}.S": text for plan, text in texts.items()},
    }
