"""The categories N, V, A and Adv, under the names that tag sets and dictionaries give them."""

UNKNOWN = "X"
"""The category of a word or stem whose file gives it none."""

_NAMES = {
    "N": "N NOUN NN NNS",
    "V": "V VERB VB VBD VBG VBN VBP VBZ",
    "A": "A ADJ ADJECTIVE J JJ JJR JJS",
    "Adv": "ADV ADVERB R RB RBR RBS",
}
CONTENT = tuple(_NAMES)
_BY_NAME = {name: category for category, names in _NAMES.items() for name in names.split()}

CATEGORY_HEADINGS = (
    "category", "cat", "pos", "upos", "tag", "class", "word class", "part of speech",
)  # fmt: skip


def word_class(tag: str) -> str:
    """N, V, A or Adv for a usual name of one of them. Any other tag stays as it is.

    >>> [word_class(tag) for tag in ("noun", "JJ", "R", "Prep")]
    ['N', 'A', 'Adv', 'Prep']
    """
    return _BY_NAME.get(tag.upper(), tag)
