"""NTRU Prime: sizes, tables and Cortex-M4 assembly."""
