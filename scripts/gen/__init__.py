"""Generators of tables, descriptors and assembly. A module with `files()` is one of them."""
