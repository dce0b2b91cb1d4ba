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
  accounts: {source: book, url: holdings/accounts, sha256: 29d213a9e2acb7b16469c702f4e4e733d89eaa5e1d83080a85680a7e923e4e61}
  prices:BRINE: {source: sample, url: 'sample:BRINE', fetched: '2026-03-15T18:00:00-04:00', sha256: eee77dd4111498c480c1de6a450b9ca57d86104f62bf77d3db9a6a011fae7ded}
  prices:FERRO: {source: sample, url: 'sample:FERRO', fetched: '2026-03-15T18:00:00-04:00', sha256: ee100bdd7cdb4ff8135baae3b8258ab15b75f733af7f5bada2d234291d4f0762}
  prices:QUILL: {source: sample, url: 'sample:QUILL', fetched: '2026-03-15T18:00:00-04:00', sha256: 0a5447cb8c1d5a74dd1065d170c860d86803fb42637429d6314689a55b54cda9}
  prices:VOLTA: {source: sample, url: 'sample:VOLTA', fetched: '2026-03-15T18:00:00-04:00', sha256: 3a04b0f47756adc3532891b8a8bfc76e80bc942ad90f0171ab6d7f8dfa57db38}
  prices:WHOLE: {source: sample, url: 'sample:WHOLE', fetched: '2026-03-15T18:00:00-04:00', sha256: e1439c0e67f4cb60e209f2889d7a8d9b88bc600f144cb71eddf1f4b6e293f04e}
  earnings:3213c093: {source: sample, url: 'sample:earnings/FERRO', fetched: '2026-03-15T18:00:00-04:00', sha256: 3213c093a45598b9b3642fc7d0f6042f1184bcafb3e9a4c70c31635c12f5af00}
  earnings:68f7bd54: {source: sample, url: 'sample:earnings/QUILL', fetched: '2026-03-15T18:00:00-04:00', sha256: 68f7bd541bdcc144c8d870d2d03a8eff8f191144a7a5bfdee2f2d089b2ffc137}
  earnings:762aa410: {source: sample, url: 'sample:earnings/BRINE', fetched: '2026-03-15T18:00:00-04:00', sha256: 762aa4104afe4ccec6fc88b92d358a360ff31b1bcc26dc3a742bb3a51fec7cc5}
  earnings:c8c81a06: {source: sample, url: 'sample:earnings/VOLTA', fetched: '2026-03-15T18:00:00-04:00', sha256: c8c81a06ef6665ab78e0372ec5a977dcaaec2d1079fed757d1c223d5e2b14634}
  filings:BRINE: {source: sample, url: 'sample:filings/BRINE', fetched: '2026-03-15T18:00:00-04:00', sha256: 500ab8c48c5e23540697bcae64882ddfd78e2413676cbb1275682762244dfb57}
  filings:FERRO: {source: sample, url: 'sample:filings/FERRO', fetched: '2026-03-15T18:00:00-04:00', sha256: 167e461fd5fefa1bc8e6eefb6724412e89ac7cebe8ba99532237c66aaa2338d1}
  filings:QUILL: {source: sample, url: 'sample:filings/QUILL', fetched: '2026-03-15T18:00:00-04:00', sha256: 465d7428b4f1ea65eebf6ac751a60a6fb93a7e8233792f1fdf758d5013d3c66f}
  filings:VOLTA: {source: sample, url: 'sample:filings/VOLTA', fetched: '2026-03-15T18:00:00-04:00', sha256: e15adc8efda1ea98eac5cb4446c774f27893823996fac2f04215deb663fa70d4}
  insiders:BRINE: {source: sample, url: 'sample:insiders/BRINE', fetched: '2026-03-15T18:00:00-04:00', sha256: 3c00334e65859141e056c23581fc2141d6fd0e3b8adc7e64912a86546f84deb5}
  insiders:FERRO: {source: sample, url: 'sample:insiders/FERRO', fetched: '2026-03-15T18:00:00-04:00', sha256: 1773eec439f9c6bbb3d68c0a0b0caaf7bc27b0432ac9d4c385017feab77e1432}
  insiders:QUILL: {source: sample, url: 'sample:insiders/QUILL', fetched: '2026-03-15T18:00:00-04:00', sha256: 39819a285369afb95a020eac11518527494749ded53d2971f98a74ffd403ce88}
  insiders:VOLTA: {source: sample, url: 'sample:insiders/VOLTA', fetched: '2026-03-15T18:00:00-04:00', sha256: 1d7b457e90c636c38584f90a949e6cbda47e79fe3c1eb02f81d78430201d5076}
  macro:BAMLH0A0HYM2: {source: sample, url: 'sample:macro/BAMLH0A0HYM2', fetched: '2026-03-15T18:00:00-04:00', sha256: ab7f33b91b2fb04eab877e767e443562d9d338091dd33b95206dff24db6895ac}
  macro:CPIAUCSL: {source: sample, url: 'sample:macro/CPIAUCSL', fetched: '2026-03-15T18:00:00-04:00', sha256: e02b2a9dae66a55fc3c2d665f8b2d6c804966a4b73c609160dd2e219f8bfe6cb}
  macro:CPILFESL: {source: sample, url: 'sample:macro/CPILFESL', fetched: '2026-03-15T18:00:00-04:00', sha256: e02b2a9dae66a55fc3c2d665f8b2d6c804966a4b73c609160dd2e219f8bfe6cb}
  macro:DCOILWTICO: {source: sample, url: 'sample:macro/DCOILWTICO', fetched: '2026-03-15T18:00:00-04:00', sha256: d00f4d4d2379dee22ed7f0700fa6b7bcf2e882630f59f2ccf769d6d93e0ee89c}
  macro:DFF: {source: sample, url: 'sample:macro/DFF', fetched: '2026-03-15T18:00:00-04:00', sha256: f6fd4d60cd28973c5745a7331aa31479edf5d620b967444bc78f82cde1f1f518}
  macro:DGS10: {source: sample, url: 'sample:macro/DGS10', fetched: '2026-03-15T18:00:00-04:00', sha256: f5b864fd2e686ec809dda7d0302302531620605f199b8425d3df5d7f1d1d2d60}
  macro:DGS2: {source: sample, url: 'sample:macro/DGS2', fetched: '2026-03-15T18:00:00-04:00', sha256: d29894924a7f58373c40db6ea2daeee6b9cf922c9953a464eac58cc35ad79779}
  macro:DGS3MO: {source: sample, url: 'sample:macro/DGS3MO', fetched: '2026-03-15T18:00:00-04:00', sha256: f6fd4d60cd28973c5745a7331aa31479edf5d620b967444bc78f82cde1f1f518}
  macro:DTWEXBGS: {source: sample, url: 'sample:macro/DTWEXBGS', fetched: '2026-03-15T18:00:00-04:00', sha256: f740170ef4bbffc908517fbfb8b3143080aefac391737c22b0b82efba3ded1fb}
  macro:PAYEMS: {source: sample, url: 'sample:macro/PAYEMS', fetched: '2026-03-15T18:00:00-04:00', sha256: c5c13e50057776022500fb4f4ad0225dc606cd87ee0a2929fabb223d9df18cfe}
  macro:T10Y2Y: {source: sample, url: 'sample:macro/T10Y2Y', fetched: '2026-03-15T18:00:00-04:00', sha256: 6be5e299461154fbeb66cf6714eb9ff6a16f78220c408aef1308e356835b970f}
  macro:T10Y3M: {source: sample, url: 'sample:macro/T10Y3M', fetched: '2026-03-15T18:00:00-04:00', sha256: c6e89f6865bc625056c2b4c58bf1823e77d082e55fce57383c21728f759d4c10}
  macro:UNRATE: {source: sample, url: 'sample:macro/UNRATE', fetched: '2026-03-15T18:00:00-04:00', sha256: 5e10fa63a9ddd188e68826f0a1249afa7ade41a6b3ec5f25827e4b91130e2026}
  macro:VIXCLS: {source: sample, url: 'sample:macro/VIXCLS', fetched: '2026-03-15T18:00:00-04:00', sha256: fd12684e72e9c1791515643a3c80c1ad97189a6e30b4bf3ebab00cff4719dcb8}
  news:BRINE: {source: sample, url: 'sample:news/BRINE', fetched: '2026-03-15T18:00:00-04:00', sha256: d3b67f9f6f8223fcb1f2bbbd1cb5df09d6868123aec48cb3b4ff9fd60babe7dc}
  news:FERRO: {source: sample, url: 'sample:news/FERRO', fetched: '2026-03-15T18:00:00-04:00', sha256: 8b764b55d7bf8c908588d41d7844131f103438cf02061f2fd098589f5dc7e8f5}
  news:QUILL: {source: sample, url: 'sample:news/QUILL', fetched: '2026-03-15T18:00:00-04:00', sha256: 3915f0ebd59a0ebec58b115141ef163cd9275d2980889e87b2a0478bb8379fe5}
  news:VOLTA: {source: sample, url: 'sample:news/VOLTA', fetched: '2026-03-15T18:00:00-04:00', sha256: 8b6ae67e103230b59e9da90ce28f442b1eb2f718132b1adfb5c3f330854a6c9c}
  xbrl:BRINE: {source: sample, url: 'sample:xbrl/BRINE', fetched: '2026-03-15T18:00:00-04:00', sha256: d5fd542531039f0dbc526b3307d4cf9f3b558456239db832320054cc3725e8a0}
  xbrl:FERRO: {source: sample, url: 'sample:xbrl/FERRO', fetched: '2026-03-15T18:00:00-04:00', sha256: 04854fd1568fd2329937a7a551a99dd8c8afa84d2f17d2d6fb2bca30f3bbb948}
  xbrl:QUILL: {source: sample, url: 'sample:xbrl/QUILL', fetched: '2026-03-15T18:00:00-04:00', sha256: 69176b75a095d576c7abc8ab7a96fe3762c3fd163c64b1911352dd89f2652240}
  xbrl:VOLTA: {source: sample, url: 'sample:xbrl/VOLTA', fetched: '2026-03-15T18:00:00-04:00', sha256: 9f423f241584927bebb6468803a7f2331a27adc7bb9ecb20bfc43357b0f23350}
hashes:
  inputs/facts.json: b6ad11f7cc40455be9e7f181a5cbdd6d8e143dde2a737549c479749aa1551321
  inputs/policy.yaml: d1f67407532feca4191dbe06134472c0615068efd891fa5a8b20088371e5cd4b
  inputs/watchlist.yaml: 1f01ebf5db9a972f5d7bd58780deb0f38a2da699edd0fa12e6977322fc6ec76d
  inputs/rubric.yaml: c04a102284a5f64632ee350b41a1c45ffb076a9ace66c4d73272a0fbc91af0cc
  inputs/soul.yaml: 65c2980bebfa4621eebf23124ac776366dd5b92b38e8a84e1c4a4f30826a6f08
  inputs/charts.json: 80ab50f1e3995dd7ff0a76e1cd3ce929067c19a7658fd93351c0d4519e0f4138
  inputs/tax.json: d8b34d81d205153666ff2abdaf0cab92dd8b585b481d18f5264a29ef1f4738a1
closed: '2026-03-15T19:00:00-04:00'
seal: 903ea44880523fa1bfe17b534a648b83ac73ddc64027e20885e918cbaa417092
