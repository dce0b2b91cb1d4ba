"""FRED's recorded series on loopback."""

from support.loopback import recorded, status


def replay_csv(server):
    def answer(handler):
        id = handler.query["id"]
        name = f"fred/fredgraph_{id}.csv" + ".gz" * (id == "DFF")
        (status(404) if id == "PAYEMS" else status(200, recorded(name)))(handler)

    server.replies["/graph/fredgraph.csv"] = answer
