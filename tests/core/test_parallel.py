"""Clusters, killed workers and checkpoints give what a serial run gives."""

import os
import subprocess
import sys
import time

import pandas as pd
import pytest
import xarray as xr
from distributed import Client, LocalCluster
from tiny import SHARED

from wuglab import analysis, datasets, inference, models
from wuglab.inference.parallel import run_jobs
from wuglab.inference.trees.kernel import TreeKernel

pytestmark = pytest.mark.filterwarnings("ignore::wuglab.inference.diagnostics.ConvergenceWarning")


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 2}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as connection:
        yield connection


def test_jobs_run_on_the_workers(client):
    with inference.cluster(client):
        processes = set(run_jobs(lambda _: os.getpid(), range(8), threads=True))
    assert processes <= set(client.run(os.getpid).values())


@pytest.mark.parametrize("kernel", ["compiled", "generic"])
def test_chains_equal_a_serial_run(client, kernel):
    options = {"warmup": 5, "draws": 30, "kernel": kernel, "seating": "by_token"}
    serial = inference.fit(models.FragmentGrammar(), SHARED, workers=1, **options)
    with inference.cluster(client):
        spread = inference.fit(models.FragmentGrammar(), SHARED, **options)
    xr.testing.assert_equal(spread.posterior, serial.posterior)
    assert spread.lexicon().equals(serial.lexicon())


def jobs_done(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def folds(**options):
    return analysis.cross_validate([models.FullListing()], SHARED, 3, draws=20, **options)


def ages(**options):
    sizes = {"months": range(18, 21), "tokens": 50, "warmup": 5, "draws": 20}
    return analysis.development([models.FullListing()], figures=False, **sizes, **options)


def languages(**options):
    stems = [first + last for first in "bdg" for last in ("ak", "ol", "um", "is")]
    paradigms = {
        end: datasets.Paradigms({s: {"sg": s, "pl": s + end * (s < "g")} for s in stems}, pos="N")
        for end in ("en", "i", "lar")
    }
    return analysis.complexity_report(paradigms, regressions=False, figures=False, **options)


@pytest.mark.parametrize("work", [folds, ages, languages])
def test_other_work_equals_a_serial_run(client, work):
    serial, done = work(workers=1).tables, jobs_done(client)
    with inference.cluster(client):
        spread = work().tables
    assert jobs_done(client) >= done + 3
    assert serial.keys() == spread.keys() != set()
    for name, table in serial.items():
        pd.testing.assert_frame_equal(spread[name], table, check_exact=True)


def test_the_command_line_takes_a_cluster(client, tmp_path, wuglab):
    SHARED.save(tmp_path / "words.csv")
    arguments = ["compare", tmp_path / "words.csv", "--out", tmp_path, "--draws", "30"]
    done = jobs_done(client)
    _, printed, _ = wuglab("--cluster", client.scheduler.address, *arguments)
    assert jobs_done(client) > done
    corpus = datasets.read_trees(tmp_path / "words.csv")
    assert printed.strip() == str(analysis.compare(None, corpus, draws=30))


def test_a_killed_worker_costs_no_result(client, tmp_path, monkeypatch):
    from wuglab.inference.trees.fit import TreeFit

    marker = tmp_path / "killed"

    class Fatal(TreeKernel):
        def step(self, state, rng, iteration):
            if iteration == 20 and not marker.exists():
                marker.touch()
                os.kill(os.getpid(), 9)
            return super().step(state, rng, iteration)

    model, options = models.FragmentGrammar(), {"warmup": 5, "draws": 40}
    serial = inference.fit(model, SHARED, workers=1, **options)
    monkeypatch.setattr(sys.modules[TreeFit.__module__], "TreeKernel", Fatal)
    with inference.cluster(client):
        survived = inference.fit(model, SHARED, **options)
    assert marker.exists()
    xr.testing.assert_equal(survived.posterior, serial.posterior)


def test_a_fit_resumes_after_kill_9(tmp_path, monkeypatch):
    path, model = tmp_path / "long.nc", models.FragmentGrammar()
    SHARED.save(tmp_path / "words.csv")
    corpus = datasets.read_trees(tmp_path / "words.csv")
    script = (
        "from wuglab import datasets, inference, models\n"
        "inference.fit(models.FragmentGrammar(), datasets.read_trees('words.csv'), chains=2,"
        " warmup=3, draws=10**7, checkpoint='long.nc', checkpoint_seconds=0)"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path) as process:
        while not (path.exists() and inference.load(path).draws):
            assert process.poll() is None
            time.sleep(0.1)
        process.kill()
    options = {"chains": 2, "warmup": 3, "draws": inference.load(path).draws + 30}
    with monkeypatch.context() as patch:
        patch.setattr(TreeKernel, "init", lambda *_: pytest.fail("a chain began again"))
        resumed = inference.fit(model, corpus, checkpoint=path, **options)
    xr.testing.assert_equal(resumed.posterior, inference.fit(model, corpus, **options).posterior)
    with pytest.raises(ValueError, match="other data or settings"):
        inference.fit(model, corpus, checkpoint=path, seed=1, **options)
