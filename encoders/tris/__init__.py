"""Encodings of Tris."""

ENCODINGS = ("pump", "strip", "grid", "grid-flow", "grid-cuts")  # the default first
