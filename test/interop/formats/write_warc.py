"""Has warcio write the files that warc.test.ts reads, and say what it finds in each."""
import base64
import io
import json
import random

from warcio.archiveiterator import ArchiveIterator
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

for name, version in [("a.warc", "1.0"), ("a.warc.gz", "1.1")]:
    with open(name, "wb") as file:
        writer = WARCWriter(file, gzip=name.endswith(".gz"), warc_version=version)
        writer.write_record(writer.create_warcinfo_record(name, {"software": "warcio"}))
        http = StatusAndHeaders("200 OK", [("Content-Type", "image/png")], protocol="HTTP/1.1")
        for size in [0, 10, 400_000]:
            uri = f"https://example.org/é/{size}"
            page = io.BytesIO(random.Random(size).randbytes(size))
            writer.write_record(writer.create_warc_record(uri, "response", page, http_headers=http))
            text = io.BytesIO(b"WARC/1.0\r\n\r\n" * size)
            writer.write_record(writer.create_warc_record(uri, "conversion", text, warc_content_type="text/plain"))

    with open(name, "rb") as file, open(f"{name}.expected", "w") as expected:
        for record in ArchiveIterator(file, no_record_parse=True):
            row = {
                "type": record.rec_type,
                "uri": record.rec_headers.get_header("WARC-Target-URI"),
                "date": record.rec_headers.get_header("WARC-Date"),
                "headers": dict(record.rec_headers.headers),
                "content": base64.b64encode(record.raw_stream.read()).decode(),
            }
            print(json.dumps(row, ensure_ascii=False, separators=(",", ":")), file=expected)
