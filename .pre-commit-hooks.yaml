- id: specproof
  name: specproof
  description: Checks the hardware figures in documents against pinned facts.
  entry: specproof check
  args: [--against, facts.json]
  language: python
  files: \.(md|markdown|mdx|rst|html?|docx|pptx|xlsx)$
  require_serial: true
