"""Reproduces the tables and figures of both papers with `ulmus evaluate`."""
