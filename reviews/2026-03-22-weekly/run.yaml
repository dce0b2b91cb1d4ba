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
  accounts: {source: book, url: holdings/accounts, sha256: 29d213a9e2acb7b16469c702f4e4e733d89eaa5e1d83080a85680a7e923e4e61}
  prices:BRINE: {source: sample, url: 'sample:BRINE', fetched: '2026-03-22T18:00:00-04:00', sha256: 301e9222b4a1420c75cc5c80b9c5ad76c1ef5c758188c6a5b6545df54a028742}
  prices:FERRO: {source: sample, url: 'sample:FERRO', fetched: '2026-03-22T18:00:00-04:00', sha256: d2108b765b5ec4e95c761dff8003fe7d3335250086e7631fc9b5e95222b367e7}
  prices:QUILL: {source: sample, url: 'sample:QUILL', fetched: '2026-03-22T18:00:00-04:00', sha256: fd25d905715cdd53fd39cb0123226065c9fbd17659204e9460022169b4b49c49}
  prices:VOLTA: {source: sample, url: 'sample:VOLTA', fetched: '2026-03-22T18:00:00-04:00', sha256: 82cd53e5df833022a4d7d17cf5e3ac0af5e88ecd0e13a5b92cb580fb3dd3469f}
  prices:WHOLE: {source: sample, url: 'sample:WHOLE', fetched: '2026-03-22T18:00:00-04:00', sha256: 8f1efc921be3e4efa9d2b8a5b01564547c3f6214957d5e88440ecca03abcb1c9}
  earnings:1bf09d4e: {source: sample, url: 'sample:earnings/QUILL', fetched: '2026-03-22T18:00:00-04:00', sha256: 1bf09d4e27bb9647a2f503c9185c66e08ee61f81ee344f090e13dc894045a5e2}
  earnings:82066f98: {source: sample, url: 'sample:earnings/BRINE', fetched: '2026-03-22T18:00:00-04:00', sha256: 82066f983bf0a396f1242eb092eed88c74802a33af4bacc5a0c8cfe66508effe}
  earnings:849389ee: {source: sample, url: 'sample:earnings/VOLTA', fetched: '2026-03-22T18:00:00-04:00', sha256: 849389eefadc38a5c08c29b74493d40ba009349736fd42c6ad0087f9fe6fb7fb}
  earnings:fdd6f0fd: {source: sample, url: 'sample:earnings/FERRO', fetched: '2026-03-22T18:00:00-04:00', sha256: fdd6f0fda877af4c115ee8191b5d6011f6f718186c4b44f8d657ebae06685c70}
  filings:BRINE: {source: sample, url: 'sample:filings/BRINE', fetched: '2026-03-22T18:00:00-04:00', sha256: 500ab8c48c5e23540697bcae64882ddfd78e2413676cbb1275682762244dfb57}
  filings:FERRO: {source: sample, url: 'sample:filings/FERRO', fetched: '2026-03-22T18:00:00-04:00', sha256: 167e461fd5fefa1bc8e6eefb6724412e89ac7cebe8ba99532237c66aaa2338d1}
  filings:QUILL: {source: sample, url: 'sample:filings/QUILL', fetched: '2026-03-22T18:00:00-04:00', sha256: 465d7428b4f1ea65eebf6ac751a60a6fb93a7e8233792f1fdf758d5013d3c66f}
  filings:VOLTA: {source: sample, url: 'sample:filings/VOLTA', fetched: '2026-03-22T18:00:00-04:00', sha256: e15adc8efda1ea98eac5cb4446c774f27893823996fac2f04215deb663fa70d4}
  insiders:BRINE: {source: sample, url: 'sample:insiders/BRINE', fetched: '2026-03-22T18:00:00-04:00', sha256: 3c00334e65859141e056c23581fc2141d6fd0e3b8adc7e64912a86546f84deb5}
  insiders:FERRO: {source: sample, url: 'sample:insiders/FERRO', fetched: '2026-03-22T18:00:00-04:00', sha256: 1773eec439f9c6bbb3d68c0a0b0caaf7bc27b0432ac9d4c385017feab77e1432}
  insiders:QUILL: {source: sample, url: 'sample:insiders/QUILL', fetched: '2026-03-22T18:00:00-04:00', sha256: 39819a285369afb95a020eac11518527494749ded53d2971f98a74ffd403ce88}
  insiders:VOLTA: {source: sample, url: 'sample:insiders/VOLTA', fetched: '2026-03-22T18:00:00-04:00', sha256: 1d7b457e90c636c38584f90a949e6cbda47e79fe3c1eb02f81d78430201d5076}
  macro:BAMLH0A0HYM2: {source: sample, url: 'sample:macro/BAMLH0A0HYM2', fetched: '2026-03-22T18:00:00-04:00', sha256: ec21c3b2c08ad4aa09d14b83ec9a1c3aa362612a5105a0321e129f7311db5fed}
  macro:CPIAUCSL: {source: sample, url: 'sample:macro/CPIAUCSL', fetched: '2026-03-22T18:00:00-04:00', sha256: e02b2a9dae66a55fc3c2d665f8b2d6c804966a4b73c609160dd2e219f8bfe6cb}
  macro:CPILFESL: {source: sample, url: 'sample:macro/CPILFESL', fetched: '2026-03-22T18:00:00-04:00', sha256: e02b2a9dae66a55fc3c2d665f8b2d6c804966a4b73c609160dd2e219f8bfe6cb}
  macro:DCOILWTICO: {source: sample, url: 'sample:macro/DCOILWTICO', fetched: '2026-03-22T18:00:00-04:00', sha256: 6f13bd8c9875566b598ec8e19142569c4c16a97d1ebc2d93114f6699af49b9e6}
  macro:DFF: {source: sample, url: 'sample:macro/DFF', fetched: '2026-03-22T18:00:00-04:00', sha256: 6a33204ca932551b0a9119d39527b7388d3503a1a1728cd44c645000135c5a0c}
  macro:DGS10: {source: sample, url: 'sample:macro/DGS10', fetched: '2026-03-22T18:00:00-04:00', sha256: 86feae28206550b3ee35f45c61649601888cce02b3ec9c9af0e15513cc53c591}
  macro:DGS2: {source: sample, url: 'sample:macro/DGS2', fetched: '2026-03-22T18:00:00-04:00', sha256: d9f359d37bd52348e6aafd2d2baf6c72db02e1fe0b404ea7377cd9a9a598a537}
  macro:DGS3MO: {source: sample, url: 'sample:macro/DGS3MO', fetched: '2026-03-22T18:00:00-04:00', sha256: 6a33204ca932551b0a9119d39527b7388d3503a1a1728cd44c645000135c5a0c}
  macro:DTWEXBGS: {source: sample, url: 'sample:macro/DTWEXBGS', fetched: '2026-03-22T18:00:00-04:00', sha256: 909f7e3a5bd7aebc629279de06ebe522be5669e44713304223a9d44f489c1ea5}
  macro:PAYEMS: {source: sample, url: 'sample:macro/PAYEMS', fetched: '2026-03-22T18:00:00-04:00', sha256: c5c13e50057776022500fb4f4ad0225dc606cd87ee0a2929fabb223d9df18cfe}
  macro:T10Y2Y: {source: sample, url: 'sample:macro/T10Y2Y', fetched: '2026-03-22T18:00:00-04:00', sha256: 3b1d2c0d45434dde6af64df5fb571e631b38daff4ee629f43b1802a0c1f05983}
  macro:T10Y3M: {source: sample, url: 'sample:macro/T10Y3M', fetched: '2026-03-22T18:00:00-04:00', sha256: 88c8413c4ba52ae3c511df3667e3dc22529fb37214ef01f4026cf7a3af7464ed}
  macro:UNRATE: {source: sample, url: 'sample:macro/UNRATE', fetched: '2026-03-22T18:00:00-04:00', sha256: 5e10fa63a9ddd188e68826f0a1249afa7ade41a6b3ec5f25827e4b91130e2026}
  macro:VIXCLS: {source: sample, url: 'sample:macro/VIXCLS', fetched: '2026-03-22T18:00:00-04:00', sha256: 5355ecf8ad6549529a1093dc596c84dd65525f224cb87937a93772d19f3b5e2a}
  news:BRINE: {source: sample, url: 'sample:news/BRINE', fetched: '2026-03-22T18:00:00-04:00', sha256: ab404053eee43dde98c3f151cdc8c17453839c899852cccf60ec2f06cd683c2f}
  news:FERRO: {source: sample, url: 'sample:news/FERRO', fetched: '2026-03-22T18:00:00-04:00', sha256: 62dd44877a8ff014df4044a52a015990c55a33d8499eb70759551ed207f3fdf9}
  news:QUILL: {source: sample, url: 'sample:news/QUILL', fetched: '2026-03-22T18:00:00-04:00', sha256: 78d9cf8a43aeede9029d1930954b9677b1ab1e0604f56cf940b635be75cab1eb}
  news:VOLTA: {source: sample, url: 'sample:news/VOLTA', fetched: '2026-03-22T18:00:00-04:00', sha256: d416488f6360b85e0baf50448be03429cc86d7d83374dc0888bc7c2c4e22ef23}
  xbrl:BRINE: {source: sample, url: 'sample:xbrl/BRINE', fetched: '2026-03-22T18:00:00-04:00', sha256: d5fd542531039f0dbc526b3307d4cf9f3b558456239db832320054cc3725e8a0}
  xbrl:FERRO: {source: sample, url: 'sample:xbrl/FERRO', fetched: '2026-03-22T18:00:00-04:00', sha256: 04854fd1568fd2329937a7a551a99dd8c8afa84d2f17d2d6fb2bca30f3bbb948}
  xbrl:QUILL: {source: sample, url: 'sample:xbrl/QUILL', fetched: '2026-03-22T18:00:00-04:00', sha256: 69176b75a095d576c7abc8ab7a96fe3762c3fd163c64b1911352dd89f2652240}
  xbrl:VOLTA: {source: sample, url: 'sample:xbrl/VOLTA', fetched: '2026-03-22T18:00:00-04:00', sha256: 9f423f241584927bebb6468803a7f2331a27adc7bb9ecb20bfc43357b0f23350}
hashes:
  inputs/facts.json: 0297a662cb4ac56c09b4a49e2596e13ab10bb3b0d391e7be2d952f01b0ba5d11
  inputs/policy.yaml: d1f67407532feca4191dbe06134472c0615068efd891fa5a8b20088371e5cd4b
  inputs/watchlist.yaml: 7278aebbaf3b02d4a6d6aff4b5402b7a1f9a118d64292bf0cb86e25e3422c6f4
  inputs/rubric.yaml: c04a102284a5f64632ee350b41a1c45ffb076a9ace66c4d73272a0fbc91af0cc
  inputs/soul.yaml: 65c2980bebfa4621eebf23124ac776366dd5b92b38e8a84e1c4a4f30826a6f08
  inputs/charts.json: bb21a86e6f7e3742fd2d7a2634838f8f08c88d9ef2e40ab8ff6262dd36b33499
  inputs/tax.json: f8e2054c45aa8d0ac30a39734a1a87e0922f49a85a5967bd4b6683b0c2e6ae58
closed: '2026-03-22T19:00:00-04:00'
seal: c13255a1013e65869751f86e4026feda66d65e9c016cc5cc7a798843f564df41
