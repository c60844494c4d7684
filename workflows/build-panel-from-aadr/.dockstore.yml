version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /build-panel-from-aadr.gxwf.yml
    testParameterFiles:
      - /build-panel-from-aadr.gxwf-tests.yml
    authors:
      - name: The tps-galaxy contributors
