PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
IS_NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
PYTEST := $(BIN)/pytest --numprocesses auto --dist loadgroup
LONG := browser or corpus or install or slow
# With this set, each of the tests' many processes would compile the kit again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: lab demo quick test test-all lint

lab: $(READY)  ## Open the student notebooks. The copy in my-work/ is yours, and is never overwritten.
	$(BIN)/hangman build
	@mkdir -p my-work
	@for folder in assignments/*; do [ -e my-work/$${folder##*/} ] || cp -R $$folder my-work/; done
	PATH="$(CURDIR)/$(BIN):$$PATH" jupyter lab my-work $$([ $$(id -u) = 0 ] && echo --allow-root) $(ARGS)

demo: $(READY)  ## Build a course in demo/, and grade a sample class there.
	$(BIN)/python -m autograder.commands.demo

quick: $(READY)  ## Only the tests that need no course to be built or graded.
	$(PYTEST) -m "not ($(LONG) or whole_class)" $(ARGS)

test: $(READY)  ## Tests of every command.
	$(PYTEST) -m "not ($(LONG))" $(ARGS)

test-all: test  ## Those, and then the whole corpus, the browsers, Wine, the site and the installs.
	$(PYTEST) -m "$(LONG)" $(ARGS)

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) $(IS_NEW_ENOUGH) || { echo "The kit needs Python 3.11 or later, and $(PYTHON) isn't that." \
	  "Install one, and name it, as in: make $(MAKECMDGOALS) PYTHON=python3.13" >&2; exit 1; }
	@$(BIN)/python $(IS_NEW_ENOUGH) 2>/dev/null || rm -rf .venv  # An older Python left it.
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt --editable .
	touch $@
