"""Counts instructions and models cycles of an AArch64 program, with no Arm CPU."""
