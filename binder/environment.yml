# Binder reads this file and not the one at the root. It cannot install a local path from here,
# so postBuild installs the package.
name: pckv-kit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - babel>=2.14
  - chardet>=7
  - filelock>=3.16
  - ipython>=8.20
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - jupytext>=1.16
  - lazy-loader>=0.4
  - markdown-it-py>=3
  - matplotlib-base>=3.9
  - mdit-py-plugins>=0.4
  - mpmath>=1.3,<1.4
  - nbclient>=0.10
  - nbformat>=5.10
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2
  - pillow>=10.1
  - psutil>=5.9
  - scipy>=1.13
  - segno>=1.6
  - sympy>=1.14,<1.15
  - tornado>=6.4
  - tqdm>=4.66
  - traitlets>=5.14
