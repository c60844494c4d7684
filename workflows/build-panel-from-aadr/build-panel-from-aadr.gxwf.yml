class: GalaxyWorkflow
label: Build and evaluate a panel from AADR files
doc: Cuts a period and a region out of an AADR release, builds a dating panel, and tests it on held-out sites.
creator:
  - class: Organization
    name: The tps-galaxy contributors
license: MIT
release: "0.1"
inputs:
  Genotype calls:
    doc: The release's .geno file.
    type: data
  SNPs:
    doc: Its .snp file.
    type: data
    format: [txt]
  Individuals:
    doc: Its .ind file.
    type: data
    format: [txt]
  Annotation:
    doc: Its .anno file.
    type: data
    format: [txt]
  SNPs to use:
    doc: One ID a line, not chosen by these samples' dates. Without it, all SNPs are used.
    type: data
    format: [txt]
    optional: true
  Oldest date:
    doc: In years BP.
    type: float
    default: 14000
  Southern edge:
    doc: In degrees of latitude.
    type: float
    default: 30
  Northern edge:
    doc: In degrees of latitude.
    type: float
    default: 72
  Western edge:
    doc: In degrees of longitude, negative west of Greenwich.
    type: float
    default: -25
  Eastern edge:
    doc: In degrees of longitude.
    type: float
    default: 60
  Runs of the published method:
    doc: The default method does not use them.
    type: int
    default: 500
outputs:
  Panel: {outputSource: Calibrate/panel}
  Panel report: {outputSource: Calibrate/figures}
  Accuracy: {outputSource: Evaluate/summary}
  Stated dates to check: {outputSource: Evaluate/conflicts}
  Evaluation report: {outputSource: Evaluate/figures}
  Quality: {outputSource: Select/prepared_qc}
steps:
  Select:
    doc: Keeps the dated samples of the period and the region.
    tool_id: tps_prepare
    tool_version: 0.1.0+galaxy0
    in:
      genotypes|geno: Genotype calls
      genotypes|snp: SNPs
      genotypes|ind: Individuals
      samples: Annotation
      advanced|markers: SNPs to use
      filters|oldest_bp: Oldest date
      filters|region|south: Southern edge
      filters|region|north: Northern edge
      filters|region|west: Western edge
      filters|region|east: Eastern edge
    state:
      genotypes: {kind: eigensoft, geno: {__class__: ConnectedValue}, snp: {__class__: ConnectedValue}, ind: {__class__: ConnectedValue}}
      more_sets: []
      samples: {__class__: ConnectedValue}
      filters:
        max_sample_missing: null
        max_snp_missing: null
        oldest_bp: {__class__: ConnectedValue}
        youngest_bp: null
        countries: []
        region:
          kind: box
          south: {__class__: ConnectedValue}
          north: {__class__: ConnectedValue}
          west: {__class__: ConnectedValue}
          east: {__class__: ConnectedValue}
        keep: null
        remove: null
      advanced:
        merge_snps: all
        rename_repeats: false
        markers: {__class__: ConnectedValue}
        transversions_only: false
        columns: []
        report: true
  Calibrate:
    doc: Builds the components and the panel.
    tool_id: tps_calibrate
    tool_version: 0.1.0+galaxy0
    in:
      genotypes|dataset: Select/prepared
      samples: Select/prepared_samples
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
        markers: null
        transversions_only: false
        columns: []
        seed: 1
        report: true
  Evaluate:
    doc: Does all that again without each group of sites, and dates them.
    tool_id: tps_evaluate
    tool_version: 0.1.0+galaxy0
    in:
      genotypes|dataset: Select/prepared
      samples: Select/prepared_samples
      advanced|runs: Runs of the published method
    state:
      genotypes: {kind: single, dataset: {__class__: ConnectedValue}}
      samples: {__class__: ConnectedValue}
      components: {source: none}
      advanced:
        folds_by: site
        folds: null
        score_oldest_bp: 14000
        min_call_rate: 0.0
        null_markers: null
        compare_tims: false
        runs: {__class__: ConnectedValue}
        run_size: 400
        markers: null
        transversions_only: false
        columns: []
        seed: 1
        report: true
