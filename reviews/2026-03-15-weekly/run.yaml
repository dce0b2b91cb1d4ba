format: 1
status: final
kind: weekly
date: 2026-03-15
gathered: '2026-03-15T18:00:00-04:00'
backdated: false
simulated: true
sample: true
offline: false
strict_prose: true
batches:
  policy: {source: book, url: policy/policy.yaml, sha256: d8e87a9de169e8cec5dbb11bf0018210d1020c8f4c8472d76c5920960f3f8d0a}
  accounts: {source: book, url: holdings/accounts, sha256: 29d213a9e2acb7b16469c702f4e4e733d89eaa5e1d83080a85680a7e923e4e61}
  prices:BRINE: {source: sample, url: 'sample:BRINE', fetched: '2026-03-15T18:00:00-04:00', sha256: f703b9dc55c56c4f7ffa92cbd0ae8e315889b22c258f57a17a705b89e1ea295a}
  prices:FERRO: {source: sample, url: 'sample:FERRO', fetched: '2026-03-15T18:00:00-04:00', sha256: cc05dcf01517199ea0eb3c3564977b4d1a5403e59f0059197cb584544eee34ab}
  prices:QUILL: {source: sample, url: 'sample:QUILL', fetched: '2026-03-15T18:00:00-04:00', sha256: 5f31ee11e7665ca7c7551c9725723cc6954b037f757f548e878c92cb8c5cd0ae}
  prices:VOLTA: {source: sample, url: 'sample:VOLTA', fetched: '2026-03-15T18:00:00-04:00', sha256: 54a58ed0e8b50689bad52be7435105393daa1a7ece1c18028937b69b66f82020}
  prices:WHOLE: {source: sample, url: 'sample:WHOLE', fetched: '2026-03-15T18:00:00-04:00', sha256: 1d74583600bf1a12ac19e03d0e4963aaa5a8334fe8796da1fab9db71514119b1}
  earnings:3213c093: {source: sample, url: 'sample:earnings/FERRO', fetched: '2026-03-15T18:00:00-04:00', sha256: 3213c093a45598b9b3642fc7d0f6042f1184bcafb3e9a4c70c31635c12f5af00}
  earnings:68f7bd54: {source: sample, url: 'sample:earnings/QUILL', fetched: '2026-03-15T18:00:00-04:00', sha256: 68f7bd541bdcc144c8d870d2d03a8eff8f191144a7a5bfdee2f2d089b2ffc137}
  earnings:762aa410: {source: sample, url: 'sample:earnings/BRINE', fetched: '2026-03-15T18:00:00-04:00', sha256: 762aa4104afe4ccec6fc88b92d358a360ff31b1bcc26dc3a742bb3a51fec7cc5}
  earnings:c8c81a06: {source: sample, url: 'sample:earnings/VOLTA', fetched: '2026-03-15T18:00:00-04:00', sha256: c8c81a06ef6665ab78e0372ec5a977dcaaec2d1079fed757d1c223d5e2b14634}
  filings:BRINE: {source: sample, url: 'sample:filings/BRINE', fetched: '2026-03-15T18:00:00-04:00', sha256: fab0a231e922d11b71628ffb9435ceafa7533a76992e7042f95e0b422d49f7b3}
  filings:FERRO: {source: sample, url: 'sample:filings/FERRO', fetched: '2026-03-15T18:00:00-04:00', sha256: 7ecd289b40fefa32aa6ff4329e34b23e60c0b766f1208673b233bb538922ca43}
  filings:QUILL: {source: sample, url: 'sample:filings/QUILL', fetched: '2026-03-15T18:00:00-04:00', sha256: 96de45a18dc08f52280182791460f387c735b5ba235d6c3dc34cce1e646c28b5}
  filings:VOLTA: {source: sample, url: 'sample:filings/VOLTA', fetched: '2026-03-15T18:00:00-04:00', sha256: ddac009762e9880f3249b9a6ee8a1474e35d7585dc592516ac5f3226580e95eb}
  insiders:BRINE: {source: sample, url: 'sample:insiders/BRINE', fetched: '2026-03-15T18:00:00-04:00', sha256: 4fa35b3bb429f1096fd3fcc743d97b74cd77731683f55319d9886a09d6bda31d}
  insiders:FERRO: {source: sample, url: 'sample:insiders/FERRO', fetched: '2026-03-15T18:00:00-04:00', sha256: aeea5a3d459c245fe10930b7de65297fa43479107f3af14a695210a4b110b8a4}
  insiders:QUILL: {source: sample, url: 'sample:insiders/QUILL', fetched: '2026-03-15T18:00:00-04:00', sha256: 3b8651af9390209806fe01955a9d05b4ae278ba5ccc73fbc5a65efdba5aee0a3}
  insiders:VOLTA: {source: sample, url: 'sample:insiders/VOLTA', fetched: '2026-03-15T18:00:00-04:00', sha256: 401cb76336b720e0d568987c247cd1328ea741b62507b529ded40d341ad4f4f6}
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
  release:BRINE: {source: sample, url: 'sample:release/BRINE', fetched: '2026-03-15T18:00:00-04:00', sha256: 6161605de4158f26a38f258c828168869f26d14dfe45dece8367ad14c36f7d0c}
  release:FERRO: {source: sample, url: 'sample:release/FERRO', fetched: '2026-03-15T18:00:00-04:00', sha256: 74b51cd71d6efaa8a56d1428554dfefd0eafc05ea54e3b8eff00ca596e3d8d5b}
  release:QUILL: {source: sample, url: 'sample:release/QUILL', fetched: '2026-03-15T18:00:00-04:00', sha256: 56d270f0546369476fc01075280f938a9a8939c329068f7aa5de21918590728c}
  release:VOLTA: {source: sample, url: 'sample:release/VOLTA', fetched: '2026-03-15T18:00:00-04:00', sha256: 3c51e5ae6510a452185c14763979d5eec2a9d8955bbbc51585c60dcce330ba67}
  report:QUILL: {source: sample, url: 'sample:report/QUILL', fetched: '2026-03-15T18:00:00-04:00', sha256: 44e17a43c3252a82415f0065422f1b63460dbb11a90c0a876e5a9b42fd2b97d8}
  report:VOLTA: {source: sample, url: 'sample:report/VOLTA', fetched: '2026-03-15T18:00:00-04:00', sha256: 0d925b4754bbcf49a218c6d9a284a8dece2b9a768d17dff5a7fd61bd94a9c28d}
  xbrl:BRINE: {source: sample, url: 'sample:xbrl/BRINE', fetched: '2026-03-15T18:00:00-04:00', sha256: a5ec6095dcca34e962f4de0808ba0cbc89f0290eb836ae8f8954066309fb759d}
  xbrl:FERRO: {source: sample, url: 'sample:xbrl/FERRO', fetched: '2026-03-15T18:00:00-04:00', sha256: 106be2ba5e9d5e358eb05c14ddbd1b8533fe48ae3d00b132cba7f9fc51ed6e6c}
  xbrl:QUILL: {source: sample, url: 'sample:xbrl/QUILL', fetched: '2026-03-15T18:00:00-04:00', sha256: cd28c262c8597e059a8a1c0c09f72c456f597a37b3db3e66cc64a762e67f2b35}
  xbrl:VOLTA: {source: sample, url: 'sample:xbrl/VOLTA', fetched: '2026-03-15T18:00:00-04:00', sha256: 83a8503e66fe09d0f22f8066bac311927e08723f29675c71aed5cd51cfd9c600}
  fund:WHOLE: {source: sample, url: 'sample:WHOLE', sha256: fa20975964ad82a17b50434802a3ad29d48facf244e818f93646db535501e177}
hashes:
  inputs/facts.json: 82d515d3472d3a9cdd4bb3058566de66b5840af04f0788b438fac95b5dca0949
  inputs/policy.yaml: d1f67407532feca4191dbe06134472c0615068efd891fa5a8b20088371e5cd4b
  inputs/watchlist.yaml: 1f80413d81f50bf0bf65afc627989f91c2f5033a739c8fbc2f184a2b0df9f856
  inputs/rubric.yaml: 6c95bac0e551ba8367a3b3ee48c6c3e6fd24d4f79cf12e9787b889c3e8bc513e
  inputs/soul.yaml: 65c2980bebfa4621eebf23124ac776366dd5b92b38e8a84e1c4a4f30826a6f08
  inputs/charts.json: 552e510be645fb233150d9eeda640a96a5220b40013c94d76758e577da1d05ea
  inputs/tax.json: 46ed966aa19cdd787207b9d4af941f0b100ee1901286694704479621d877316c
closed: '2026-03-15T19:00:00-04:00'
seal: e6169e541841fc0acaf160bef0683b3a6874336b13873d1903e2c2d4c76f3850
