"""Builds, checks, measures and reports the pqkem library."""
