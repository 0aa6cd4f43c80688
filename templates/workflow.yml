name: __TITLE__

on:
  push:
    branches: [main, master]
  pull_request:

permissions:
  contents: read

#if nested
defaults:
  run:
    working-directory: __FOLDER__

#end
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        host: [__HOSTS__]
        #if vitest
        # For more machines, add shards as 1/3, 2/3, 3/3.
        shard: [1/2, 2/2]
        #end
    steps:
      - uses: actions/checkout@v6
      #if pnpm
      - uses: pnpm/action-setup@v5
        #if unpinned
        with:
          version: 11
        #end
      #end
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          #if locked
          cache: __MANAGER__
          #end
      - run: __INSTALL__
      - name: Keep the DSH host between runs
        uses: actions/cache@v5
        with:
          path: ~/.cache/dsh-plugin-kit
          key: dsh-${{ runner.os }}-${{ matrix.host }}-${{ hashFiles('**/package-lock.json', '**/pnpm-lock.yaml') }}
          restore-keys: dsh-${{ runner.os }}-${{ matrix.host }}-
      - name: Select the host for every later step
        shell: bash
        run: |
          root=$(npx --no -- dsh-kit hosts install ${{ matrix.host }} --json | jq -r '.hosts[0].packageDir')
          echo "DSH_TEST_RUNTIME_ROOT=$root" >> "$GITHUB_ENV"
      - run: __MANAGER__ run --if-present build
      - name: Check the host contracts
        #if vitest
        if: startsWith(matrix.shard, '1/')
        #end
        run: __EXEC__ __CONTRACT_TEST__
      #if vitest
      - name: Run the plugin's own tests
        run: __EXEC__ vitest run --passWithNoTests --shard=${{ matrix.shard }}
        env:
          # A browser test that cannot run fails, and is not skipped.
          DSH_KIT_REQUIRE_BROWSER: 1
      #end
