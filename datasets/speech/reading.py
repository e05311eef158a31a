"""From a file, a folder or an archive to `Speech`."""

from collections import Counter, defaultdict
from pathlib import Path, PurePosixPath

from ..collector import collector_paused
from ..errors import InputError
from ..files import PathLike, located, read_text
from . import chat, conll
from .records import Skip, Transcript, Utterance, describe_skips
from .sources import is_collection, source_files
from .speech import Speech
from .tagged_text import parse_tagged_text

_REASONS_IN_AN_ERROR = 4


@collector_paused()
def read_tagged(path: PathLike, *, lemma_first: bool | None = None) -> Speech:
    """Read CHAT, CoNLL-U or word/TAG text from a file, a folder, or a zip or tar archive.

    Files and utterances that cannot be used are skipped and listed in `Speech.skipped`;
    `Speech.notes` sums them up. `lemma_first` says whether CoNLL files have the lemma before
    the form; left out, that is judged from the data, except in files named `.conllu`.
    """
    source = located(path)
    transcripts = [_read_file(name, file, source) for name, file in source_files(source)]
    if not any(transcript.utterances for transcript in transcripts):
        reasons = describe_skips(skip for one in transcripts for skip in one.skipped)
        found = " ".join(reasons[:_REASONS_IN_AN_ERROR]) or "It holds no tagged words."
        raise InputError(f"nothing usable was found. {found}", source)
    notes = _order_columns(transcripts, lemma_first)
    name = source.resolve().name
    return Speech(_name_children(transcripts, name), name, notes)


def _read_file(name: str, file: Path, source: Path) -> Transcript:
    try:
        text = read_text(file)
        if conll.SIGNATURE.search(text):
            transcript = conll.parse_conll(text, name)
        elif chat.SIGNATURE.search(text):
            transcript = chat.parse_chat(text, name)
        else:
            transcript = parse_tagged_text(text, name)
        if not transcript.utterances and not transcript.skipped:
            raise InputError("it holds no tagged words")
    except InputError as error:
        if not is_collection(source):
            raise InputError(error.message, source, error.line) from error
        return Transcript(name, (), [Skip(name, None, "file", error.message)])
    return transcript


def _order_columns(transcripts: list[Transcript], lemma_first: bool | None) -> list[str]:
    """Put form and lemma right in place, and say so if they were exchanged."""
    doubtful = {
        index: one
        for index, one in enumerate(transcripts)
        if one.format == "CoNLL" and (lemma_first or ".conllu" not in one.name.lower())
    }
    if lemma_first is None:
        lemma_first = conll.lemma_comes_first(list(doubtful.values()))
    if not (lemma_first and doubtful):
        return []
    for index, transcript in doubtful.items():
        transcripts[index] = conll.swap_form_and_lemma(transcript)
    return ["The CoNLL files have the lemma before the form, and were read that way."]


def _name_children(transcripts: list[Transcript], root: str) -> list[Transcript]:
    """Settle the target child's name in CHAT transcripts, where it may be missing or vary.

    In a folder that is named after a child, a transcript of one child is that child's. Elsewhere
    a missing name becomes the commonest one in the folder, or the folder's own.
    """
    chats = [one for one in transcripts if one.format == "CHAT" and one.utterances]
    names: dict[PurePosixPath, Counter[str]] = defaultdict(Counter)
    present = {one.name: _children(one) for one in chats}
    for one in chats:
        names[PurePosixPath(one.name).parent].update(filter(None, present[one.name]))

    def with_child(one: Transcript) -> Transcript:
        if one.format != "CHAT" or not one.utterances:
            return one
        folder, given = PurePosixPath(one.name).parent, present[one.name]
        counts, title = names[folder], folder.name or root
        if title in counts and len(given) == 1:
            return _renamed(one, one.utterances[0].child, title)
        free = [name for name in counts if name not in given]
        unnamed = min(free, key=lambda name: (-counts[name], name), default=title)
        return _renamed(one, "", "CHI" if unnamed in given else unnamed) if "" in given else one

    return list(map(with_child, transcripts))


def _children(transcript: Transcript) -> set[str]:
    settings = {(one.child, one.other_children) for one in transcript.utterances}
    return {name for own, others in settings for name in (own, *(one.name for one in others))}


def _renamed(transcript: Transcript, old: str, new: str) -> Transcript:
    def rename(said: Utterance) -> Utterance:
        if said.child == old:
            return said._replace(child=new)
        others = (one._replace(name=new) if one.name == old else one for one in said.other_children)
        return said._replace(other_children=tuple(others))

    if old == new:
        return transcript
    return transcript._replace(utterances=list(map(rename, transcript.utterances)))
