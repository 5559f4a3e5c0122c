"""The Cortex-M4 kernels of CTRU and CNTR."""
