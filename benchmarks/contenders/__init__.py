"""One module a library. Each has `run(work, seed)`, which returns the best fitness of each run."""
