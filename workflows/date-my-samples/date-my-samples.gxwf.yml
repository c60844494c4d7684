class: GalaxyWorkflow
label: Date my samples
doc: Checks and dates ancient genomes, with one job for each batch.
creator:
  - class: Organization
    name: The tps-galaxy contributors
license: MIT
release: "0.1"
inputs:
  Batches:
    doc: A list of VCF or PLINK (pbed) datasets, each with any number of samples.
    type: collection
    collection_type: list
    format: [pbed, vcf, vcf_bgzip]
  Panel:
    doc: A dating panel, as from TPS calibrate.
    type: data
    format: [npz]
  Sample table:
    doc: Find spots, and any dates to check, for the samples of all batches.
    type: data
    format: [txt, xlsx]
    optional: true
outputs:
  Dates: {outputSource: Date/dates}
  Dating reports: {outputSource: Date/figures}
  Quality: {outputSource: Check/prepared_qc}
steps:
  Check:
    doc: Call rate, ploidy and likely duplicates within each batch.
    tool_id: tps_prepare
    tool_version: 0.1.0+galaxy0
    in:
      genotypes|dataset: Batches
    state:
      genotypes: {kind: single, dataset: {__class__: ConnectedValue}}
      more_sets: []
      samples: null
      filters:
        max_sample_missing: null
        max_snp_missing: null
        oldest_bp: null
        youngest_bp: null
        countries: []
        region:
          kind: anywhere
        keep: null
        remove: null
      advanced:
        merge_snps: all
        rename_repeats: false
        markers: null
        transversions_only: false
        columns: []
        report: false
  Date:
    doc: A sample's date does not depend on its batch.
    tool_id: tps_date
    tool_version: 0.1.0+galaxy0
    in:
      genotypes|dataset: Batches
      panel|dataset: Panel
      samples: Sample table
    state:
      genotypes: {kind: single, dataset: {__class__: ConnectedValue}}
      panel: {source: history, dataset: {__class__: ConnectedValue}}
      samples: {__class__: ConnectedValue}
      advanced:
        method: ensemble
        markers: null
        transversions_only: false
        columns: []
        report: true
