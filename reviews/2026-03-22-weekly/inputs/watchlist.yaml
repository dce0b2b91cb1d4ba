symbols:
  BRINE:
    name: Brinewater Utilities (fictional)
    sector: Utilities
    role: stock
    held: false
    theses: [grid-buildout]
    scored_in: 2026-03-15-weekly
    changes: []
  FERRO:
    name: Ferrow Freight (fictional)
    sector: Industrials
    role: stock
    held: true
    theses: [freight-recovery]
    scored_in: 2026-03-15-weekly
    changes: []
  QUILL:
    name: Quillon Systems (fictional)
    sector: Technology
    role: stock
    held: true
    theses: [grid-buildout]
    scored_in: 2026-03-15-weekly
    changes: []
  VOLTA:
    name: Voltaic Grid (fictional)
    sector: Industrials
    role: stock
    held: true
    theses: [grid-buildout]
    scored_in: 2026-03-15-weekly
    changes: []
  WHOLE:
    name: Whole Market Fund (fictional)
    sector: ''
    role: core
    held: true
    theses: []
    changes: []
theses:
  freight-recovery: Freight rates recover as weak carriers leave
  grid-buildout: Data centers force a rebuild of the power grid
horizons:
  freight-recovery: {created: 2025-04-07, ends: 2026-10-07}
  grid-buildout: {created: 2025-03-03, ends: 2028-03-03}
notices: []
gaps: []
