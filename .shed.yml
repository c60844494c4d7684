# Describes the tree that `python -m local_galaxy stage` writes. See docs/galaxy/admin.md.
name: tps_galaxy
owner: tps-galaxy
type: unrestricted
description: Date ancient human genomes from their DNA, and find the markers that carry time and ancestry
long_description: |
  Temporal Population Structure (TPS) gives each ancient genome a date with a calibrated interval, or says why
  it cannot. The suite also prepares genotypes, builds and evaluates dating panels, finds time informative and
  ancestry informative markers, and has a data manager for panels and components.
# The project has no public address yet. Fill these in before the first upload to a public Tool Shed.
homepage_url: ""
remote_repository_url: ""
categories:
  - Variant Analysis
  - Data Managers
exclude:
  - "**/*.pyc"
