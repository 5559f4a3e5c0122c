"""Generators for Saber, Sable, Florete and Espada."""
