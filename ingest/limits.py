"""How much a load takes. docs/data.md states these."""

from projects.circuits import MAX_BYTES as MAX_CIRCUIT_BYTES

MB = 1_000_000

MAX_FILE_BYTES = 4_000 * MB  # unpacked; ten million events in JSON Lines are about a third of it
MAX_WORKBOOK_BYTES = 500 * MB  # unpacked; lower, because a workbook's texts are held in memory
MAX_UPLOAD_BYTES = 500 * MB
# Real exports pack to between a fifth and a thirtieth, and a bomb to a thousandth.
MAX_PACKING_RATIO = 200
UNPACKED_AT_ANY_RATIO = 50 * MB
MAX_CELL_CHARACTERS = MAX_CIRCUIT_BYTES
MAX_RECORD_CHARACTERS = 20 * MB
MAX_COLUMNS = 2_000
MAX_NESTING = 64
