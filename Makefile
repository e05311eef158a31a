PYTHON ?= python3
NEWER_PYTHON ?= python3.12
SYSTEM ?= $(shell uname -s)
# Set this to nothing to use pip's own sources alone.
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet
PACKAGES := datasets models inference analysis cli

.PHONY: install demo test lint types layers lowest arviz1

install: .venv/.base

# On Linux, pip's usual torch brings gigabytes of CUDA, which wuglab never uses.
.venv/.made:
	$(PYTHON) -m venv .venv
ifeq ($(SYSTEM),Linux)
	@echo "Installing the CPU build of torch"
	@$(INSTALL) --no-deps --requirement constraints.txt 2> /dev/null \
	$(if $(TORCH_INDEX),|| $(INSTALL) --no-deps --retries 1 --index-url $(TORCH_INDEX) "torch<3") \
	|| { echo "Found no CPU build of torch, so pip's usual build will be installed."; [ -z "$$CI" ]; }
endif
	touch $@

.venv/.base: pyproject.toml | .venv/.made
	$(INSTALL) --editable .
	touch $@

.venv/.dev .venv/.ci: .venv/.%: pyproject.toml | .venv/.made
	$(INSTALL) --editable ".[$*]"
	touch .venv/.base .venv/.dev $@

demo: .venv/.base
	$(BIN)/wuglab compare --out results/compare

test: lint types layers
	$(BIN)/pytest -q -n 2 --dist loadscope

# The lowest versions that pyproject.toml allows, laid over .venv, which lends torch and the tools.
lowest: .venv/.dev
	$(PYTHON) -m venv --clear --without-pip .venv/lowest
	$(BIN)/python .ci/lowest.py .venv/lowest
	NUMBA_CACHE_DIR=.venv/lowest/compiled .venv/lowest/bin/python -m pytest -q -n 2 \
		--dist loadscope $$(grep -v '^#' .ci/lowest-tests.txt)

# Python 3.11 gets ArviZ 0.23, so version 1 has an environment of its own.
arviz1:
	$(NEWER_PYTHON) -m venv .venv/arviz1
	.venv/arviz1/bin/pip install --quiet --no-compile "arviz>=1" h5netcdf h5py
	.venv/arviz1/bin/python tests/open_in_arviz.py

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# Static tools need to see the folders under their installed names.
.venv/linked/wuglab: | .venv/.dev
	mkdir -p $@
	for package in $(PACKAGES); do ln -s ../../../$$package $@/$$package; done

types: .venv/.dev .venv/linked/wuglab
	cd .venv/linked && ../bin/mypy --config-file ../../pyproject.toml $(PACKAGES:%=-p wuglab.%)

layers: .venv/.dev .venv/linked/wuglab
	cd .venv/linked && ../bin/lint-imports --no-cache --no-logo ../../pyproject.toml
