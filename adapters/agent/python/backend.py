"""Builds the package for pip (PEP 517).

Any other backend is a download, and this package installs with no index in reach.
"""

import base64
import hashlib
import tarfile
import tomllib
import zipfile
from io import BytesIO
from pathlib import Path

PROJECT = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
RELEASE = f"decision_desk-{PROJECT['version']}"
SOURCES = [*sorted(Path("decision_desk").glob("*.py")), Path("decision_desk/py.typed")]
METADATA = f"""\
Metadata-Version: 2.1
Name: {PROJECT["name"]}
Version: {PROJECT["version"]}
Summary: {PROJECT["description"]}
License: {PROJECT["license"]}
Requires-Python: {PROJECT["requires-python"]}
""".encode()
WHEEL = b"""\
Wheel-Version: 1.0
Generator: decision-desk
Root-Is-Purelib: true
Tag: py3-none-any
"""


def _record_of(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=")
    return f"{name},sha256={digest.decode()},{len(data)}\n"


def build_wheel(
    wheel_directory: str,
    config_settings: object = None,
    metadata_directory: object = None,
) -> str:
    info = f"{RELEASE}.dist-info"
    files = {path.as_posix(): path.read_bytes() for path in SOURCES}
    files |= {f"{info}/METADATA": METADATA, f"{info}/WHEEL": WHEEL}
    record = "".join(_record_of(*file) for file in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    name = f"{RELEASE}-py3-none-any.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:
        for path, data in files.items():
            wheel.writestr(path, data)
    return name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    name = f"{RELEASE}.tar.gz"
    with tarfile.open(Path(sdist_directory, name), "w:gz") as archive:
        for path in [*SOURCES, Path("pyproject.toml"), Path("backend.py")]:
            archive.add(path, f"{RELEASE}/{path.as_posix()}")
        entry = tarfile.TarInfo(f"{RELEASE}/PKG-INFO")
        entry.size = len(METADATA)
        archive.addfile(entry, BytesIO(METADATA))
    return name
