quill-outlook:
  of: e767d7157413b9cc
  form: 8-K
  filed: 2026-02-05
  link: ''
  section: exhibit-99.1
  passage: For the next quarter, revenue is expected to be $1,396 million, plus or minus 2%.
