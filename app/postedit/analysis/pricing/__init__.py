"""Prices, in exact arithmetic. The test follows Scansani and Mhedhbi (2020); each figure keeps its working."""
