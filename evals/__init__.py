"""Scoring each step on a file of cases, and the benchmarks."""
