"""Known-answer files, and checking a firmware against them."""
