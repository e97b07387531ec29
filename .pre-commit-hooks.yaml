- id: schemacheck
  name: schemacheck
  description: Checks PyTorch operator schemas
  language: python
  # Some rules compare files, so the whole project is checked whenever one of them changes.
  entry: schemacheck check .
  pass_filenames: false
  types: [text]
