"""Kernels that are generated, run, and then given to the command."""
