- id: qetriage
  name: qetriage finds no bad machine translation
  entry: qetriage triage --check
  language: python
  files: (?i)\.(xlf|xliff|sdlxliff|mqxliff|mxliff|txlf|po)$
  # One process loads the model once, and uses every core itself.
  require_serial: true
- id: qetriage-stripped
  name: no qetriage flag is left in a file
  entry: qetriage strip --check
  language: python
  files: (?i)\.(xlf|xliff|sdlxliff|mqxliff|mxliff|txlf|po|sdlppx|sdlrpx|mqxlz|xlz|wsxz|qe\..*(json|html|csv))$
