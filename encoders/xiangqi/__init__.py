"""Encodings of Xiangqi."""

ENCODINGS = ("sweep", "route", "horizon")  # the default first
