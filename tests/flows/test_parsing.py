import contextlib
import io
import os
import signal
import subprocess
import sys
import threading
import time
import zlib

import psutil
import pytest
from reportlab.pdfgen.canvas import Canvas

from specproof.extractors import extract
from specproof.facts.limits import Limits
from specproof.facts.vocabulary import load_vocabulary
from specproof.flows.processes.parsing import parse
from specproof.flows.processes.pool import POOL
from specproof.flows.processes.threads import side_by_side

VOCABULARY = load_vocabulary()
SMALL = b"The KT300 accelerator has 144 GB of HBM3E memory."
SLOW = b"The KT300 accelerator has 144 GB of HBM3E memory.\n\n" * 200_000


def pdf_of(pages):
    content = io.BytesIO()
    canvas = Canvas(content)
    for page in range(pages):
        canvas.drawString(
            72, 700 - 20 * page, f"The KT{300 + page} accelerator has {page + 40} GB of HBM3E memory."
        )
        canvas.showPage()
    canvas.save()
    return content.getvalue()


def inflating_pdf(megabytes):
    packer = zlib.compressobj(1)
    stream = b"".join(packer.compress(b" " * 1_000_000) for _ in range(megabytes)) + packer.flush()
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R >>",
        b"<< /Length %d /Filter /FlateDecode >>\nstream\n%s\nendstream" % (len(stream), stream),
    ]
    content, table = b"%PDF-1.4\n", b"xref\n0 5\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(content)
        content += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    return content + table + b"trailer\n<< /Root 1 0 R /Size 5 >>\nstartxref\n%d\n%%%%EOF\n" % len(content)


def parsed(content, name="kite.txt", **limits):
    return parse(content, name, VOCABULARY, Limits(**limits))


def test_a_pdf_read_in_ranges_gives_what_it_gives_whole():
    content = pdf_of(25)
    in_ranges = parsed(content, "long.pdf")
    assert in_ranges == extract(content, "long.pdf", VOCABULARY, Limits())
    assert {claim.evidence.page for claim in in_ranges.claims} == set(range(1, 26))


def test_a_slow_parse_is_killed_and_its_neighbours_are_not():
    jobs = [(SLOW, 0.3), (SMALL, 60), (SLOW, 0.3), (SMALL, 60)]
    with side_by_side(lambda job: parsed(job[0], parse_seconds=job[1]), jobs) as results:
        slow, small, *rest = results
    assert "limits.parse_seconds" in slow.document.error
    assert [claim.value for claim in small.claims] == ["144"]
    assert rest == [slow, small]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory limit")
def test_a_parse_that_outgrows_its_memory_is_refused():
    error = parsed(inflating_pdf(300), "bomb.pdf", parse_megabytes=200).document.error
    assert "limits.parse_megabytes" in error
    assert parsed(SMALL).claims


def test_a_document_is_read_again_when_its_worker_is_killed_from_outside():
    POOL.stop()
    POOL.warm(1)
    (worker,) = (child for child in psutil.Process().children() if "worker_main" in " ".join(child.cmdline()))
    worker.suspend()
    threading.Timer(0.2, worker.kill).start()
    assert [claim.value for claim in parsed(SMALL).claims] == ["144"]
    assert not worker.is_running()


def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "kite.txt").write_bytes(SMALL)
    (tmp_path / "script.py").write_text(
        "import specproof\nprint(specproof.extract('kite.txt').claims[0].text)\n"
    )
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("144 GB\n", "")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_its_command(tmp_path, ending):
    (tmp_path / "slow.txt").write_bytes(SLOW)
    command = psutil.Popen(
        [sys.executable, "-m", "specproof", "extract", "slow.txt"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while command.poll() is None and command.num_threads() < 3:  # A reader's thread, and its timer's.
        time.sleep(0.02)
    (worker,) = command.children()
    os.kill(command.pid, ending)
    assert command.communicate(timeout=30)[1] == b""
    deadline = time.monotonic() + 30
    with contextlib.suppress(psutil.NoSuchProcess):
        while worker.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.02)


def test_time_in_which_a_worker_gets_no_processor_is_not_held_against_the_document():
    POOL.stop()
    assert parsed(SMALL).claims
    (worker,) = (child for child in psutil.Process().children() if "worker_main" in " ".join(child.cmdline()))
    worker.suspend()
    threading.Timer(1.5, worker.resume).start()
    assert parsed(SMALL, parse_seconds=1).claims
