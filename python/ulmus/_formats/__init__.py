"""The file formats that need Python's libraries. Each module has `read` and `write`."""
