"""Prints the risk factors of local 10-Ks as edgartools gives them. It runs in edgartools' own environment."""

import sys
from pathlib import Path
from types import SimpleNamespace


def refuse_network(event, _):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise OSError("the benchmark uses no network")


def main(paths):
    sys.addaudithook(refuse_network)
    from edgar.company_reports import TenK

    for path in paths:
        html = Path(path).read_text()
        filing = SimpleNamespace(form="10-K", accession_number=path, html=lambda html=html: html)
        section = TenK(filing).risk_factors
        if len(section or "") < 10_000:
            sys.exit(f"edgartools found no risk factors in {path}")
        print(section)


if __name__ == "__main__":
    main(sys.argv[1:])
