"""CTRU and CNTR."""
