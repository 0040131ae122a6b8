"""Horn clauses that look a layer up in a hashed pattern database, by unit propagation alone.

The patterns of the key groups imply a bucket. Each filter group then rules out the patterns that it does not have. If a
filter rules out every pattern in the bucket, no colouring in the database matches, and `fail` follows.

Variables, for radius k and group g: same and differ[k,g,i,j] compare two stickers; look[k,g,l] says that a key has
pattern l; bucket[k,n,b] is a node of the trie over the first n keys; ruled_out[k,g,l] says that a filter does not have
pattern l.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, product
from math import prod

from puzzlesat import Formula
from puzzlesat.encoders.formula.constraints import Clause, LazyClauses
from puzzlesat.encoders.pyramid.pattern_db.buckets import END
from puzzlesat.encoders.pyramid.pattern_db.patterns import Group, comparisons, patterns
from puzzlesat.models.pyramid.rules import COLOURS

Sticker = Sequence[int]  # A sticker has one variable for each colour.
# The comparisons that define a pattern. Each is a pair: the variable that agrees with it, and the one that does not.
Facts = list[tuple[int, int]]

# The legend of each family, after the radius, and its meaning.
_FAMILIES = {
    "look": ("group, look", "this key group has this look, which numbers a way for its stickers to share colours"),
    "bucket": ("keys read, their looks as one number", "the first key groups have these looks"),
    "ruled_out": ("group, look", "this filter group does not have this look"),
    "stage": ("group, stage", "this filter has read its stickers, or has passed the turn to the next filter"),
    "seen": ("group, sticker, colour", "this filter has had its turn, and its sticker has this colour"),
    "same": ("group, sticker, other sticker", "the two stickers of this group have the same colour"),
    "differ": ("group, sticker, other sticker", "the two stickers of this group have different colours"),
}


class Lookup:
    """The variables and clauses that look one layer up in the database of one radius."""

    def __init__(self, formula: Formula, layer: Sequence[Sticker], radius: int) -> None:
        self._formula, self._layer, self._radius = formula, layer, radius
        meaning = "the colouring with this many moves left is not in the database, so those moves cannot solve it"
        self.fail = formula.boolean("fail", at=radius, legend="radius", meaning=meaning, auxiliary=True)
        self.read: list[int] = []  # For each filter, a variable says that it has read its stickers.

    def add_tables(self, keys: Sequence[Group], filters: Sequence[Group], tables: Sequence[bytes], unless: int) -> None:
        """Add the clauses for the `tables` of buckets.py. They derive nothing while the literal `unless` holds."""
        buckets = self._derive_bucket(keys, unless)
        sentence = f"with {self._radius} moves left, it fails if a filter rules out every look in the database's bucket"
        for table, ruled_out in zip(tables, self._rule_out_patterns(filters, len(keys)), strict=True):
            with self._formula.rule(sentence, id="pattern-table", kind="implied"):
                self._formula.extend(_failures(self.fail, buckets, ruled_out, table))

    def _derive_bucket(self, keys: Sequence[Group], unless: int) -> Sequence[int]:
        """Add a trie whose level n has a node for each combination of the first n keys' patterns. Return its leaves."""
        formula, widths = self._formula, [len(patterns(len(group))) for group in keys]
        # The variables that are seldom true come first, since a solver first watches a clause's lowest ones.
        levels = [self._family("bucket", range(prod(widths[:level])), level) for level in range(len(keys), 1, -1)]
        nodes: Sequence[int] = ()
        for number, group in enumerate(keys):
            pattern = self._family("look", range(widths[number]), number)
            facts = self._compare([self._layer[position] for position in group], number)
            with formula.rule("the looks of the key groups pick a bucket", id="pick-bucket", kind="implied"):
                guard = [] if nodes else [unless]  # Every bucket depends on the first key, so one guard is enough.
                for seen, own in zip(pattern, facts, strict=True):
                    formula.clause(seen, *guard, *(-fact for fact, _ in own))
                if nodes:
                    formula.extend(_branches(nodes, pattern, levels[-1]))
            nodes = levels.pop() if nodes else pattern
        return nodes

    def _rule_out_patterns(self, filters: Sequence[Group], first_number: int) -> Iterator[Sequence[int]]:
        """Add the filters, and yield the ruled_out variables of each.

        A filter is enabled only after the previous one has read its stickers, so an early conflict saves work.
        """
        formula, enabled = self._formula, None
        for number, group in enumerate(filters, first_number):
            stickers: Sequence[Sticker] = [self._layer[position] for position in group]
            with formula.rule("a filter reads its stickers in its turn", id="filter-turns", kind="implied"):
                if enabled:
                    stickers = self._copies(stickers, enabled, number)
                facts = self._compare(stickers, number)
                ruled_out = self._family("ruled_out", range(len(facts)), number)
                read, enabled = self._family("stage", ("read", "passed"), number)
                self.read.append(read)
                same, differ = facts[0][-1]  # Once the first and last stickers are compared, the group has been read.
                formula.extend([(read, -same), (read, -differ), (enabled, -read)])
            with formula.rule("a contrary fact rules a filter's look out", id="rule-out-looks", kind="implied"):
                each_pattern = zip(ruled_out, facts, strict=True)
                formula.extend((out, -contrary) for out, own in each_pattern for _, contrary in own)
            yield ruled_out

    def _copies(self, stickers: Sequence[Sticker], enabled: int, number: int) -> Sequence[Sticker]:
        """Return copies of the stickers' variables, which are derived only once `enabled` is true."""
        keys = [(place, colour) for place in range(len(stickers)) for colour in COLOURS]
        copies = self._family("seen", keys, number)
        originals = chain.from_iterable(stickers)
        self._formula.extend((copy, -enabled, -original) for copy, original in zip(copies, originals, strict=True))
        return by_sticker(copies)

    def _compare(self, stickers: Sequence[Sticker], number: int) -> list[Facts]:
        """Derive which stickers of a group share a colour, and return the facts that define each pattern."""
        pairs = list(combinations(range(len(stickers)), 2))
        differ = dict(zip(pairs, self._family("differ", pairs, number), strict=True))
        same = dict(zip(pairs, self._family("same", pairs, number), strict=True))
        with self._formula.rule("two stickers are the same colour, or differ", id="same-colour", kind="implied"):
            self._formula.extend(
                (same[i, j] if a == b else differ[i, j], -one, -two)
                for i, j in pairs
                for a, one in enumerate(stickers[i])
                for b, two in enumerate(stickers[j])
            )
        facts = {(pair, True): (same[pair], differ[pair]) for pair in pairs}
        facts |= {(pair, False): (differ[pair], same[pair]) for pair in pairs}
        return [[facts[comparison] for comparison in own] for own in comparisons(len(stickers))]

    def _family(self, name: str, keys: Iterable[object], number: int) -> list[int]:
        legend, meaning = _FAMILIES[name]
        family = self._formula.booleans(
            name, keys, at=(self._radius, number), legend=f"radius, {legend}", meaning=meaning, auxiliary=True
        )
        return list(family.values())


def by_sticker(variables: Sequence[int]) -> list[Sticker]:
    """Split a flat list of variables into one list of colours for each sticker."""
    return [variables[start : start + len(COLOURS)] for start in range(0, len(variables), len(COLOURS))]


def _branches(parents: Sequence[int], pattern: Sequence[int], children: Sequence[int]) -> LazyClauses:
    """Return the clauses by which a trie node and the next key's pattern imply a child node."""

    def clauses() -> Iterator[Clause]:
        for child, (parent, seen) in zip(children, product(parents, pattern), strict=True):
            yield child, -parent, -seen

    return LazyClauses(len(children), clauses)


def _failures(fail: int, buckets: Sequence[int], ruled_out: Sequence[int], table: bytes) -> LazyClauses:
    """Return the clauses by which a bucket implies `fail` once all its patterns are ruled out."""
    remains = [-out for out in ruled_out].__getitem__

    def clauses() -> Iterator[Clause]:
        contents = table.removesuffix(END).split(END)
        for bucket, held in zip(buckets, contents, strict=True):
            yield fail, -bucket, *map(remains, held)

    return LazyClauses(len(buckets), clauses)
