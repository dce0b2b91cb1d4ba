- id: thesisbook
  name: tool validate
  description: Check the staged book's files, citations and history.
  entry: tool validate --staged
  language: python
  # Rules cross files, and a commit that only deletes one must be checked too.
  always_run: true
  pass_filenames: false
