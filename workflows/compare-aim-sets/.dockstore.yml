version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /compare-aim-sets.gxwf.yml
    testParameterFiles:
      - /compare-aim-sets.gxwf-tests.yml
    authors:
      - name: The tps-galaxy contributors
