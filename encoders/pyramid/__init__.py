"""Encodings of the pyramid."""

ENCODINGS = ("perimeter", "binary", "onehot", "element")  # the default first
