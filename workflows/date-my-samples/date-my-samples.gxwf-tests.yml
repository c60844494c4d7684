- doc: Two batches of simulated samples
  job:
    Batches:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: first, path: ../../test-data/batch1.vcf, filetype: vcf}
        - {class: File, identifier: second, path: ../../test-data/batch2.vcf, filetype: vcf}
    Panel: {class: File, path: ../../test-data/panel.npz, filetype: npz}
  outputs:
    Dates:
      element_tests:
        first:
          asserts:
            - that: has_line_matching
              expression: 'forager\tok\t([7-9]|10)\d{3}\t.*'
        second:
          asserts:
            - that: has_line_matching
              expression: 'herder\tok\t[1-4]\d{3}\t.*'
            - that: has_line_matching
              expression: 'blank\tlow_coverage\t.*'
