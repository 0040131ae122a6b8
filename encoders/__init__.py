"""How a puzzle becomes formulas, and a solution becomes an answer."""
