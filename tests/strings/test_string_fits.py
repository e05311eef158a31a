"""Fits to strings as users meet them: results, files, refusals and the command."""

import numpy as np
import pytest
from strings.string_cases import AFFIXES, UNIGRAM

from wuglab import analysis, datasets, inference, models
from wuglab.datasets import InputError, Strings, Tree, parse_grammar
from wuglab.datasets.named.english_utterances import VOWELS

pytestmark = pytest.mark.filterwarnings("ignore::wuglab.inference.ConvergenceWarning")

SHORT = {"chains": 2, "warmup": 5, "draws": 4}


@pytest.fixture(scope="module")
def speech():
    rng = np.random.default_rng(0)
    words = ["badi", "kupo", "golatu", "mef", "sinz"]
    return Strings.from_words(rng.choice(words, rng.integers(1, 5)).tolist() for _ in range(150))


def test_the_words_of_an_artificial_language_are_found(speech):
    model = models.AdaptorGrammar(datasets.unigram_grammar(speech))
    fit = inference.fit(model, speech, chains=2, warmup=150, draws=10)
    assert analysis.segmentation_scores(fit.segment("Word"), speech).loc["token", "f"] > 0.95
    assert fit.segment("Word", ["m e f b a d i"]) == [["mef", "badi"]]
    assert [tree.leaves for tree in fit.trees()] == list(speech)
    assert fit.tree_texts() == [*map(str, fit.trees())]
    top = Tree.parse(fit.lexicon()["fragment"][0])
    assert "".join(top.leaves) in {word for words in speech.gold for word in words}
    assert fit.analyses("m e f")["probability"].sum() == pytest.approx(1, abs=0.01)
    assert {symbol for tree in fit.sample(5) for symbol in tree.leaves} <= set(speech.alphabet)


def test_blocks_bring_both_starts_to_the_same_posterior():
    strings = datasets.load("english-utterances")[:200]
    model = models.AdaptorGrammar(datasets.unigram_grammar(strings))

    def log_joint(start, blocks):
        options = {"chains": 1, "warmup": 150, "draws": 50, "start": start, "blocks": blocks}
        return float(inference.fit(model, strings, **options).posterior.log_joint.mean())

    reached = [log_joint(start, True) for start in ("incremental", "batch")]
    assert np.ptp(reached) < 150
    assert log_joint("incremental", False) < min(reached) - 300


def test_reseating_moves_large_tables():
    model = models.AdaptorGrammar(parse_grammar("1 0 3 Word --> a"))
    steps = {}
    for blocks in (False, True):
        options = {"chains": 1, "warmup": 5, "draws": 30, "blocks": blocks}
        fit = inference.fit(model, Strings(["a"] * 2000), **options)
        steps[blocks] = float(abs(fit.posterior.log_joint.diff("draw")).mean())
    assert steps[True] > 4 * steps[False]


def test_a_fragments_probability_is_that_of_drawing_it():
    fit = inference.fit(models.FullListing(), Strings(["a s s", "a s"]), grammar=AFFIXES, **SHORT)
    nouns = fit.lexicon().query("category == 'N'")
    chances = np.exp(fit.log_prob([*map(Tree.parse, nouns["fragment"])]))
    assert nouns["probability"].to_numpy() == pytest.approx(chances)


@pytest.mark.parametrize("theory", [models.FullListing, models.FragmentGrammar, models.FullParsing])
def test_a_saved_fit_resumes_as_an_unbroken_run(speech, tmp_path, theory):
    options = {**SHORT, "grammar": datasets.unigram_grammar(speech), "anneal": 2}
    inference.fit(theory(), speech[:30], **options, workers=1).save(tmp_path / "fit.nc")
    resumed = inference.load(tmp_path / "fit.nc").resume(draws=3)
    unbroken = inference.fit(theory(), speech[:30], **options | {"draws": 7}, workers=2)
    assert resumed.posterior.identical(unbroken.posterior)
    assert resumed.segment("Words") == unbroken.segment("Words")
    assert resumed.lexicon().equals(unbroken.lexicon())
    assert resumed.log_prob("m e f") == unbroken.log_prob("m e f")


def test_no_result_depends_on_the_room_at_the_start(speech):
    fit = inference.fit(
        models.AdaptorGrammar(datasets.collocation_grammar(speech)), speech, **SHORT
    )
    kernel, states = fit.sampler, []
    for kernel._rows, kernel._items in [(1, 1), (50_000, 5000)]:
        rng = np.random.default_rng(1)
        states.append(kernel.step(kernel.init(rng, 0), rng, 0).analyses.events)
    assert np.array_equal(*states)


def test_long_utterances_do_not_underflow(speech):
    long = [symbol for utterance in speech for symbol in utterance][:400]
    model = models.AdaptorGrammar(datasets.unigram_grammar(speech))
    fit = inference.fit(model, Strings([long, long, *speech]), chains=1, warmup=3, draws=2)
    assert np.isfinite(fit.posterior.log_joint).all()
    assert "".join(fit.segment("Word")[0]) == "".join(long)
    assert -2000 < fit.log_prob([long])[0] < 0


def test_the_generated_grammars_fit_the_sample():
    strings = datasets.load("english-utterances")[:40]
    syllables = datasets.syllable_grammar(strings, VOWELS, levels=3)
    fit = inference.fit(models.AdaptorGrammar(syllables), strings, **SHORT)
    assert all(any(v in word for v in VOWELS) for words in fit.segment("Word") for word in words)
    fit = inference.fit(
        models.AdaptorGrammar(datasets.stem_suffix_grammar(strings)), strings, **SHORT
    )
    labels = {tuple(dict(own)) for own in fit.segment(["Stem", "Suffix"], labels=True)}
    assert labels <= {("Stem",), ("Stem", "Suffix")}


def test_the_two_starts(speech):
    model, tables = models.AdaptorGrammar(datasets.unigram_grammar(speech)), {}
    for start in ("batch", "incremental"):
        kernel = inference.fit(model, speech, start=start, **SHORT).sampler
        state = kernel.init(np.random.default_rng(0), 0)
        seen = kernel.observe(state)
        tables[start] = seen["n_tables"] / seen["customers"].sum()
    assert tables["incremental"] < tables["batch"] == 1


def test_fixed_weights_stay_fixed():
    grammar = datasets.fix_weights(parse_grammar("3 1 S --> a \n S --> b"))
    fit = inference.fit(models.AdaptorGrammar(grammar), Strings(["b"] * 50), **SHORT)
    assert np.exp(fit.log_prob("b")) == pytest.approx([0.25])
    assert fit.posterior.log_joint.values == pytest.approx(50 * np.log(0.25))


@pytest.mark.parametrize(
    ("grammar", "texts", "message"),
    [
        ("S --> a S \n S --> b", ["b", "a c b", "c"], r"line 2: .*symbol 2, 'c', is in no.*1 more"),
        ("S --> S a \n S --> b", ["b a b a"], "line 1: .*symbol 3, 'b', fits nowhere"),
        ("S --> word \n Word --> a", ["a"], "only the terminal 'word' can stand there"),
        ("S --> a S b \n S --> a b", ["a a b"], "cannot end at symbol 3, 'b'"),
        ("S --> a b", ["ab"], "unless you ask for characters"),
        (
            "S --> A \n A --> B \n B --> A \n B --> a",
            ["a"],
            "(A -> B -> A|B -> A -> B) form a cycle",
        ),
        (
            "S --> Wrod \n S --> Word \n Word --> a",
            ["a"],
            "the nonterminal 'Wrod', .* has no rules",
        ),
        ("S --> W \n S --> W words \n W --> a", ["a"], "the nonterminal 'words', .* has no rules"),
        ("S --> W \n S --> W SS \n W --> AH", ["AH"], "the nonterminal 'SS', .* has no rules"),
        ("S --> a \n S --> A \n A --> a A", ["a"], "no rules lead from A to"),
    ],
)
def test_faults_are_named_before_sampling(grammar, texts, message):
    with pytest.raises(InputError, match=message):
        inference.fit(models.AdaptorGrammar(parse_grammar(grammar)), Strings(texts))


class Changed(models.FullListing):
    def program(self, grammar):
        return models.choose_rule(grammar)


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (Changed(), {}, "Changed can be fitted to trees only"),
        (models.DOP1(), {}, "DOP1 can be fitted to trees only"),
        (models.TreeSubstitutionGrammar(), {}, "base='pcfg'"),
        (models.AffixGrammar(), {}, "restaurants='rule'"),
        (models.FullListing(), {"grammar": None}, "needs a Grammar"),
        (models.FullListing(memoized=["Wrod"]), {}, "Wrod"),
        (models.FullListing(), {"seating": "by_type"}, "by_token"),
        (models.FullListing(), {"sweeps": 3}, "no option 'sweeps'"),
        (models.FullListing(), {"anneal_sweeps": 9, "warmup": 8}, "within the warmup"),
    ],
)
def test_what_the_kernel_cannot_do_is_refused(model, options, message):
    with pytest.raises(InputError, match=message):
        inference.fit(model, Strings(["a b"]), **{"grammar": UNIGRAM, **options})


def test_an_adaptor_grammar_fits_trees_too():
    corpus = datasets.Corpus(["(Words (Word (Chars (Char a))))"] * 2)
    lexicon = inference.fit(models.AdaptorGrammar(UNIGRAM), corpus, **SHORT).lexicon()
    assert set(lexicon.query("tables > 0")["category"]) == {"Word"}


def test_the_command(speech, tmp_path, wuglab):
    train, new, out = tmp_path / "train.txt", tmp_path / "new.txt", tmp_path / "out"
    train.write_text("\n".join(map(" ".join, speech.gold)))
    new.write_text("mef badi\nmef x\n")
    short = ["--characters", "--chains", 1, "--warmup", 150, "--draws", 5]
    status, printed, _ = wuglab("segment", train, *short, "--out", out, "--discount-prior", 1, 1)
    assert status == 0 and "NOT converged" in printed
    assert analysis.segmentation_scores(speech.gold, out / "segmented.txt").loc["token", "f"] > 0.9
    assert len(datasets.read_trees(out / "parses.txt").grammar.roots) == 1
    grammar = (out / "grammar.lt").rename(tmp_path / "grammar.lt")

    _, printed, _ = wuglab("segment", new, "--characters", "--fit", out / "fit.nc", "--out", out)
    assert (out / "segmented.txt").read_text() == "mef badi\nmefx\n"
    assert "line 2" in printed

    own_grammar = ["segment", new, *short, "--grammar", grammar]
    status, _, error = wuglab(*own_grammar)
    assert status == 2 and "new.txt, line 2" in error
    status, printed, _ = wuglab(*own_grammar, "--skip-unparsable")
    assert status == 0 and "Left uncut for want of a parse: 1" in printed


def test_the_default_does_not_take_frequent_phrases_for_words():
    rng = np.random.default_rng(0)
    words = ["badi", "mef", "kolu", "sa", "tegon", "pirs", "wu", "nazo"]
    phrases = [*([word] for word in words), *[words[:2], words[2:4]] * 3]
    gold = [[w for at in rng.choice(len(phrases), 2) for w in phrases[at]] for _ in range(150)]
    strings = datasets.Strings([list("".join(own)) for own in gold])
    options = {"chains": 1, "warmup": 150, "draws": 20, "progress": False, "figures": False}
    default, unigram = (
        analysis.segment(strings, grammar, gold=gold, **options).tables["scores"].loc["token", "f"]
        for grammar in (None, datasets.unigram_grammar(strings))
    )
    assert default > 0.9 and unigram < 0.7


def test_the_command_names_a_faulty_grammar(tmp_path, wuglab):
    (tmp_path / "cycle.lt").write_text("S --> S\nS --> a\n")
    assert "S -> S form a cycle" in wuglab("segment", "--grammar", tmp_path / "cycle.lt")[2]
    assert "unigram, collocation" in wuglab("segment", "--grammar", "colloc")[2]


def test_the_command_resumes_from_a_checkpoint(tmp_path, wuglab):
    short = ["segment", "--chains", 2, "--warmup", 2, "--draws"]
    wuglab(*short, 2, "--checkpoint", tmp_path / "run.nc", "--workers", 1)
    assert inference.load(tmp_path / "run.nc").draws == 2
    assert wuglab(*short, 4, "--checkpoint", tmp_path / "run.nc")[:2] == wuglab(*short, 4)[:2]
    assert inference.load(tmp_path / "run.nc").draws == 4


@pytest.mark.parametrize(
    "options",
    [
        "--anneal 2 --fit fit.nc",
        "--discount-prior 1 1 --discount 0",
        "--concentration 2 --model pcfg",
        "--vowels a",
        "--anneal-sweeps 5",
        "--characters",
    ],
)
def test_an_option_with_no_effect_is_refused(wuglab, options):
    status, _, error = wuglab("segment", *options.split())
    assert status == 2 and f"{options.split()[0]} has no effect" in error
