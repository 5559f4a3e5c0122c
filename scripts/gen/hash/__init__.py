"""Generators of the hashing constants and assembly."""
