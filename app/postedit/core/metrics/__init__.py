"""Edit metrics, each computed for many pairs of texts at once. Importing one loads numba."""
