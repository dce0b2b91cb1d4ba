quill-outlook:
  filing: QUILL/filing_99cb9d
  quote: "For the next quarter, revenue is expected to be $1,396 million, plus or minus 2%."
