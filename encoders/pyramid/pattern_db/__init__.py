"""The pattern databases of `horn` and `perimeter`. Start with colourings.py and patterns.py, which both use.

buckets.py builds the hashed database of `horn`, and lookup.py states it as clauses. table.py builds the sorted database
of `perimeter`.
"""
