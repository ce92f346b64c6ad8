name: waypost
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - qgis=3.44
  - numpy
  - scipy
  - pandas>=2.2
  - shapely
  - pyarrow
  - pyproj
  - matplotlib-base
  - nltk
  - gensim>=4.4
  - scikit-learn
  - threadpoolctl
  - rapidfuzz
  - charset-normalizer
  - openpyxl
  # For the tests and checks only
  - bandit
  - hmmlearn
  - setuptools>=77
  - pytest
  - pytest-xdist
  - ruff
  - mypy
  - pip
  - pip:
      - stopwordsiso
      - tzfpy
      # For the tests and benchmarks only
      - pgmpy>=1.1.2,<1.2
      - tomotopy
      - vaderSentiment
