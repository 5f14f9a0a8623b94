name: urldiff
description: Runs `urldiff check` on your parsers and audits, and fails only on a new or worsened finding

inputs:
  step:
    description: search, conclude, all (both, in one job) or pull-request
    default: all
  shard:
    description: Which shard this search is, from 1
    default: "1"
  shards:
    description: How many shards there are
    default: "1"
  time:
    description: How long a shard searches (10m), or the diff of a pull request (1m)
  engine:
    description: cargo-fuzz for edge coverage, or embedded
    default: cargo-fuzz
  parsers:
    description: The parsers that take part, with commas. By default those of urldiff.toml, or the linked crates
  target:
    description: Your own cargo-fuzz target, to search in place of urldiff's
  catalog:
    description: The folder that holds your committed reports/; by default the dir of urldiff.toml, or else the current one
  subjects:
    description: pinned, or newest for the newest releases of the linked crates
    default: pinned
  old:
    description: For a pull request, the parser before it, such as mine@git:HEAD^
  new:
    description: For a pull request, the parser after it, such as mine@path:.
  name:
    description: Keeps the corpus, the artifacts and the alerts of this job apart from those of another
    default: urldiff

runs:
  using: composite
  steps:
    # The repository may pin a Rust that is too old for urldiff.
    - name: Get a current Rust
      id: source
      shell: bash
      run: |
        rustup toolchain install stable --profile minimal --no-self-update
        echo "fingerprint=$("$GITHUB_ACTION_PATH/scripts/nightly" fingerprint)" >>"$GITHUB_OUTPUT"

    - name: Restore the build
      id: build
      uses: actions/cache/restore@v5
      with:
        path: urldiff-nightly/built
        key: urldiff-build-${{ runner.os }}-${{ runner.arch }}-${{ inputs.step == 'pull-request' && 'embedded' || inputs.engine }}-${{ steps.source.outputs.fingerprint }}

    - name: Build urldiff
      shell: bash
      env:
        RUSTUP_TOOLCHAIN: stable
        ENGINE: ${{ inputs.step == 'pull-request' && 'embedded' || inputs.engine }}
        SUBJECTS: ${{ inputs.subjects }}
      run: '"$GITHUB_ACTION_PATH/scripts/nightly" install "$SUBJECTS"'

    # At once, since a red night must not cost the next one a build. Unreviewed releases must not reach this cache.
    - name: Save the build
      if: steps.build.outputs.cache-hit != 'true' && inputs.subjects == 'pinned'
      uses: actions/cache/save@v5
      with:
        path: urldiff-nightly/built
        key: ${{ steps.build.outputs.cache-primary-key }}

    - name: Restore the corpus
      if: inputs.step == 'search' || inputs.step == 'all'
      uses: actions/cache/restore@v5
      with:
        path: urldiff-nightly/kept
        key: ${{ inputs.name }}-corpus-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ inputs.name }}-corpus-

    - name: Fetch the shards
      if: inputs.step == 'conclude'
      uses: actions/download-artifact@v7
      with:
        pattern: ${{ inputs.name }}-shard-*
        path: urldiff-nightly/shards
        merge-multiple: true

    - name: Run
      shell: bash
      env:
        RUSTUP_TOOLCHAIN: stable
        STEP: ${{ inputs.step }}
        COUNT: ${{ inputs.step == 'search' && format('{0}/{1}', inputs.shard, inputs.shards) || inputs.step != 'pull-request' && inputs.shards || '' }}
        TIME: ${{ inputs.time }}
        ENGINE: ${{ inputs.engine }}
        PARSERS: ${{ inputs.parsers }}
        TARGET: ${{ inputs.target }}
        CATALOG: ${{ inputs.catalog }}
        OLD: ${{ inputs.old }}
        NEW: ${{ inputs.new }}
      run: '"$GITHUB_ACTION_PATH/scripts/nightly" "$STEP" ${COUNT:+"$COUNT"}'

    - name: Hand the shard on
      if: ${{ !cancelled() && inputs.step == 'search' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.name }}-shard-${{ inputs.shard }}
        path: urldiff-nightly/shards
        retention-days: 3
        overwrite: true

    - name: Save the corpus
      if: ${{ !cancelled() && inputs.step != 'search' && hashFiles('urldiff-nightly/kept/**') != '' }}
      uses: actions/cache/save@v5
      with:
        path: urldiff-nightly/kept
        key: ${{ inputs.name }}-corpus-${{ github.run_id }}-${{ github.run_attempt }}

    - name: Upload the reports
      if: ${{ !cancelled() && inputs.step != 'search' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.name }}-report
        path: urldiff-nightly/out
        overwrite: true

    # A repository without code scanning refuses this, which is no finding.
    - name: Upload SARIF
      if: ${{ !cancelled() && inputs.subjects == 'pinned' && hashFiles('urldiff-nightly/out/report.sarif') != '' }}
      continue-on-error: true
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: urldiff-nightly/out/report.sarif
        category: ${{ inputs.name }}
