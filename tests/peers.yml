# The independent readers that the tests and the benchmark compare with:
#   micromamba create --prefix ./.peers --file tests/peers.yml
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pandas>=3
  - pyarrow
  - deltalake=1.5
  - openpyxl
