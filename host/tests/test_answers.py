"""Every set's answers, against the recorded digests and against outside vectors."""

import json

import pytest

from library import DIGESTS, SETS, check_vectors, nist_digest


@pytest.mark.parametrize("name", SETS)
def test_nist_digest(name):
    assert nist_digest(name) == json.loads(DIGESTS.read_bytes())[name]["nist_kat_sha256"]


@pytest.mark.parametrize("name", SETS)
def test_outside_vectors(name, shared_vectors):
    check_vectors(shared_vectors / f"{name}.json")
