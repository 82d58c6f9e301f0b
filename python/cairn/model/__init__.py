"""Tasks that are one file with a `Model`, and submissions that are a `ModelNew`. docs/own-tasks.md describes them."""
