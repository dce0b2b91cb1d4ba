format: 1
status: final
kind: weekly
date: 2026-03-22
gathered: '2026-03-22T18:00:00-04:00'
backdated: false
simulated: true
sample: true
offline: false
strict_prose: true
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
  filings:BRINE: {source: sample, url: 'sample:filings/BRINE', fetched: '2026-03-22T18:00:00-04:00', sha256: fab0a231e922d11b71628ffb9435ceafa7533a76992e7042f95e0b422d49f7b3}
  filings:FERRO: {source: sample, url: 'sample:filings/FERRO', fetched: '2026-03-22T18:00:00-04:00', sha256: 7ecd289b40fefa32aa6ff4329e34b23e60c0b766f1208673b233bb538922ca43}
  filings:QUILL: {source: sample, url: 'sample:filings/QUILL', fetched: '2026-03-22T18:00:00-04:00', sha256: 96de45a18dc08f52280182791460f387c735b5ba235d6c3dc34cce1e646c28b5}
  filings:VOLTA: {source: sample, url: 'sample:filings/VOLTA', fetched: '2026-03-22T18:00:00-04:00', sha256: ddac009762e9880f3249b9a6ee8a1474e35d7585dc592516ac5f3226580e95eb}
  insiders:BRINE: {source: sample, url: 'sample:insiders/BRINE', fetched: '2026-03-22T18:00:00-04:00', sha256: 4fa35b3bb429f1096fd3fcc743d97b74cd77731683f55319d9886a09d6bda31d}
  insiders:FERRO: {source: sample, url: 'sample:insiders/FERRO', fetched: '2026-03-22T18:00:00-04:00', sha256: aeea5a3d459c245fe10930b7de65297fa43479107f3af14a695210a4b110b8a4}
  insiders:QUILL: {source: sample, url: 'sample:insiders/QUILL', fetched: '2026-03-22T18:00:00-04:00', sha256: 3b8651af9390209806fe01955a9d05b4ae278ba5ccc73fbc5a65efdba5aee0a3}
  insiders:VOLTA: {source: sample, url: 'sample:insiders/VOLTA', fetched: '2026-03-22T18:00:00-04:00', sha256: 401cb76336b720e0d568987c247cd1328ea741b62507b529ded40d341ad4f4f6}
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
  release:BRINE: {source: sample, url: 'sample:release/BRINE', fetched: '2026-03-22T18:00:00-04:00', sha256: 6161605de4158f26a38f258c828168869f26d14dfe45dece8367ad14c36f7d0c}
  release:FERRO: {source: sample, url: 'sample:release/FERRO', fetched: '2026-03-22T18:00:00-04:00', sha256: 74b51cd71d6efaa8a56d1428554dfefd0eafc05ea54e3b8eff00ca596e3d8d5b}
  release:QUILL: {source: sample, url: 'sample:release/QUILL', fetched: '2026-03-22T18:00:00-04:00', sha256: 56d270f0546369476fc01075280f938a9a8939c329068f7aa5de21918590728c}
  release:VOLTA: {source: sample, url: 'sample:release/VOLTA', fetched: '2026-03-22T18:00:00-04:00', sha256: 3c51e5ae6510a452185c14763979d5eec2a9d8955bbbc51585c60dcce330ba67}
  report:QUILL: {source: sample, url: 'sample:report/QUILL', fetched: '2026-03-22T18:00:00-04:00', sha256: 44e17a43c3252a82415f0065422f1b63460dbb11a90c0a876e5a9b42fd2b97d8}
  report:VOLTA: {source: sample, url: 'sample:report/VOLTA', fetched: '2026-03-22T18:00:00-04:00', sha256: 0d925b4754bbcf49a218c6d9a284a8dece2b9a768d17dff5a7fd61bd94a9c28d}
  xbrl:BRINE: {source: sample, url: 'sample:xbrl/BRINE', fetched: '2026-03-22T18:00:00-04:00', sha256: a5ec6095dcca34e962f4de0808ba0cbc89f0290eb836ae8f8954066309fb759d}
  xbrl:FERRO: {source: sample, url: 'sample:xbrl/FERRO', fetched: '2026-03-22T18:00:00-04:00', sha256: 106be2ba5e9d5e358eb05c14ddbd1b8533fe48ae3d00b132cba7f9fc51ed6e6c}
  xbrl:QUILL: {source: sample, url: 'sample:xbrl/QUILL', fetched: '2026-03-22T18:00:00-04:00', sha256: cd28c262c8597e059a8a1c0c09f72c456f597a37b3db3e66cc64a762e67f2b35}
  xbrl:VOLTA: {source: sample, url: 'sample:xbrl/VOLTA', fetched: '2026-03-22T18:00:00-04:00', sha256: 83a8503e66fe09d0f22f8066bac311927e08723f29675c71aed5cd51cfd9c600}
  fund:WHOLE: {source: sample, url: 'sample:WHOLE', sha256: fa20975964ad82a17b50434802a3ad29d48facf244e818f93646db535501e177}
hashes:
  inputs/facts.json: 7b01bff7560b2848a35cdf2335dd749eb5875e17cd06dcf1576919589a8a8d76
  inputs/policy.yaml: d1f67407532feca4191dbe06134472c0615068efd891fa5a8b20088371e5cd4b
  inputs/watchlist.yaml: ceb9623b53bf6f0551709f9bd850c8021b90c965faf697d8d4e7149d590a1f21
  inputs/rubric.yaml: 6c95bac0e551ba8367a3b3ee48c6c3e6fd24d4f79cf12e9787b889c3e8bc513e
  inputs/soul.yaml: 65c2980bebfa4621eebf23124ac776366dd5b92b38e8a84e1c4a4f30826a6f08
  inputs/charts.json: f00638fbe1f1f53f13f101c2fc84fbac6223113f89abf1de7d388e2c5493246e
  inputs/tax.json: 0b9ad7c2e81302e1791b2a23fd8cc86df8803de9444639af16e2cac760a24dec
closed: '2026-03-22T19:00:00-04:00'
seal: e575003ef0a07c54b6e78ad5aa70842ecbc1f4f06d78d0a5e7fc8aab9d0484e3
