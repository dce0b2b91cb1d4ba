"""A company's reported figures, compressed: a gather holds those of every company, and uses one at a time."""

import zlib
from collections.abc import Iterator, Mapping, MutableMapping, Sequence

import msgspec

from tool.sources.sec.company import Reported

_ROWS = msgspec.msgpack.Decoder(list[Reported])


class Packed(MutableMapping[str, Sequence[Reported]]):
    """By tag. Each look-up unpacks the tag's rows anew, so a caller that reads them often takes a `dict` of it."""

    def __init__(self, blobs: Mapping[str, bytes]) -> None:
        self.blobs = dict(blobs)

    @classmethod
    def copy_of(cls, by_tag: Mapping[str, Sequence[Reported]]) -> "Packed":
        if isinstance(by_tag, Packed):
            return cls(by_tag.blobs)
        packed = cls({})
        packed.update(by_tag)
        return packed

    def add_filings(self, tag: str, source: Mapping[str, Sequence[Reported]]) -> None:
        """Take the source's rows of that tag, but for the days of filing that it has already."""
        if tag not in self.blobs and isinstance(source, Packed):
            self.blobs[tag] = source.blobs[tag]
            return
        known = self.get(tag, ())
        filed = {row.filed for row in known}
        if (new := [row for row in source[tag] if row.filed not in filed]) or not known:
            self[tag] = [*known, *new]

    def __getitem__(self, tag: str) -> list[Reported]:
        return _ROWS.decode(zlib.decompress(self.blobs[tag]))

    def __setitem__(self, tag: str, rows: Sequence[Reported]) -> None:
        self.blobs[tag] = zlib.compress(msgspec.msgpack.encode(rows), 1)

    def __delitem__(self, tag: str) -> None:
        del self.blobs[tag]

    def __iter__(self) -> Iterator[str]:
        return iter(self.blobs)

    def __len__(self) -> int:
        return len(self.blobs)
