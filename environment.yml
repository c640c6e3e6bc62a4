# For working in a checkout. pip reads the dependencies from pyproject.toml, and
# binder/environment.yml has the same ones as conda-forge packages.
name: pckv-kit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - -e .[grading,test]
