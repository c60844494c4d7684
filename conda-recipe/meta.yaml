package:
  name: tps-galaxy
  version: "0.1.0"

source:
  git_url: ..

build:
  noarch: python
  number: 0
  script: python -m pip install . --no-deps --no-build-isolation
  entry_points:
    - tps = tps_galaxy.cli.main:main

requirements:
  host:
    - python >=3.11
    - hatchling >=1.26
    - pip
  run:
    - python >=3.11
    - matplotlib-base >=3.9
    - numpy >=1.26
    - pandas >=2.2
    - python-calamine >=0.6,<0.13
    - pyyaml >=6
    - scikit-learn >=1.5
    - scipy >=1.13
    - threadpoolctl >=3.5
    - tqdm >=4.66

test:
  commands:
    - tps demo --out demo

about:
  summary: Date ancient human genomes from their DNA
  license: MIT
  license_file: LICENSE
