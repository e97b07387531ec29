- id: schemacheck
  name: schemacheck
  description: Checks PyTorch operator schemas
  language: python
  # Some rules compare files, so the whole project is checked at every commit, even
  # one that only deletes a file.
  entry: schemacheck check --pre-commit .
  pass_filenames: false
  always_run: true
  # Otherwise warnings that the settings let pass are not shown.
  verbose: true
