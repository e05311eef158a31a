"""Tables from a corpus's tags to broad word categories."""

import re
from collections.abc import Mapping

from ..errors import InputError, excerpt
from ..files import PathLike
from ..tables import read_table

_TAGS_BY_CATEGORY = {
    # In each: CHILDES MOR, then Universal Dependencies, then Penn and Brown, then CLAWS.
    "noun": "n  NOUN PROPN  nn nns nnp nnps np nps nr nrs  nd nna nnb nnl nno nnt nnu npd npm",
    "verb": (
        "v part  VERB  vb vbd vbg vbn vbp vbz  vv vvb vvd vvg vvgk vvi vvn vvnk vvp vvz "
        "vbb vbdr vbdz vbi vbm vbr vd vdb vdd vdg vdi vdn vdz vh vhb vhd vhg vhi vhn vhp vhz"
    ),
    "adjective": "adj  ADJ  jj jjr jjs jjt  aj ajc ajs jk",
    "adverb": (
        "adv  ADV  rb rbr rbs rbt rn ql qlp wrb wql  "
        "av avq ra rex rg rgq rgqv rgr rgt rl rr rrq rrqv rrr rrt rt"
    ),
    "function": (
        "acc art aux conj coord cop det inf mod neg num poss post prep pro qn que rel "
        "v:aux v:cop v:exist v:int v:mdl  ADP AUX CCONJ CONJ DET NUM PART PRON SCONJ  "
        "* abl abn abx ap at be bed bedz beg bem ben ber bes bez cc cd cs do dod doz dt dti dts "
        "dtx ex hv hvd hvg hvn hvs hvz in md od pdt pn pos pp ppl ppls ppo pps ppss prp rp to "
        "wdt wp wpo wps  appge avp bcl ccb cjc cjs cjt crd csa csn cst csw da dar dat db dd ddq "
        "ddqge ddqv dps dtq ge if ii io iw mc mf ord pni pnp pnq pnqo pnqs pnqv pnx ppge pph ppho "
        "pphs ppio ppis ppx ppy prf rpk vm vmk"
    ),
}

DEFAULT_TAGS: Mapping[str, str] = {
    tag: category for category, tags in _TAGS_BY_CATEGORY.items() for tag in tags.split()
}
"""Five categories. Interjections, babble and foreign words have none."""

_LAST_QUALIFIER = re.compile(r"(?<=.)(?:[:+*$|^-][^:+*$|^-]*|\d+[%@]?|[%@])$")
_ALIASES = {"pos": "tag", "tags": "tag", "class": "category", "categories": "category"}


def read_tag_table(path: PathLike) -> dict[str, str]:
    """Read a table with the columns tag and category. An empty category leaves its tag out."""
    tags: dict[str, str] = {}
    for line, (tag, category) in read_table(path, ["tag", "category"], _ALIASES).select(
        "tag", "category"
    ):
        if not tag:
            raise InputError(f"the category {excerpt(category)} has no tag", path, line)
        if tags.setdefault(tag, category.casefold()) != category.casefold():
            raise InputError(f"the tag {excerpt(tag)} has two categories", path, line)
    if not any(tags.values()):
        raise InputError("no tag has a category", path)
    return tags


def category_of(tag: str, table: Mapping[str, str] = DEFAULT_TAGS) -> str:
    """The tag's category, or "". Other letter case, then the tag without qualifiers, also match.

    >>> [category_of(tag) for tag in ("n:prop", "nn-tl", "VBZ", "part", "PART", "co")]
    ['noun', 'noun', 'verb', 'verb', 'function', '']
    """
    tag = tag.removeprefix("^")
    while True:
        for spelling in (tag, tag.lower(), tag.upper()):
            if spelling in table:
                return table[spelling]
        tag, shortened = _LAST_QUALIFIER.subn("", tag)
        if not shortened:
            return ""
