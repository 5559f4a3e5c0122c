"""The bare-metal firmware on the emulated STM32F407, through pyserial."""

import json

import pytest
from elftools.elf.elffile import ELFFile

from fake_board import m4_image, vectors
from pqbench.board import renode
from pqbench.errors import PqbenchError
from pqbench.firmware import images
from pqbench.firmware.collect import collect
from pqbench.firmware.session import Session
from pqbench.sets import all_sets
from pqbench.targets import Request

UNDEFINED_INSTRUCTION = b"\xff\xde"


def with_a_fault(elf, function, folder):
    """A copy of an image in which `function` faults, and the address where it does."""
    content = bytearray(elf.read_bytes())
    with elf.open("rb") as stream:
        parsed = ELFFile(stream)
        [symbol] = parsed.get_section_by_name(".symtab").get_symbol_by_name(function)
        address = symbol["st_value"] & ~1
        offset = next(parsed.address_offsets(address))
    content[offset : offset + 2] = UNDEFINED_INSTRUCTION
    (folder / "faulty.elf").write_bytes(content)
    return folder / "faulty.elf", address


def measures_and_reports_a_fault(elf, folder):
    faulty, address = with_a_fault(elf, "pqkem_check_public_key", folder)
    with renode.started(faulty) as link:
        session = Session(link)
        [result] = collect(session, "renode", Request(sets=("ml-kem-512",)), rounds=1)
        with pytest.raises(PqbenchError, match=f"hard fault at pc 0x{address:08x}"):
            session.call("check-public ml-kem-512")
    assert {(each.unit, each.basis) for each in result.records} == {("instructions", "emulated")}
    assert 100_000 < result.records[0].median < 2_000_000
    assert 500 < result.records[0].stack_bytes < 2000
    assert (result.platform.clock_hz, result.platform.wait_states) == (24_000_000, 0)
    return result


def test_measures_and_reports_a_fault(tmp_path):
    assert measures_and_reports_a_fault(m4_image().elf, tmp_path).platform.firmware == "bare-metal"


def test_known_answers(pqbench, tmp_path):
    for scheme in ("ml-kem-512", "ml-kem-768", "ml-kem-1024"):
        (tmp_path / f"{scheme}.json").write_text(json.dumps(vectors(scheme, count=1)))
    done = pqbench("check", "--target=renode", "--backend=m4", ".")
    assert done.stdout.count("ok   renode m4: 1/1") == 3
    assert "Renode runs the" in done.stderr


def test_the_description_names_nothing_to_download():
    assert not [path for path in renode.DESCRIPTIONS.iterdir() if "://" in path.read_text()]


@pytest.mark.full
def test_every_set_gives_its_known_answer():
    """Renode mistakes a few instructions, which the kernels therefore avoid."""
    with renode.started(images.bare_metal(all_sets(), "m4").elf) as link:
        session = Session(link)
        for name in all_sets():
            assert [message.kind for message in session.ask(f"verify {name}")] == ["verified"]
