# Every target sets up .venv first. It needs only Python 3.11 or later.
# In an environment that you made yourself, such as conda's, pass VENV= to use that.
PYTHON ?= python3
VENV ?= .venv
ifneq ($(VENV),)
export PATH := $(abspath $(VENV))/bin:$(PATH)
RUN := $(VENV)/bin/python
needs = $(VENV)/.has-$(1)
else
RUN := $(PYTHON)
endif

# Another seed gives other outputs, so only the assertions can be checked.
NBVAL := $(if $(TWOTRUTHS_SEED),--nbval-lax,--nbval)

.PHONY: book test test-site lint notebooks handouts pdf lab clean
.NOTPARALLEL:

# Execute the chapters, and build _build/html.
book: $(call needs,book)
	$(RUN) book/_tools/build.py

# Unit tests, doctests, and the notebooks against their stored outputs.
# loadscope keeps the cells of a notebook on one worker, in order.
test: $(call needs,test)
	$(RUN) -m pytest -n auto --dist loadscope $(NBVAL) --nbval-current-env \
		--nbval-sanitize-with tests/nbval.cfg notebooks twotruths tests

# Open the site that `make book` built, in Chromium.
test-site: $(call needs,test) $(call needs,browser)
	$(RUN) -m pytest -n auto tests/site

lint: $(call needs,test) $(call needs,lint)
	$(RUN) -m ruff check .
	$(RUN) -m ruff format --check .
	$(RUN) -m mypy twotruths book/_tools benchmarks

# Bring notebooks/ up to date after editing book/. ALL=1 executes every chapter.
notebooks: $(call needs,book)
	$(RUN) book/_tools/refresh.py $(if $(ALL),--all)

# Write the notebooks without their solutions, to _build/handouts.
handouts: $(call needs,book)
	$(RUN) book/_tools/handouts.py

# Write _build/twotruths.pdf. This needs Chromium.
pdf: book $(call needs,browser)
	$(RUN) book/_tools/pdf.py

# Open copies of the notebooks, in lab/. Copies that are there already are kept.
lab: $(call needs,book) $(call needs,lab)
	$(RUN) book/_tools/lab.py
	$(RUN) -m jupyterlab lab/index.ipynb

clean:
	rm -rf _build

$(VENV)/bin/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-%: pyproject.toml constraints.txt | $(VENV)/bin/python
	$(RUN) -m pip install --quiet --disable-pip-version-check \
		--constraint constraints.txt --editable ".[$*]"
	touch $@
