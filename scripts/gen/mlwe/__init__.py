"""The Module-LWE family."""
