"""One module per file format: bytes to core types and back."""
