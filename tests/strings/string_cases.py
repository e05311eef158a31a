"""Tiny grammars, and every parse of a string by brute force."""

from itertools import product

from wuglab.datasets import Tree
from wuglab.datasets.grammar_files import parse_grammar

UNIGRAM = parse_grammar("""
    1 1 Words --> Word
    1 1 Words --> Word Words
    1 0.3 0.7 Word --> Chars
    1 1 Chars --> Char
    1 1 Chars --> Char Chars
    1 1 Char --> a
    2 1 Char --> b
""")

# Stored pieces inside stored pieces, a unary chain, and a long rule with a terminal in it.
NESTED = parse_grammar("""
    1 1 S --> Colloc
    1 1 S --> Colloc Colloc
    1 0.2 0.5 Colloc --> Word
    Colloc --> Word Word
    0.5 Colloc --> Word a Word
    1 0.5 1.5 Word --> a
    Word --> a a
""")

# Lists of stored lists. The outer one grows to the left.
COLLOCATIONS = parse_grammar("""
    2 1 Collocs --> Collocs Colloc
    1 1 Collocs --> Colloc
    1 0.4 0.6 Colloc --> Words
    1 1 Words --> Word
    3 1 Words --> Word Words
    1 0.3 0.4 Word --> a
    Word --> a a
    Word --> b
    Word --> a b
""")

# A category inside itself, and two roots once `roots` says so.
AFFIXES = parse_grammar("""
    N -> N 's' | A 's' | A | 'a'
    A -> 'a' | 'a' 's'
""")


def all_parses(grammar, symbols):
    """Every tree of a string."""

    def trees(category, start, end):
        for rule in grammar.expansions[category]:
            for children in sequences(rule.children, start, end):
                yield Tree(category, children)

    def sequences(parts, start, end):
        if not parts:
            yield from [()] * (start == end)
            return
        first, *rest = parts
        for middle in range(start + 1, end - len(rest) + 1) if rest else [end] * (start < end):
            if isinstance(first, str):
                heads = [first] * (tuple(symbols[start:middle]) == (first,))
            else:
                heads = trees(first.label, start, middle)
            for head, tail in product(heads, sequences(rest, middle, end)):
                yield (head, *tail)

    return [tree for root in grammar.roots for tree in trees(root, 0, len(symbols))]
