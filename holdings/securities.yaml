# Written by gather: where each price file came from.
symbols:
  BRINE:
    name: Brinewater Utilities (fictional)
    type: equity
    asked_from: 2020-11-11
    first: 2020-11-11
    file: 53fa99b14ae6d138
    batch: {source: sample, url: 'sample:BRINE', fetched: '2026-03-22T18:00:00-04:00', sha256: 301e9222b4a1420c75cc5c80b9c5ad76c1ef5c758188c6a5b6545df54a028742}
    typed: false
  FERRO:
    name: Ferrow Freight (fictional)
    type: equity
    asked_from: 2020-11-11
    first: 2020-11-11
    file: 604ec74baaad9fde
    batch: {source: sample, url: 'sample:FERRO', fetched: '2026-03-22T18:00:00-04:00', sha256: d2108b765b5ec4e95c761dff8003fe7d3335250086e7631fc9b5e95222b367e7}
    typed: false
  QUILL:
    name: Quillon Systems (fictional)
    type: equity
    asked_from: 2020-11-11
    first: 2020-11-11
    file: 6d6ab57fa95ab972
    batch: {source: sample, url: 'sample:QUILL', fetched: '2026-03-22T18:00:00-04:00', sha256: fd25d905715cdd53fd39cb0123226065c9fbd17659204e9460022169b4b49c49}
    typed: false
  VOLTA:
    name: Voltaic Grid (fictional)
    type: equity
    asked_from: 2020-11-11
    first: 2020-11-11
    file: e12deb8bf4fb5938
    batch: {source: sample, url: 'sample:VOLTA', fetched: '2026-03-22T18:00:00-04:00', sha256: 82cd53e5df833022a4d7d17cf5e3ac0af5e88ecd0e13a5b92cb580fb3dd3469f}
    typed: false
  WHOLE:
    name: Whole Market Fund (fictional)
    type: etf
    asked_from: 2020-11-11
    first: 2025-01-02
    file: de44398400799b14
    batch: {source: sample, url: 'sample:WHOLE', fetched: '2026-03-22T18:00:00-04:00', sha256: 8f1efc921be3e4efa9d2b8a5b01564547c3f6214957d5e88440ecca03abcb1c9}
    typed: false
