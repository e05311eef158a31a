PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
PACKAGES := datasets models inference analysis cli

.PHONY: install demo test lint types layers

install: $(READY)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

demo: $(READY)
	$(BIN)/wuglab compare --out results/compare

test: lint types layers
	$(BIN)/pytest -q -n 2 --dist loadscope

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
