format: 1
status: final
kind: weekly
date: 2026-03-22
gathered: '2026-03-22T18:00:00-04:00'
backdated: false
simulated: true
sample: true
offline: false
batches:
  policy: {source: book, url: policy/policy.yaml, sha256: d8e87a9de169e8cec5dbb11bf0018210d1020c8f4c8472d76c5920960f3f8d0a}
  accounts: {source: book, url: holdings/accounts, sha256: 5b94e4b0841de59c73b9fca3685bb8f542a5b969e32c9598ad53088761158705}
  prices:BRINE: {source: sample, url: 'sample:BRINE', fetched: '2026-03-22T18:00:00-04:00', sha256: 301e9222b4a1420c75cc5c80b9c5ad76c1ef5c758188c6a5b6545df54a028742}
  prices:FERRO: {source: sample, url: 'sample:FERRO', fetched: '2026-03-22T18:00:00-04:00', sha256: d2108b765b5ec4e95c761dff8003fe7d3335250086e7631fc9b5e95222b367e7}
  prices:QUILL: {source: sample, url: 'sample:QUILL', fetched: '2026-03-22T18:00:00-04:00', sha256: fd25d905715cdd53fd39cb0123226065c9fbd17659204e9460022169b4b49c49}
  prices:VOLTA: {source: sample, url: 'sample:VOLTA', fetched: '2026-03-22T18:00:00-04:00', sha256: 82cd53e5df833022a4d7d17cf5e3ac0af5e88ecd0e13a5b92cb580fb3dd3469f}
  prices:WHOLE: {source: sample, url: 'sample:WHOLE', fetched: '2026-03-22T18:00:00-04:00', sha256: 8f1efc921be3e4efa9d2b8a5b01564547c3f6214957d5e88440ecca03abcb1c9}
hashes:
  inputs/facts.json: 64d152b80eb971a96b67e5ac56eb7592455629179479bf474316f0514288825b
  inputs/policy.yaml: eaa11973d7650b86a56128958e7e4ed56226b99828797dfb961ea6c14689cbfb
  inputs/rubric.yaml: b2a572f34bd7a940d7751f2d25856d8cff56fcc4e2a4abe5ec4adc9377800aa7
  inputs/soul.yaml: 65c2980bebfa4621eebf23124ac776366dd5b92b38e8a84e1c4a4f30826a6f08
  inputs/tax.json: 7bc172f42c137d27ea5fb06a17764e29e83fed1fd62508eaf5f9ab53534ef35f
  inputs/watchlist.yaml: 5e82c48a10cecd79942f8a5c6985f181a86d25df2ebfd4ba44d32d57f6f6e84d
closed: '2026-03-22T19:00:00-04:00'
seal: 7cb8c598d853ccb00a9eb40a998aa108e61e578a2e89628e4371f752986ea736
