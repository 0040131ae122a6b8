"""Formulas out and results back in: export, decode and proofs. Each is a tap on an ordinary run."""
