"""The reference's jobs. Each module is one, with a function `run(program, request, job)` that gives the reply."""
