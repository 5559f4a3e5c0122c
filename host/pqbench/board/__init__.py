"""Boards, real and emulated: Zephyr builds, OpenOCD, Renode and serial ports."""
