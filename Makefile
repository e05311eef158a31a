PYTHON ?= python3
NEWER_PYTHON ?= python3.12
BIN := .venv/bin
READY := .venv/.installed
PACKAGES := datasets models inference analysis cli

.PHONY: install demo test lint types layers arviz1

install: $(READY)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

demo: $(READY)
	$(BIN)/wuglab compare --out results/compare

test: lint types layers
	$(BIN)/pytest -q -n 2 --dist loadscope

# Python 3.11 gets ArviZ 0.23, so version 1 has an environment of its own.
arviz1:
	$(NEWER_PYTHON) -m venv .venv/arviz1
	.venv/arviz1/bin/pip install --quiet --no-compile "arviz>=1" h5netcdf h5py
	.venv/arviz1/bin/python tests/open_in_arviz.py

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# Static tools need to see the folders under their installed names.
.venv/linked/wuglab: | $(READY)
	mkdir -p $@
	for package in $(PACKAGES); do ln -s ../../../$$package $@/$$package; done

types: $(READY) .venv/linked/wuglab
	cd .venv/linked && ../bin/mypy --config-file ../../pyproject.toml $(PACKAGES:%=-p wuglab.%)

layers: $(READY) .venv/linked/wuglab
	cd .venv/linked && ../bin/lint-imports --no-cache --no-logo ../../pyproject.toml
