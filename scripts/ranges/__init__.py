"""Proves the ranges and the results of compiled kernels. docs/ranges.md has the method."""
