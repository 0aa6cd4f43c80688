# The rows that installing this package adds to a DSH profile.
- insert:
    - id: '__ID__-plugin'
      name: '__NAME__'
