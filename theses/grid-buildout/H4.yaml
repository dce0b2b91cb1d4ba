# yaml-language-server: $schema=../../.schemas/hypothesis.json
claim: "QUILL's data-centre revenue still grows 25% a year at its next report"
invalidated_if: "It grows by less, whatever the reason"
created: 2026-03-15
due: 2026-05-15
probability: 0.7
test: QUILL/segment_data_center_yoy >= 25%
status: active
