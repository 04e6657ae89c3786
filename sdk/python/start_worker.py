"""What a worker runs with the image's python3. Any version must be able to read it, to say if it is too old."""

import os
import sys

READY_FD = 3

if sys.version_info < (3, 10):  # noqa: UP036
    os.write(READY_FD, sys.version.split()[0].encode())
    sys.exit(1)

# The runtime's folder is not ours to write to.
sys.dont_write_bytecode = True
from mapreduce_operator._worker.main import main  # noqa: E402

sys.dont_write_bytecode = False
# multiprocessing runs this file again in each process that it spawns.
if __name__ == "__main__":
    main(sys.argv[1], READY_FD)
