"""The parts of tools/benchmark.py. Each `measure` yields rows of one table."""
