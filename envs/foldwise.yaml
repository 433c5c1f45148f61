# What the jobs need under `--sdm conda`. Conda is never required.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - jinja2
  - matplotlib-base
  - numba
  - numpy
  - openpyxl
  - pandas
  - pyarrow
  - pyyaml
  - scikit-learn
  - scipy
  - tqdm
