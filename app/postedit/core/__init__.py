"""Events, replay, timing, edit metrics and ratings: plain data, pure functions."""
