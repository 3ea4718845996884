version: "2"
run:
  tests: true
  allow-serial-runners: true
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - forbidigo
    - intrange
    - misspell
    - nolintlint
    - unconvert
    - usetesting
  settings:
    misspell:
      ignore-rules: [analogue]
    forbidigo:
      forbid:
        - pattern: ^print(ln)?$
          msg: results go to standard output and diagnostics to standard error, through a writer
  exclusions:
    generated: strict
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
