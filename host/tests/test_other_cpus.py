"""Portable C on CPUs that have no backend of their own."""

import pytest

from library import SETS

full = pytest.mark.full


def verify_cortex_m0(pqbench, compiler, level, *choice):
    """Cortex-M0 has no conditional instructions, so a compiler's every choice is a branch."""
    build = "--backend", "portable", "--no-fpu", "--compiler", compiler
    flags = f"--cflags=-{level} -mcpu=cortex-m0"
    done = pqbench("verify", *build, flags, "--secrets", 4, *choice, timeout=3600)
    return done.stdout.count("\nok ")


def test_cortex_m0_takes_no_secret_branch(pqbench):
    choice = "--scheme", "ml-kem-512", "--scheme", "ctru-768"
    assert verify_cortex_m0(pqbench, "clang", "O2", *choice) == 2


@full
@pytest.mark.parametrize("level", ["O2", "Os"])
@pytest.mark.parametrize("compiler", ["arm-none-eabi-gcc", "clang"])
def test_cortex_m0_with_each_compiler(pqbench, compiler, level):
    assert verify_cortex_m0(pqbench, compiler, level, "--all") == len(SETS)
