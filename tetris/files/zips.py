"""Make a zip in memory."""

import io
import zipfile
from collections.abc import Mapping


def is_script(contents: bytes) -> bool:
    return contents.startswith(b"#!")


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files always give the same bytes. Those that start as scripts are executable."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as opened:
        for name, contents in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, so that the mode counts
            member.external_attr = (0o100755 if is_script(contents) else 0o100644) << 16
            opened.writestr(member, contents, zipfile.ZIP_DEFLATED)
    return archive.getvalue()
