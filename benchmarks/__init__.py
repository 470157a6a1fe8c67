"""Measurements behind `make bench`, `make soak` and `make match`. Not part of the wheel."""
