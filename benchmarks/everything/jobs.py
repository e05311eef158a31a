"""What is timed. A job's arguments are attributes of `Inputs`, which are read before it starts."""

import dis
import inspect
from collections.abc import Callable, Iterator
from functools import partial
from pkgutil import iter_modules
from types import CodeType
from typing import Any, NamedTuple

from inputs import SHORT

from wuglab import analysis, datasets, inference, models

PACKAGES = {"datasets": datasets, "models": models, "inference": inference, "analysis": analysis}
RUN = [f"--{name}={value}" for name, value in SHORT.items()]
WORD = "(N (A (V agree) able) ity)"


class Job(NamedTuple):
    """Something to time, and the public names that it calls."""

    run: Callable[..., object]
    names: list[str]
    compiles: bool


JOBS: dict[str, Job] = {}


def job(title: str, run: Callable[..., object], *calls: str, compiles: bool = False) -> None:
    """Add a job. The names that it covers are read off its code; `calls` are a command's."""
    JOBS[title] = Job(run, [*dict.fromkeys([*calls, *_names(run.__code__)])], compiles)


def command(name: str, calls: str, arguments: Callable[..., list[Any]], **kind: bool) -> None:
    """Add a command that writes all its results, and the library function that it is a call of."""

    def run(*inputs: Any) -> None:
        from wuglab.cli.main import app

        app([name, *map(str, arguments(*inputs[1:])), f"--out={inputs[0]}"], standalone_mode=False)

    own = inspect.signature(arguments).parameters.values()
    out = inspect.Parameter("out", inspect.Parameter.POSITIONAL_ONLY)
    vars(run)["__signature__"] = inspect.Signature([out, *own])
    job(f"wuglab {name}", run, f"wuglab {name}", *calls.split(), **kind)


def left_out() -> list[str]:
    """The public names and commands that no job times."""
    from wuglab.cli import commands

    public = {f"{key}.{name}" for key, package in PACKAGES.items() for name in package.__all__}
    public |= {f"wuglab {own.name}".replace("_", "-") for own in iter_modules(commands.__path__)}
    return sorted(public - {name for own in JOBS.values() for name in own.names})


def _names(code: CodeType) -> Iterator[str]:
    package = None
    for step in dis.get_instructions(code):
        if isinstance(step.argval, CodeType):
            yield from _names(step.argval)
        elif package:
            yield f"{package}.{step.argval}"
        package = step.argval if step.opname == "LOAD_GLOBAL" and step.argval in PACKAGES else None


def fit_each(data: Any, *theories: Any, **options: Any) -> list[Any]:
    return [inference.fit(theory, data, **SHORT, **options) for theory in theories]


def templates(strings: Any) -> None:
    datasets.fix_weights(datasets.unigram_grammar(strings))
    datasets.collocation_grammar(strings)
    datasets.stem_suffix_grammar(strings)
    datasets.syllable_grammar(strings, strings[0][:2])


def grammar_files(grammar_file: Any, out: Any) -> None:
    grammar = datasets.read_grammar(grammar_file)
    datasets.write_grammar(grammar, out / "copy.txt", "py-cfg")
    datasets.parse_grammar(grammar_file.read_text())


def containers(corpus: Any, words: Any, strings: Any, cues: Any) -> None:
    datasets.Grammar.from_trees(datasets.Corpus(map(datasets.Tree.parse, corpus.texts)))
    datasets.WordList(words), datasets.Strings(strings), datasets.ContextCounts(cues)
    [datasets.verb_tree(word, "PAST") for word in words]


def own_data(scaled: Any) -> None:
    from wuglab.datasets.speech import Transcript, Utterance, Word

    stems = [f"w{number}" for number in range(scaled(7000))]
    datasets.Paradigms({stem: {"PRS": stem, "PST": stem + "ed"} for stem in stems})
    datasets.Speech([Transcript("day", [Utterance([Word(stem, "n")] * 10) for stem in stems])])


def settings(scaled: Any) -> None:
    for number in range(1, scaled(100)):
        models.Beta(1, number), models.Gamma(1, number), models.LogNormal(models.Normal(0, 1), 1)
        datasets.InputError("a message", line=number), inference.ConvergenceWarning()
        analysis.theories()


def own_theory() -> Any:
    class Theory(models.GrammarModel):
        def program(self, grammar: Any) -> Any:
            rule, grow = models.choose_rule(grammar), models.coin()
            affix, or_stem = models.vocabulary(grammar, name="affix")
            stored = models.Urn([False, True], name="stored")

            def fill(slot: Any) -> Any:
                return word(slot.category) if grow(slot) else unfold(slot.category)

            def unfold(category: str) -> Any:
                return models.expand(rule(category), fill)

            memoize = models.pitman_yor(0.5, 10.0, name="word")
            word = or_stem(memoize(lambda category: models.expand(affix(category), fill)))

            def speak(category: str) -> Any:
                with models.place("root"):
                    return word(category) if stored() else unfold(category)

            return speak

    return Theory()


def toy(tokens: int) -> Any:
    return datasets.Corpus({"(N (A good) ness)": tokens, "(A good)": 1})


def pictures(fit: Any) -> None:
    for figure in (
        analysis.plot_tree(WORD),
        analysis.plot_analyses(fit, WORD),
        analysis.plot_storage([fit], [WORD]),
        analysis.plot_restaurant(fit, "N"),
        analysis.plot_traces(fit),
    ):
        figure._repr_png_()


def regressions(table: Any) -> None:
    theories = models.AccuracyRegression, models.CellCountRegression, models.FragmentationRegression
    fit_each(table, *(theory() for theory in theories))


def on_a_cluster(sample: Any) -> None:
    from distributed import LocalCluster

    local = LocalCluster(n_workers=2, processes=False, dashboard_address=None)
    with local, inference.cluster(local):
        inference.fit(models.FragmentGrammar(), sample, **SHORT | {"workers": None})


def parse(corpus: Any, sample: Any) -> None:
    parser, strings = inference.Parser(corpus.grammar, 1), [tree.leaves for tree in sample]
    parser.log_prob(strings), parser.best(strings)


def inflect(paradigms: Any) -> None:
    verbs = datasets.Inflections(datasets.read_inflections(paradigms, cells="V;PST").rows)
    rivals = (
        models.MinimalGeneralization(),
        models.GeneralizedContext(),
        models.TolerancePrinciple(),
    )
    theories = [models.Schemas(), *rivals, models.WithSound(models.DOP1())]
    fits = [inference.fit(theory, verbs) for theory in theories]
    stems = analysis.propose_stems(verbs, fits[:2], number=1)["lemma"]
    judged = datasets.read_judgements(fits[0].inflect([*stems, "spling", "glip"]))
    analysis.wug_scores(datasets.WugTest("own", verbs, judged), theories=fits)


def write_report(corpus: Any, out: Any) -> None:
    analysis.Report("Words", tables={"words": corpus.to_frame()}).write(out)


EMBEDDED = [f"english-{own}" for own in ("derivation", "paradigms", "tagged", "verbs", "words")]
compiling = partial(job, compiles=True)

# fmt: off
job("load", lambda: (datasets.available(), [datasets.load(name) for name in EMBEDDED]))
job("read trees", lambda trees_file: datasets.read_trees(trees_file))
job("read derivations", lambda cut_file, words_file: (
    datasets.read_derivations(cut_file, words_file)))
job("read words", lambda words_file: datasets.read_words(words_file))
job("read paradigms", lambda paradigms_file: datasets.read_paradigms(paradigms_file))
job("read strings", lambda strings_file: datasets.read_strings(strings_file))
job("read speech", lambda speech_folder: datasets.read_verbs(datasets.read_tagged(speech_folder)))
job("grammar files", grammar_files)
job("grammar templates", templates)
job("containers", containers)
job("own data", own_data)
job("settings", settings)
job("simulate", lambda sample, scaled: own_theory().simulate(sample.grammar, scaled(300)))
job("fit closed forms", lambda corpus: [
    inference.fit(model, corpus).lexicon()
    for model in (models.FullParsing(), models.DOP1(), models.ENDOP())
])
job("fit variants", lambda corpus: fit_each(
    corpus, models.FullListing(), models.TreeSubstitutionGrammar(), models.AffixGrammar()
))
compiling(
    "fit own program", lambda sample: fit_each(sample, own_theory()), *_names(own_theory.__code__)
)
job("fit strings", lambda strings: fit_each(
    strings, models.AdaptorGrammar(datasets.unigram_grammar(strings))
))
compiling("fit MDL", lambda words: inference.fit(models.MDLMorphology(), words).segmentation())
compiling("fit joint morphology", lambda words: fit_each(words, models.PitmanYorMorphology()))
job("fit mixture", lambda cues: fit_each(cues, models.CategoryMixture()))
compiling("fit regressions", regressions)
job("cluster", on_a_cluster)
job("open a fit", lambda fit_file: inference.load(fit_file))
job("save a fit", lambda fit, out: fit.save(out / "fit.nc"))
job("score", lambda fit: fit.log_prob(fit.corpus.trees))
job("parse", parse)
job("exact", lambda large: inference.exact(
    models.FragmentGrammar(0.5, 1), toy(10 if large else 1), "by_token"
))
job("check", lambda scaled: inference.check(
    models.FullListing(0.5, 1), draws=max(1000, scaled(4000))
))
job("evidence", lambda sample: analysis.rank_evidence([
    inference.log_evidence(models.FragmentGrammar(), sample, particles=8, runs=4, workers=1)
]))
job("affixes", lambda fit: (
    analysis.baayen(fit.corpus), analysis.productivity(fit),
    analysis.choice_probabilities(fit, [WORD])
))
job("held out", lambda sample: (
    analysis.held_out([models.FragmentGrammar()], sample, **SHORT),
    analysis.cross_validate([models.FragmentGrammar()], sample, 2, **SHORT),
))
job("predictive check", lambda sample: analysis.predictive_check(
    [models.FragmentGrammar()], sample, **SHORT
))
job("recovery", lambda scaled: analysis.recovery(
    [models.FragmentGrammar()], corpora=2, tokens=scaled(2000), figures=False, **SHORT
))
job("suffix order", lambda fit: analysis.suffix_ordering([fit], fit.corpus))
job("wug test", lambda verbs: analysis.wug_test([models.FullListing()], "wug", verbs, **SHORT))
job("growth curves", lambda corpus: (
    analysis.growth_curves(datasets.Spectra.from_corpus(corpus)),
    analysis.compare_productivity(corpus, against=corpus),
    analysis.fit_growth(datasets.Spectrum.from_counts(corpus.counts)),
))
job("read spectra", lambda words, out: (
    words.to_frame().assign(affix="all").to_csv(out / "affixes.csv", index=False),
    datasets.read_spectra(out / "affixes.csv"),
))
job("read inflections", lambda paradigms_file: datasets.read_inflections(
    paradigms_file, cells="V;PST"
))
compiling("inflect", inflect)
job("learn to inflect", lambda scaled: analysis.wug_development(
    theories="tolerance-principle", tokens=scaled(10_000), figures=False
))
job("pictures", pictures)
job("write a report", write_report)
job("segmentation scores", lambda strings: analysis.segmentation_scores(strings, list(strings)))
job("complexity", lambda paradigms: analysis.complexity(paradigms, "ADJ", workers=1))
job("edge distance", lambda scaled: [
    analysis.edge_distance("walked", f"talk{number}") for number in range(scaled(1000))
])
job("category learning", lambda speech: (
    analysis.CategoryExperiment(speech).cues("both"), analysis.category_learning(speech, workers=1)
))

command("datasets", "", lambda: ["english-derivation"])
command("fit", "inference.fit analysis.summarize", lambda trees_file: [
    trees_file, *RUN
], compiles=True)
command("trees", "", lambda cut_file: [cut_file])
command("words", "analysis.word_table", lambda trees_file: [
    trees_file, "--corpus", trees_file, *RUN
])
command("compare", "analysis.compare", lambda trees_file: [trees_file, *RUN])
command("evaluate", "analysis.evaluate", lambda sample_file: [sample_file, "--particles=8", *RUN])
command("derivation", "analysis.derivation_report", lambda trees_file: [trees_file, *RUN])
command("productivity", "analysis.productivity_report", lambda trees_file: [trees_file])
command("novelty", "analysis.held_out_novelty", lambda trees_file, scaled: [
    trees_file, f"--sample-size={scaled(20_000)}", *RUN
])
command("past-tense", "analysis.past_tense", lambda verbs_file: ["--trees", verbs_file, *RUN])
command("development", "analysis.development", lambda scaled: [
    f"--tokens={scaled(1000)}", "--last-month=21", *RUN
])
command("wug", "analysis.wug_report", lambda paradigms_file: [
    paradigms_file, "--cell=V;PST", "--stem=spling"
])
command("replicate", "", lambda: ["--only=past-tense", *RUN])
command("segment", "analysis.segment", lambda strings_file: [strings_file, *RUN], compiles=True)
command("morphology", "analysis.morphology_report", lambda words_file: [words_file])
command("complexity", "analysis.complexity_report", lambda paradigms_file: [
    paradigms_file, "--workers=1"
], compiles=True)
command("categories", "analysis.category_report", lambda speech_folder: [
    speech_folder, "--workers=1"
], compiles=True)
# fmt: on
