- doc: A simulated release in the AADR's layout
  job:
    Genotype calls: {class: File, path: ../../test-data/references.geno, filetype: binary}
    SNPs: {class: File, path: ../../test-data/references.snp, filetype: txt}
    Individuals: {class: File, path: ../../test-data/references.ind, filetype: txt}
    Annotation: {class: File, path: ../../test-data/references.anno, filetype: tabular}
    SNPs to use: {class: File, path: ../../test-data/markers.txt, filetype: txt}
    Runs of the published method: 5
  outputs:
    Accuracy:
      asserts:
        - that: has_line_matching
          expression: '.*\bensemble\t.*'
        - that: has_line_matching
          expression: '.*\bpublished\t.*'
    Panel:
      asserts:
        - that: has_size
          min: 10000
