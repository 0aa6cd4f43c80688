- insert:
    - id: toolbox
      name: toolbox
