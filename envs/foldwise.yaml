# What the jobs need under `--sdm conda`. Conda is never required.
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - jinja2>=3.1
  - joblib>=1.4
  - matplotlib-base>=3.9
  - numba>=0.61
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2
  - pyarrow>=17
  - pyyaml>=6
  - scikit-learn>=1.6
  - scipy>=1.13
  - threadpoolctl>=3.5
  - tqdm>=4.66
