# Runs `urldiff check` each night, and briefly on each pull request.
# Put in the owner of the urldiff repository and a commit of it.
name: urldiff

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
      actions: read # upload-sarif, in a private repository
      security-events: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # SETUP
      - uses: OWNER/urldiff@COMMIT
        with:
          engine: embedded
          time: ${{ github.event_name == 'pull_request' && '2m' || '20m' }}
