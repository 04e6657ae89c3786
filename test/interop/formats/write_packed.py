"""Has liblzma, liblz4 and libzstd pack the file `plain` in the ways that codecs.test.ts reads."""
import lzma
import struct
from pathlib import Path

import lz4.frame
from backports import zstd

PLAIN = Path("plain").read_bytes()
HEAD, TAIL = PLAIN[:100_000], PLAIN[100_000:]
SKIPPABLE = struct.pack("<II", 0x184D2A53, 3) + b"abc"


def xz(data: bytes, check: int = lzma.CHECK_CRC64, **options: int) -> bytes:
    return lzma.compress(data, check=check, filters=[{"id": lzma.FILTER_LZMA2, "preset": 0, **options}])


def long_zstd(data: bytes) -> bytes:
    # As a stream, since a known size would shrink the window.
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    return packer.compress(data) + packer.flush()


FILES = {
    "default.xz": lzma.compress(PLAIN),
    "small-dictionary.xz": xz(PLAIN, lzma.CHECK_CRC32, dict_size=4096),
    "properties.xz": xz(PLAIN, lzma.CHECK_SHA256, lc=0, lp=4, pb=4),
    "joined.xz": xz(HEAD, lzma.CHECK_NONE, lc=4, pb=0) + bytes(8) + xz(b"") + xz(TAIL) + bytes(4),
    "linked.lz4": lz4.frame.compress(PLAIN, block_linked=True, content_checksum=True, compression_level=4),
    "large-blocks.lz4": lz4.frame.compress(
        PLAIN, block_linked=False, block_checksum=True, block_size=lz4.frame.BLOCKSIZE_MAX4MB, store_size=False
    ),
    "joined.lz4": SKIPPABLE + lz4.frame.compress(HEAD) + lz4.frame.compress(b"") + lz4.frame.compress(TAIL),
    "long.zst": SKIPPABLE + long_zstd(HEAD) + SKIPPABLE + long_zstd(TAIL),
    "filter": lzma.compress(HEAD, filters=[{"id": lzma.FILTER_X86}, {"id": lzma.FILTER_LZMA2, "preset": 0}]),
}
for name, content in FILES.items():
    Path(name).write_bytes(content)
