"""Generators for the x86-64 and NEON backends."""
