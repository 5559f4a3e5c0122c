"""The constants of P-256 (NIST SP 800-186), in Montgomery form."""

from gen.tls.text import banner, words

P = 2**256 - 2**224 + 2**192 + 2**96 - 1
ORDER = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551
B = 0x5AC635D8AA3A93E7B3EBBD55769886BC651D06B0CC53B0F63BCE3C3E27D2604B
GENERATOR = (
    0x6B17D1F2E12C4247F8BCE6E563A440F277037D812DEB33A0F4A13945D898C296,
    0x4FE342E2FE1A7F9B8EE7EB4A7C0F9E162BCE33576B315ECECBB6406837BF51F5,
)
R = 2**256


def _number(value: int) -> str:
    return f"{{{{{words(value)}}}}}"


def _structure(declaration: str, members: list[str]) -> str:
    return (
        f"\nstatic const {declaration} = {{\n" + "".join(f" {each},\n" for each in members) + "};\n"
    )


def _modulus(name: str, value: int) -> str:
    members = [_number(value), _number(R * R % value), f"0x{-pow(value, -1, 2**32) % 2**32:08X}"]
    return _structure(f"struct modulus {name}", members)


def files() -> dict[str, str]:
    text = (
        banner(__name__)
        + _modulus("field", P)
        + _modulus("order", ORDER)
        + _structure("number curve_b", [f"{{{words(B * R % P)}}}"])
        + _structure("struct point generator", [_number(each * R % P) for each in (*GENERATOR, 1)])
    )
    return {"modules/pqkem/tls/p256/constants.inc": text}
