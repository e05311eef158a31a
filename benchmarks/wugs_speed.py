"""CPU seconds for each theory of inflection to learn a lexicon and inflect 100 stems.

python benchmarks/wugs_speed.py [--java CLASSPATH --lexicon FILE.in]

With --java, it times the Minimal Generalization Learner's command-line version on a .in file that
has its .fea beside it. Neither program then uses phonological rules or impugnment.
"""

import argparse
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from wuglab import datasets, inference, models

THEORIES = ["Schemas", "MinimalGeneralization", "GeneralizedContext", "TolerancePrinciple"]
STEMS = 100
OFF = "phonologyOn intermediateWugTests wugtimeLearning useDoppelgaengers useImpugnment saveConFile"


def stems_of(lexicon: datasets.Inflections) -> list[str]:
    return [row.lemma for row in lexicon.rows[:: len(lexicon) // STEMS][:STEMS]]


def process_seconds(*command: object, folder: str) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([*map(str, command)], cwd=folder, capture_output=True, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def beside_java(classpath: str, source: Path) -> None:
    lexicon = datasets.read_inflections(source)
    stems = stems_of(lexicon)
    lines = ["Phonological Learner File", *"-" * 5, "Morphological categories:", "\tPresent\tPast"]
    lines += ["Input forms:", *(f"{row.lemma}\t{row.form}\t{row.tokens}" for row in lexicon)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "verbs.in").write_text("\n".join([*lines, "Test forms:", *stems, "end\n"]))
        Path(folder, "stems.txt").write_text("\n".join(stems))
        shutil.copy(source.with_suffix(".fea"), Path(folder, "verbs.fea"))
        settings = [f"{name}: false" for name in OFF.split()] + ["useFeatures: true"]
        settings += [f'inputDirectory: "{folder}/"', 'inputFilename: "verbs.in"']
        Path(folder, "run.yaml").write_text("\n".join(settings))
        java = ["java", "-Dfile.encoding=UTF-8", "-cp", classpath, "LearnerCommandline", "run.yaml"]
        theirs = process_seconds(*java, folder=folder)
        answers = len(Path(folder, "verbs.sum").read_text().splitlines()) - 1
        wuglab = [sys.executable, "-c", "from wuglab.cli.main import main; main()", "wug"]
        options = ["verbs.in", "--stems=stems.txt", "--theory=minimal-generalization"]
        command = process_seconds(*wuglab, *options, folder=folder)
        inference.fit(models.MinimalGeneralization(), {"a": "ab"}).inflect("b")
        start = time.process_time()
        fit = inference.fit(models.MinimalGeneralization(), Path(folder, "verbs.in"))
        forms = fit.inflect(stems, top=None)
        library = time.process_time() - start
    print(f"{len(lexicon):,} verbs. Java: {theirs:.1f} s, {answers:,} forms")
    print(f"Library: {library:.2f} s ({theirs / library:.0f} times), {len(forms):,} forms")
    print(f"Command: {command:.2f} s ({theirs / command:.0f} times)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--java")
    parser.add_argument("--lexicon", type=Path)
    given = parser.parse_args()
    if given.java:
        return beside_java(given.java, given.lexicon)
    nouns = datasets.load("german-plurals")
    tenth = datasets.Inflections(nouns.rows[::10], traits=nouns.traits)
    lexicons = [datasets.load("english-pasts"), tenth, nouns]
    print("| Theory |", " | ".join(f"{len(own):,} words" for own in lexicons), "|")
    for name in THEORIES:
        model, seconds = getattr(models, name)(), []
        inference.fit(model, {"a": "ab"}).inflect("b")
        for lexicon in lexicons:
            start = time.process_time()
            inference.fit(model, lexicon).inflect([stem[1:] or stem for stem in stems_of(lexicon)])
            seconds.append(f"{time.process_time() - start:.1f}")
        print(f"| `{name}` |", " | ".join(seconds), "|", flush=True)


if __name__ == "__main__":
    main()
