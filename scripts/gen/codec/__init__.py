"""Bit packing and binomial sampling."""
