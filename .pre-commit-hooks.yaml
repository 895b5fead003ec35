# Each runs the queuegate on your PATH. See docs/ci.md.
- id: queuegate-check
  name: queuegate check
  description: Judges changed manifests. Give --policy in args, and narrow files to your manifests.
  entry: queuegate check
  language: system
  files: \.(ya?ml|json)$
  exclude: (^|/)(\.[^/]*|kustomization\.ya?ml)$
  require_serial: true

- id: queuegate-lint
  name: queuegate lint
  description: Lints a policy. Give its folder in args.
  entry: queuegate lint
  language: system
  files: \.(ya?ml|json)$
  pass_filenames: false

- id: queuegate-test
  name: queuegate test
  description: Runs a policy's tests. Give its folder in args.
  entry: queuegate test
  language: system
  files: \.(ya?ml|json)$
  pass_filenames: false
