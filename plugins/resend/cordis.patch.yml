# The row id differs from dsh-resend's, so that the host boots with both installed.
- insert:
    - id: dsh-kit-resend
      name: dsh-kit-resend
