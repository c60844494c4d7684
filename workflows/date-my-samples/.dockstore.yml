version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /date-my-samples.gxwf.yml
    testParameterFiles:
      - /date-my-samples.gxwf-tests.yml
    authors:
      - name: The tps-galaxy contributors
