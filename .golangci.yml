version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
      # A directive may be needed for one build target only.
      allow-unused: true
  exclusions:
    presets:
      - std-error-handling
    paths:
      - node_modules
    rules:
      # Only the engine is a public library; elsewhere a clear name needs no comment.
      - path-except: ^engine/
        linters: [revive]
        text: "^exported: exported"
      # Tests use keys with stray spaces as input, on purpose.
      - path: _test\.go$
        linters: [gocritic]
        text: "^mapKey:"

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
