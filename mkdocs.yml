# `mkdocs serve` shows the manual, and `mkdocs build` writes it to site/.
site_name: foldwise
site_description: How far can a cross-validation error be trusted?
hooks: [docs/hooks.py]
use_directory_urls: false

strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: mkdocs
  highlightjs: false # It comes from another host, so Pygments colours the code instead.

markdown_extensions:
  - codehilite: {guess_lang: false, noclasses: true}

# Paths start from the repository's root: see docs/hooks.py.
nav:
  - Home: README.md
  - Guides:
      - Assess your own data: docs/guide/own-data.md
      - Any model: docs/guide/any-model.md
      - Results that you already have: docs/guide/own-results.md
      - A risk model: docs/guide/risk-model.md
      - Time to an event: docs/guide/survival.md
      - A forecast: docs/guide/forecast.md
      - Guarantees: docs/guide/guarantees.md
      - Trees: docs/guide/trees.md
  - Workflow:
      - Running the workflow: docs/guide/running.md
      - A study of your own: docs/guide/own-studies.md
      - Clusters: docs/guide/clusters.md
      - Inside your own workflow: docs/guide/own-workflow.md
  - Reference:
      - assess: docs/reference/assess.md
      - interval, compare and plan: docs/reference/interval.md
      - How the interval is made: docs/reference/interval-method.md
      - Commands, functions and splits: docs/reference/foreign.md
      - Input files: docs/reference/files.md
      - Doubts: docs/reference/doubts.md
      - The tree estimators: docs/reference/estimator.md
      - bound: docs/reference/bound.md
      - Python names: docs/reference/api.md
      - Targets: docs/reference/targets.md
      - Config: docs/reference/config.md
      - Studies: docs/reference/studies.md
      - The tree paper's experiment: docs/reference/method.md
      - Glossary: docs/glossary.md
  - Findings:
      - Which estimator to use: docs/findings/estimators.md
      - Coverage: docs/findings/coverage.md
      - The tree paper: docs/findings/tree-paper.md
      - Its slope, exactly: docs/findings/slope.md
      - Its open questions: docs/findings/open-questions.md
      - The bound paper: docs/findings/bound-paper.md
      - Bounds that hold: docs/findings/bounds.md
      - The trees beside rpart: docs/findings/rpart.md
      - Benchmarks: docs/findings/benchmarks.md
  - Project:
      - Changelog: CHANGELOG.md
      - Contributing: docs/contributing.md
not_in_nav: |
  /results/
  /tests/
