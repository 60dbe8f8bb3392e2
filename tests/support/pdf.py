"""Writes small PDFs, for tests that need to say where each piece of text is drawn."""

import zlib
from hashlib import md5

PADDING = bytes.fromhex("28BF4E5E4E758A4164004E56FFFA01082E2E00B6D0683E802F0CA9FE6453697A")
FILE_ID = bytes(16)
OWNER = bytes(range(32))
PERMISSIONS = -64  # no copying or printing


def line(text, x=50, y=800, size=10):
    return b"BT /F1 %g Tf %g %g Td (%s) Tj ET\n" % (size, x, y, text.encode("cp1252"))


def pdf(*contents, password=None):
    """A page for each content stream, which is bytes or a list of them. A password encrypts it with 40-bit RC4."""
    pages = b" ".join(b"%d 0 R" % (4 + 2 * n) for n in range(len(contents)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%s]/Count %d>>" % (pages, len(contents)),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    key, trailer = None if password is None else file_key(password), b""
    for content in contents:
        number, stream = len(objects) + 2, deflated(content if isinstance(content, list) else [content])
        if key:
            stream = rc4(md5(key + number.to_bytes(5, "little")).digest()[:10], stream)
        page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 842 842]/Resources<</Font<</F1 3 0 R>>>>/Contents %d 0 R>>"
        objects += [page % number, b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(stream), stream)]
    if key:
        checks = f"/O<{OWNER.hex()}>/U<{rc4(key, PADDING).hex()}>/P {PERMISSIONS}"
        trailer = f"/Encrypt<</Filter/Standard/V 1/R 2{checks}>>/ID[<{FILE_ID.hex()}><{FILE_ID.hex()}>]".encode()
    file, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    end = b"trailer<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF" % (len(objects) + 1, trailer, len(file))
    return file + table + end


def deflated(chunks):
    packer = zlib.compressobj(1)
    return b"".join(map(packer.compress, chunks)) + packer.flush()


def file_key(password):
    padded = (password.encode() + PADDING)[:32]
    return md5(padded + OWNER + PERMISSIONS.to_bytes(4, "little", signed=True) + FILE_ID).digest()[:5]


def rc4(key, data):
    box, j = list(range(256)), 0
    for i in range(256):
        j = (j + box[i] + key[i % len(key)]) % 256
        box[i], box[j] = box[j], box[i]
    out, i, j = bytearray(), 0, 0
    for byte in data:
        i = (i + 1) % 256
        j = (j + box[i]) % 256
        box[i], box[j] = box[j], box[i]
        out.append(byte ^ box[(box[i] + box[j]) % 256])
    return bytes(out)
