version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /ancestry-for-each-k.gxwf.yml
    testParameterFiles:
      - /ancestry-for-each-k.gxwf-tests.yml
    authors:
      - name: The tps-galaxy contributors
