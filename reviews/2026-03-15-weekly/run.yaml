format: 1
status: final
kind: weekly
date: 2026-03-15
gathered: '2026-03-15T18:00:00-04:00'
backdated: false
simulated: true
sample: true
offline: false
batches:
  policy: {source: book, url: policy/policy.yaml, sha256: d8e87a9de169e8cec5dbb11bf0018210d1020c8f4c8472d76c5920960f3f8d0a}
  accounts: {source: book, url: holdings/accounts, sha256: 5b94e4b0841de59c73b9fca3685bb8f542a5b969e32c9598ad53088761158705}
  prices:BRINE: {source: sample, url: 'sample:BRINE', fetched: '2026-03-15T18:00:00-04:00', sha256: eee77dd4111498c480c1de6a450b9ca57d86104f62bf77d3db9a6a011fae7ded}
  prices:FERRO: {source: sample, url: 'sample:FERRO', fetched: '2026-03-15T18:00:00-04:00', sha256: ee100bdd7cdb4ff8135baae3b8258ab15b75f733af7f5bada2d234291d4f0762}
  prices:QUILL: {source: sample, url: 'sample:QUILL', fetched: '2026-03-15T18:00:00-04:00', sha256: 0a5447cb8c1d5a74dd1065d170c860d86803fb42637429d6314689a55b54cda9}
  prices:VOLTA: {source: sample, url: 'sample:VOLTA', fetched: '2026-03-15T18:00:00-04:00', sha256: 3a04b0f47756adc3532891b8a8bfc76e80bc942ad90f0171ab6d7f8dfa57db38}
  prices:WHOLE: {source: sample, url: 'sample:WHOLE', fetched: '2026-03-15T18:00:00-04:00', sha256: 45822ea8c97e044679eb9711721e8b10559ae7c521d862ebae35d32117a4b875}
hashes:
  inputs/facts.json: 25241c1f9ff770c581a1fe5c5d0d4d8c26a402b9a90ef6c45b5c49d8cd5800f9
  inputs/policy.yaml: eaa11973d7650b86a56128958e7e4ed56226b99828797dfb961ea6c14689cbfb
  inputs/rubric.yaml: b2a572f34bd7a940d7751f2d25856d8cff56fcc4e2a4abe5ec4adc9377800aa7
  inputs/soul.yaml: 65c2980bebfa4621eebf23124ac776366dd5b92b38e8a84e1c4a4f30826a6f08
  inputs/tax.json: 2e29f3d0195caef23f276eec46cfe37d594353f7dccb5ebc95fcfdb0d3cd2f5a
  inputs/watchlist.yaml: 5e82c48a10cecd79942f8a5c6985f181a86d25df2ebfd4ba44d32d57f6f6e84d
closed: '2026-03-15T19:00:00-04:00'
seal: 0cf773dfbcadbf32d19041755b5325d09b582479e32ec25e1fd9e09520e7386b
