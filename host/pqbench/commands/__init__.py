"""One module per command. Its docstring is the summary and its `command` is the Typer function."""
