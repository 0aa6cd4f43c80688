- insert:
    - id: ui-adaptive-update
      name: dsh-kit-adaptive-update
