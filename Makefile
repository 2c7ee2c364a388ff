PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed

.PHONY: lab demo quick test lint

lab: $(READY)  ## Open the student notebooks. The copy in my-work/ is yours, and is never overwritten.
	$(BIN)/hangman build
	@mkdir -p my-work
	@for folder in assignments/*; do [ -e my-work/$${folder##*/} ] || cp -R $$folder my-work/; done
	PATH="$(CURDIR)/$(BIN):$$PATH" jupyter lab my-work $$([ $$(id -u) = 0 ] && echo --allow-root) $(ARGS)

demo: $(READY)  ## Build a course in demo/, and grade a sample class there.
	$(BIN)/python -m autograder.commands.demo

quick: $(READY)  ## The tests that need no browser, no install and no whole class.
	$(BIN)/pytest --numprocesses auto -m "not (browser or corpus or install or slow or whole_class)" $(ARGS)

test: $(READY)
	$(BIN)/pytest --numprocesses auto --dist loadgroup $(ARGS)

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt --editable .
	touch $@
