class: GalaxyWorkflow
label: Fit ancestry, one job for each K
doc: Fits an admixture model at several numbers of components side by side, with the cross-validation error of each.
creator:
  - class: Organization
    name: The tps-galaxy contributors
license: MIT
release: "0.1"
inputs:
  Genotypes:
    doc: A VCF or PLINK (pbed) dataset.
    type: data
    format: [pbed, vcf, vcf_bgzip]
  Values of K:
    doc: A list of text datasets, each holding one number.
    type: collection
    collection_type: list
    format: [txt]
  Sample table:
    doc: To sort the bars by date or population.
    type: data
    format: [txt, xlsx]
    optional: true
outputs:
  Components: {outputSource: Fit/frequencies}
  Profiles: {outputSource: Fit/shares}
  Errors: {outputSource: Fit/summary}
  Reports: {outputSource: Fit/figures}
steps:
  Read K:
    doc: Turns each dataset into a number.
    tool_id: param_value_from_file
    tool_version: 0.1.0
    in:
      input1: Values of K
    state:
      param_type: integer
      remove_newlines: true
      input1: {__class__: ConnectedValue}
  Fit:
    doc: One job for each K.
    tool_id: tps_ancestry
    tool_version: 0.1.0+galaxy0
    in:
      genotypes|dataset: Genotypes
      samples: Sample table
      model|k: Read K/integer_param
    state:
      genotypes: {kind: single, dataset: {__class__: ConnectedValue}}
      samples: {__class__: ConnectedValue}
      model: {kind: one, k: {__class__: ConnectedValue}}
      advanced:
        starts: 1
        cv_folds: 5
        ploidy: auto
        engine: builtin
        sort_by: null
        markers: null
        transversions_only: false
        columns: []
        seed: 1
        report: true
