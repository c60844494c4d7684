class: GalaxyWorkflow
label: Find TIMs and date with them
doc: Finds time informative markers in dated genomes, builds a panel on those markers, and dates samples with it.
creator:
  - class: Organization
    name: The tps-galaxy contributors
license: MIT
release: "0.1"
inputs:
  Dated genomes:
    doc: A VCF or PLINK (pbed) dataset.
    type: data
    format: [pbed, vcf, vcf_bgzip]
  Sample table:
    doc: Their dates, sites and places.
    type: data
    format: [txt, xlsx]
  Samples to date:
    doc: A VCF or PLINK (pbed) dataset.
    type: data
    format: [pbed, vcf, vcf_bgzip]
  Runs of the published method:
    doc: The default method does not use them.
    type: int
    default: 500
outputs:
  Markers: {outputSource: Find markers/tims}
  Marker report: {outputSource: Find markers/figures}
  Panel: {outputSource: Calibrate/panel}
  Panel report: {outputSource: Calibrate/figures}
  Dates: {outputSource: Date/dates}
  Dating report: {outputSource: Date/figures}
steps:
  Find markers:
    doc: Tests each SNP against date.
    tool_id: tps_tims
    tool_version: 0.1.0+galaxy0
    in:
      genotypes|dataset: Dated genomes
      samples: Sample table
    state:
      genotypes: {kind: single, dataset: {__class__: ConnectedValue}}
      samples: {__class__: ConnectedValue}
      search: {method: trend, fdr: 0.05}
      components: {source: none}
      genes: null
      extras: null
      advanced:
        snps: null
        min_change: 0.1
        bin_years: 500
        smoothing: 3
        oldest_bp: 14000
        markers: null
        transversions_only: false
        columns: []
        seed: 1
        report: true
  Calibrate:
    doc: Builds a panel on the markers alone. It needs all SNPs, to repeat the choice without each site.
    tool_id: tps_calibrate
    tool_version: 0.1.0+galaxy0
    in:
      genotypes|dataset: Dated genomes
      samples: Sample table
      advanced|markers: Find markers/tims
      advanced|runs: Runs of the published method
    state:
      genotypes: {kind: single, dataset: {__class__: ConnectedValue}}
      samples: {__class__: ConnectedValue}
      components: {source: none}
      advanced:
        oldest_bp: null
        genome_build: null
        runs: {__class__: ConnectedValue}
        run_size: 400
        no_prune: false
        tims: null
        markers: {__class__: ConnectedValue}
        transversions_only: false
        columns: []
        seed: 1
        report: true
  Date:
    doc: Uses the panel's SNPs, which are the markers.
    tool_id: tps_date
    tool_version: 0.1.0+galaxy0
    in:
      genotypes|dataset: Samples to date
      panel|dataset: Calibrate/panel
    state:
      genotypes: {kind: single, dataset: {__class__: ConnectedValue}}
      panel: {source: history, dataset: {__class__: ConnectedValue}}
      samples: null
      advanced:
        method: ensemble
        markers: null
        transversions_only: false
        columns: []
        report: true
