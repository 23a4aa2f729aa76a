"""Measures the installed command. See docs/benchmarks.md."""
