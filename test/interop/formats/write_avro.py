"""Has fastavro write the files that avro.test.ts reads, into the working folder."""
import datetime as dt
import uuid
from decimal import Decimal

import fastavro


def logical(meaning: str, base: str, **more: object) -> dict[str, object]:
    return {"type": base, "logicalType": meaning, **more}


def record(name: str, fields: dict[str, object]) -> dict[str, object]:
    return {"type": "record", "name": name, "fields": [{"name": n, "type": t} for n, t in fields.items()]}


ID = uuid.UUID("00112233-4455-6677-8899-aabbccddeeff")
MOMENT = dt.datetime(1969, 12, 31, 23, 59, 58, 123456, dt.timezone.utc)
# Each column's type, and its value.
COLUMNS: dict[str, tuple[object, object]] = {
    "long": ("long", -(2**63)),
    "int": ("int", -7),
    "float": ("float", 0.5),
    "double": (["float", "double"], 0.1),
    "yes": ("boolean", True),
    "note": (["null", "string"], "é😀"),
    "absent": (["string", "null"], None),
    "bytes": ("bytes", b"ab"),
    "fixed": ({"type": "fixed", "name": "Two", "namespace": "other", "size": 2}, b"cd"),
    "again": ("other.Two", b"ef"),
    "suit": ({"type": "enum", "name": "Suit", "symbols": ["A", "B"]}, "B"),
    "day": (logical("date", "int"), dt.date(1969, 12, 31)),
    "ms": (logical("time-millis", "int"), dt.time(1, 2, 3, 4000)),
    "us": (logical("time-micros", "long"), dt.time(1, 2, 3, 4)),
    "utc": (logical("timestamp-micros", "long"), MOMENT),
    "local": (logical("local-timestamp-millis", "long"), 1500),
    "nanos": (logical("local-timestamp-nanos", "long"), 1_700_000_000_123_456_789),
    "price": (logical("decimal", "bytes", precision=30, scale=2), Decimal("-12345678901234567890.10")),
    "cents": (logical("decimal", "fixed", name="Cents", size=4, precision=9, scale=2), Decimal("-0.05")),
    "id": (logical("uuid", "string"), ID),
    "rawId": (logical("uuid", "fixed", name="Id", size=16), ID.bytes),
    "span": (logical("duration", "fixed", name="Span", size=12), bytes([1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0])),
    "list": ({"type": "array", "items": ["null", "long"]}, [1, None]),
    "map": ({"type": "map", "values": logical("date", "int")}, {"b": 0, "1": 1}),
    "inner": (record("Inner", {"x": "int", "next": ["null", "Inner"]}), {"x": 1, "next": {"x": 2, "next": None}}),
    "either": (["int", "string"], "a"),
}

with open("types", "wb") as file:
    schema = record("a.Row", {name: kind for name, (kind, _) in COLUMNS.items()})
    fastavro.writer(file, schema, [{name: value for name, (_, value) in COLUMNS.items()}])

for codec in ["null", "deflate", "snappy", "zstandard", "bzip2", "xz"]:
    with open(codec, "wb") as file:
        rows = [{"n": n, "text": f"{n}," * (200_000 if n == 20 else n)} for n in range(200)]
        fastavro.writer(file, record("Row", {"n": "int", "text": "string"}), rows, codec, sync_interval=2000)
