"""The records that a chain is made of."""

from typing import Any, NamedTuple

import numpy as np

NONE = -1
MOST_PARTS = 32
"""The most tables that one move opens for one fragment."""
MOST_FORMS, SMALL_WORD = 16, 8
"""The most words in a paradigm that moves as one, and the most nodes in each."""
MOST_REGROWN = 2048
"""The most tokens that are seated afresh in one move."""
POOLS = ("matches", "pairs", "tables")
"""The arrays that grow. `lacking` says which one a pass found too small."""


def record_of(**fields: str) -> np.dtype[Any]:
    """Field names by numpy type, each list split at spaces."""
    names = [(name, kind) for kind, group in fields.items() for name in group.split()]
    return np.dtype(names, align=True)


META = record_of(
    f8="cut_price table_price owed",
    i8="by_token per_rule pcfg unstored_rules can_halt rules pairs pair_room bucket_mask "
    "tables table_room spare_table match_room lacking logged epoch proposed accepted "
    "processes dealt",
)
"""The variant, how full each pool is, and counts of proposals.

`processes` counts the restaurants and then each open category's process of stems. The
prices are zero but for the evidence. They take that many nats from a state's log probability for
each cut in a token, and for each table of a fragment after its first. The move in hand has added
`owed` to that."""
WORD = record_of(i8="tokens first_cell", i4="first_node nodes first_slot slots repeats")
"""`tokens` are those now seated. A word `repeats` if it uses some count twice."""
NODE = record_of(i4="rule parent end coin mirror mirror_at")
"""`mirror` lists a word's nodes parents first but right to left; this node is at `mirror_at`."""
SLOT = record_of(i8="tokens")
"""The tokens of a word that share one analysis. A slot has a cell for each node."""
CELL = record_of(i4="table", b1="cut")
"""`cut` marks the root of a fragment. By type, `table` is where the word's own tokens sit."""
RULE = record_of(f8="prior", i8="uses", i4="category restaurant kind", b1="open")
"""The stems of an open vocabulary are `open`. They have no restaurant, as their category's process
of stems remembers them. `kind` is the coin that decides between such a stem and any other rule, or
NONE. It counts as grown for a stem."""
CATEGORY = record_of(f8="prior discount concentration", i8="uses stem_uses stems process")
"""An open category has drawn `stems` distinct stems `stem_uses` times, which are not among its
`uses`. The discount and concentration are those of that `process`; NONE if it is closed."""
COIN = record_of(f8="grow halt", i8="grown halted learns")
RESTAURANT = record_of(f8="discount concentration", i8="customers tables")
PAIR = record_of(
    c16="joinable",
    i8="joinable_key customers loose unseen",
    i4="left right next rule first_table tables alone dealt_before",
)
"""A rule with its first few variables settled: `left` is the same without the last of them, and
`right` is the fragment grown there, or NONE. Rule r alone is pair r. With every variable settled,
a pair is a fragment. `loose` customers are those that are exchangeable: by token, all of them; by
type, those that other tables sent. While a move deals out the tables that seat one customer,
`unseen` customers and `alone` such tables are left, both counted from one. `meta.dealt`
and `dealt_before` then list such pairs, also from one."""
BUCKET = record_of(i4="first")
TABLE = record_of(i8="customers loose", i4="pair next previous")
MATCH = record_of(c16="below", i4="pair left right child", b1="open")
"""A pair that fits at a node, the matches that it is made of, and the node of its last variable.
It is `open` if it leaves a variable anywhere."""
WORK = record_of(
    c16="joinable",
    i8="block passes",
    i4="rule parent end coin mirror mirror_at pair table follow first_match whole_match end_match",
    b1="cut direct seated opened fresh must_cut must_grow",
)
"""A node of the word in hand. If `fresh`, it opens a table that is counted but not made."""
VALUE = record_of(c16="join opening draw grown")
"""Inside weights of a node in hand, for one customer (row 2u) and for a block (row 2u + 1)."""
ENTRY = record_of(i8="kind target change loose")
"""One change of a count, logged so that a rejected move can be undone."""


class State(NamedTuple):
    """One array of each record above. Compiled steps see it through `view`."""

    meta: Any
    words: Any
    nodes: Any
    slots: Any
    cells: Any
    rules: Any
    categories: Any
    coins: Any
    restaurants: Any
    pairs: Any
    buckets: Any
    tables: Any
    matches: Any
    work: Any
    values: Any
    log: Any
