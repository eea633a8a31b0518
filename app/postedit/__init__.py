"""A web workbench for post-editing machine translation."""
