# Settings for pnpm. npm ignores this file.

# The kit keeps test hosts in its own cache, so the DSH peer must not be installed here.
autoInstallPeers: false

# pnpm stops at any install script that is not listed. The kit needs none of them.
allowBuilds:
  esbuild: false
  msw: false
