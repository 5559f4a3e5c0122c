"""Builds the benchmark firmware and talks to it. docs/protocol.md describes what is said."""
