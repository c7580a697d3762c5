"""A reader written from docs/format.md alone, which shares no code with the runtime."""

import struct
from collections import namedtuple
from itertools import pairwise

import xxhash
import zstandard

Skill = namedtuple(
    "Skill",
    "path name description frontmatter frontmatter_size metadata metadata_count files file_count "
    "atoms atom_count edges edge_count incoming incoming_count successor flags",
)
File = namedtuple(
    "File",
    "sha256 path skill size text text_count text_size bytes bytes_count bytes_size "
    "atoms atom_count lines flags",
)
Atom = namedtuple(
    "Atom",
    "offset line hash heading body_and_summary tokens_and_core parent part "
    "summary_size level kind flags",
)
Edge = namedtuple("Edge", "source target source_atom target_atom file line weight verb origin")
hash_of = xxhash.xxh3_64_intdigest


def short_hash(data):
    return hash_of(data) & 0xFFFFFFFF


def find_values(data, page):
    leaf, values = data[2 * page : 3 * page], {}
    (end,) = struct.unpack_from("<H", leaf, 12)
    for (node,) in struct.iter_unpack("<H", leaf[16:end]):
        size, flags, key_size = struct.unpack_from("<IHH", leaf, node)
        key, first_page = struct.unpack_from(f"<{key_size}sQ", leaf, node + 8)
        assert flags == 1
        values[key.decode()] = data[first_page * page + 16 :][:size]
    return values


class Artifact:
    def __init__(self, data):
        magic, major, _, page, size, *hashes = struct.unpack("<8sHHIQQQQ", data[-48:])
        assert (magic, size) == (b"\x89SKB\r\n\x1a\n", len(data))
        assert major in (1, 2)
        values = find_values(data, page)
        manifest = values["manifest"]
        assert hashes == [hash_of(data[: 3 * page]), hash_of(manifest), hash_of(data[:-8])]
        count, _, self.source_digest = struct.unpack_from("<II32s", manifest)
        self.sections = {}
        for key, flags, first_hash, size in struct.iter_unpack(
            "<16sIIQ", manifest[72:][: 32 * count]
        ):
            name = key.rstrip(b"\0").decode()
            section = self.sections[name] = values[name][:size]
            for block, start in enumerate(range(0, size if flags & 2 else 0, 2048), first_hash):
                (expected,) = struct.unpack_from("<I", values["block-hashes"], 4 * block)
                assert short_hash(section[start : start + 2048]) == expected
        self.skills = self.records("skills", Skill, "<17I")
        self.files = self.records("files", File, "<32s13I")
        self.edges = self.records("edges", Edge, "<6IHBB")
        self.frames = [offset for offset, _ in struct.iter_unpack("<II", self.sections["frames"])]
        dictionary = zstandard.ZstdCompressionDict(self.sections["dictionary"])
        self.decoder = zstandard.ZstdDecompressor(dict_data=dictionary)
        if major == 1:
            atoms = self.records("atoms", Atom, "<6I2H4B")
            self.atoms = [atom._replace(heading=self.string(atom.heading)) for atom in atoms]
        else:
            self.atoms = list(self.unpack_atoms(*struct.unpack_from("<I", manifest, 68)))

    def unpack_atoms(self, total):
        starts = [start for (start,) in struct.iter_unpack("<I", self.sections["atom-starts"])]
        for number, (start, end) in enumerate(pairwise(starts)):
            block = self.decoder.decompress(self.sections["atom-blocks"][start:end])
            count = min(total - 128 * number, 128)
            headings, offset, line = iter(block[32 * count :].split(b"\0")), 0, 0
            for i in range(count):
                atom = Atom(*struct.unpack("<6I2H4B", block[i : 32 * count : count]))
                offset, line = (offset + atom.offset) % 2**32, (line + atom.line) % 2**32
                heading = self.string(atom.heading) if atom.heading else next(headings).decode()
                if atom.level & 8 and not atom.heading:
                    next(headings)  # the fragment
                yield atom._replace(offset=offset, line=line, heading=heading)

    def records(self, section, record, layout):
        return [record(*fields) for fields in struct.iter_unpack(layout, self.sections[section])]

    def string(self, offset):
        strings = self.sections["strings"]
        return strings[offset : strings.index(0, offset)].decode()

    def blob(self, first, count):
        ends = self.frames[first : first + count + 1]
        frames = (self.sections["text"][a:b] for a, b in zip(ends, ends[1:], strict=False))
        return b"".join(map(self.decoder.decompress, frames))

    def original(self, file):
        data = self.blob(file.bytes, file.bytes_count)
        data = data.replace(b"\n", b"\r\n") if file.flags & 8 else data
        return b"\xef\xbb\xbf" + data if file.flags & 4 else data
