"""The Cortex-M4 cycle model, which docs/m4-model.md describes."""
