- id: storyc-check
  name: storyc check
  description: Find what hand edits get wrong in character modules.
  entry: storyc check
  language: python
  files: '(^|/)character_[^/]*\.(py|lock\.json)$'
  # A module and its sidecar must reach one process, or --fix would write it twice.
  require_serial: true
