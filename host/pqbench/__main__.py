"""Entry point for `python -m pqbench`."""

from pqbench.cli import main

main()
