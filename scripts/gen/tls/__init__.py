"""Generators for the elliptic curves of the TLS integration."""
