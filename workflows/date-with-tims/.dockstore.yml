version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /date-with-tims.gxwf.yml
    testParameterFiles:
      - /date-with-tims.gxwf-tests.yml
    authors:
      - name: The tps-galaxy contributors
