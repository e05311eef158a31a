"""The course runs from top to bottom, and its results are what its prose says."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

FOLDER = Path(__file__).parent.parent / "notebooks"
NOTEBOOKS = sorted(path.stem for path in FOLDER.glob("*.ipynb"))

# Each is evaluated in the notebook's kernel, after its last cell.
CLAIMS = {
    "1-memoization": [
        # A widget shows its function's errors and does not raise them, so call it directly.
        "seating(0, 0.1, 10, 0).axes and seating(0.95, 100, 500, 20).axes",
        "sizes['a = 0.8, b = 30']['said once'] > 10 * sizes['a = 0, b = 30']['said once']",
        "(growth['factor'] / growth['power']).loc[[0.5, 0.8]].between(0.98, 1.02).all()",
        "max(orders) - min(orders) < 1e-9",
    ],
    "2-five-theories": [
        "all(own.converged for own in fits.values())",
        "list(choices.index[choices['cool'] > 0.5]) == ['full listing', 'fragment grammar']",
        "(choices['warm'] < 0.5).all()",
        "fit.analyses(noun('warm', 'th'))['pieces'].iloc[0] == 1",
        "fit.analyses(noun('shy', 'ness'))['pieces'].iloc[0] == 2",
        "by_types['full parsing'].round(9).nunique() == 1",
        "by_types['full listing'].is_monotonic_decreasing",
        "whole[1] < 0.5 < whole[20]",
        "comparison.tables['correlations'].query('measure == \"P\"')"
        ".groupby('model')['r'].mean().idxmax() == 'FullListing'",
    ],
    "3-wug-test": [
        "all(own.converged for own in fits.values())",
        "shares['wug'].idxmax() == 'fragment grammar'",
        "shares.loc['full parsing'].round(9).nunique() == 1",
        "blocked['heard'].min() > 0",
        "blocked.query('model == \"fragment grammar\"')[['heard', 'regular']]"
        ".corr('spearman').iloc[0, 1] < -0.8",
        "gaps['wug'].diff().iloc[1] > 0.03",
        "gaps['tables_per_type'].iloc[1] < 0.3 < 0.99 < gaps['tables_per_type'].iloc[0]",
        "growth.tables['curves'].query('model != \"FullParsing (original)\"')"
        '.query(\'by == "token" and measure != "overregularization"\')'
        ".groupby(['model', 'measure'])['probability'].agg(lambda p: p.iloc[-1] > p.iloc[0]).all()",
        "after_one['probability'].idxmax() == '0'",
        "abs(shares['wug']['full parsing'] - evidence['tokens']) < 0.03",
        "abs(shares['wug']['full listing'] - evidence['types']) < 0.03",
        "(shares['wug'] - evidence['hapaxes']).abs().idxmin() == 'fragment grammar'",
    ],
    "4-posterior": [
        "fit.converged and not hasty.converged",
        "0.05 < (gap > 0).mean() < 0.95",
        "((both['mean']['hasty'] - both['mean']['long']).abs() < both['sd']['long']).all()",
        "longer.draws == 2 * fit.draws",
        "nouns.to_dataframe().corr(numeric_only=True).iloc[0, 1] < -0.5",
    ],
    "5-new-theory": [
        "report.passed and not failure.passed and fit.converged",
        "choices['warm'] < 0.5 < choices['cool']",
        "abs(twins['Nouns'] - twins['FullListing']) < 1e-9",
        "abs(limits['chance 0.0001'] - limits['full parsing']) < 0.01",
        "abs(limits['chance 0.9999'] - limits['nouns listed']) < 0.01",
        "contest['free'].idxmax() == contest['fixed'].idxmin() == 'full parsing'",
    ],
    "6-mdl-priors": [
        "goldsmith.loc['total'].idxmin() == 'cut' and modified.loc['total'].idxmin() == 'rule'",
        "set(fits['goldsmith'].rules()['change']) == {'e → ε', 'no change'}",
        "{'ε → e', 'ε → p'} <= set(fits['modified'].rules()['change'])",
        "plurals == {'goldsmith': 'tunchs', 'modified': 'tunches'}",
        "by_verbs['goldsmith'].is_monotonic_decreasing",
        "by_weight[0.1] < 0 < by_weight[1]",
        "len(survivors[6]) > len(survivors[60]) > len(survivors[600]) == 0",
    ],
    "7-complexity": [
        "list(systems['fragmentation'][:4]) == [1, 3, 1, 3]",
        "list(systems['accuracy'][:4] > 0.99) == [True, True, False, False]",
        "(by_classes['measured'] - by_classes['expected']).abs().max() < 0.05",
        "by_edge['left'] < 0.9 < min(by_edge['right'], by_edge['neither'])",
        "sources['arbitrary'].idxmin() == 'singular'",
    ],
}


def read(name):
    return nbformat.read(FOLDER / f"{name}.ipynb", as_version=nbformat.NO_CONVERT)


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_notebook_is_clean_and_listed(name):
    notebook = read(name)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
    assert len(tagged(notebook, "exercise")) == len(tagged(notebook, "solution")) > 0
    assert f"({name}.ipynb)" in (FOLDER / "README.md").read_text(encoding="utf-8")
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    links = re.findall(r"\]\(([^)#]+\.(?:md|ipynb))", prose)
    assert [link for link in links if not (FOLDER / link).exists()] == []


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_notebook_runs_and_bears_out_its_prose(name, tmp_path):
    notebook = read(name)
    notebook.cells += [nbformat.v4.new_code_cell(f"assert {claim}") for claim in CLAIMS[name]]
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not any("ConvergenceWarning" in output.get("text", "") for output in outputs)
