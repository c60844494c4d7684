class: GalaxyWorkflow
label: Compare aAIM sets
doc: Compares the methods that choose ancient ancestry informative markers on held-out sites, and chooses a set with the recommended one.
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
  Sample table:
    doc: Each sample's population and site.
    type: data
    format: [txt, xlsx]
  Number of markers:
    doc: The size of each set.
    type: int
    default: 500
  My own list:
    doc: A marker list to compare too, one SNP ID a line.
    type: data
    format: [txt]
    optional: true
outputs:
  Comparison: {outputSource: Compare/summary}
  Comparison report: {outputSource: Compare/figures}
  Detailed tables: {outputSource: Compare/details}
  Markers: {outputSource: Choose/chosen}
steps:
  Compare:
    doc: Each method chooses its markers without the held-out sites.
    tool_id: tps_aims_evaluate
    tool_version: 0.1.0+galaxy0
    in:
      genotypes|dataset: Genotypes
      samples: Sample table
      count: Number of markers
      compare|set: My own list
    state:
      genotypes: {kind: single, dataset: {__class__: ConnectedValue}}
      samples: {__class__: ConnectedValue}
      compare:
        method: [greedy, infocalc, fst, admixture1, admixture2, pca]
        set: {__class__: ConnectedValue}
      count: {__class__: ConnectedValue}
      advanced:
        folds: 5
        original: false
        similarity: 0.95
        components:
          source: none
        k: 10
        markers: null
        transversions_only: false
        columns: []
        seed: 1
        report: true
  Choose:
    doc: The set to use, chosen on all samples.
    tool_id: tps_aims_select
    tool_version: 0.1.0+galaxy0
    in:
      genotypes|dataset: Genotypes
      samples: Sample table
      count: Number of markers
    state:
      genotypes: {kind: single, dataset: {__class__: ConnectedValue}}
      samples: {__class__: ConnectedValue}
      method: greedy
      count: {__class__: ConnectedValue}
      advanced:
        original: false
        similarity: 0.95
        components:
          source: none
        k: 10
        markers: null
        transversions_only: false
        columns: []
        seed: 1
        report: true
