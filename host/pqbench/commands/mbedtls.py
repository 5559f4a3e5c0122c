"""Print the source folder of Mbed TLS, installing it if need be."""

from pqbench.board import workspace
from pqbench.tls import mbedtls


def command() -> None:
    """Print the source folder of Mbed TLS 3.6, installing it if need be.

    It is the folder in PQKEM_MBEDTLS_DIR, or else the west module, or else Debian's source package
    or the upstream release. Give it to CMake as PQKEM_MBEDTLS_DIR.
    """
    print(mbedtls.source(workspace.find(None)))
