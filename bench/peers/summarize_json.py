"""Prints a count and a digest of the JSON Lines that it reads, whatever their order, spacing and escapes."""

import hashlib
import json
import sys

rows = (json.dumps(json.loads(line), sort_keys=True) for line in sys.stdin.buffer)
digests = sorted(hashlib.sha256(row.encode()).digest() for row in rows)
print(len(digests), hashlib.sha256(b"".join(digests)).hexdigest())
