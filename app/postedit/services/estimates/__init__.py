"""Estimates of effort, and calibrated ratings. `files` and `learning` load the analysis: keep them out of requests."""
