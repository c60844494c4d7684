- doc: A simulated transect
  job:
    Dated genomes:
      class: File
      filetype: pbed
      composite_data:
        - path: ../../test-data/references.bim
        - path: ../../test-data/references.bed
        - path: ../../test-data/references.fam
    Sample table: {class: File, path: ../../test-data/references.tsv, filetype: tabular}
    Samples to date: {class: File, path: ../../test-data/queries.vcf, filetype: vcf}
    Runs of the published method: 5
  outputs:
    Markers:
      asserts:
        - that: has_line_matching
          expression: 'sim\d+\t.*'
    Dates:
      asserts:
        - that: has_line_matching
          expression: 'forager\tok\t([7-9]|10)\d{3}\t.*'
