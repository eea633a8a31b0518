"""Engine tests, the catalogue, quotes and pay."""
