"""Checks that compiled code runs in constant time and leaves no secret behind."""
