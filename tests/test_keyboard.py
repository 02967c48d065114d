"""Editing in `review`, in terminals that can offer the text and in those that cannot."""

import os
import pty
import select
import subprocess
import sys
import termios
import time

import pytest

WITHOUT_READLINE = "import sys; sys.modules['readline'] = None; "
REVIEW = "from lexbuilder.__main__ import main; main()"


def review(*steps, prelude=""):
    """Each step is what to wait for on a real terminal's screen, and what to type then."""
    ours, theirs = pty.openpty()
    command = [sys.executable, "-c", prelude + REVIEW, "review", "kitchen"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        try:
            for awaited, typed in steps:
                screen = b""
                while awaited.encode() not in screen:
                    assert select.select([ours], [], [], 30)[0], screen.decode()
                    screen += os.read(ours, 65536)
                # Input is dropped when the terminal is set to read single keys.
                while "\n" not in typed and termios.tcgetattr(ours)[3] & termios.ICANON:
                    time.sleep(0.005)
                os.write(ours, typed.encode())
            assert process.wait(30) == 0
        finally:
            process.kill()
            os.close(ours)


@pytest.mark.parametrize("prelude", ["", WITHOUT_READLINE], ids=["readline", "none"])
def test_enter_alone_changes_nothing_and_a_hyphen_empties(local_demo, prelude):
    local_demo.edit(local_demo.entry("kitchen").senses[0], note="mine", definition="a room")
    erase = "" if prelude else "\x15"
    review(
        *[("q quit", "t"), ("centrale", "\n")],
        *[("q quit", "e"), ("h headword", "n"), ("mine", "\n")],
        *[("q quit", "e"), ("h headword", "d"), ("a room", f"{erase}-\n")],
        ("q quit", "q"),
        prelude=prelude,
    )
    [sense] = local_demo.entry("kitchen").senses
    assert (sense.note, sense.definition) == ("mine", "")
    assert {one.status for one in sense.translations} == {"proposed"}
    assert len(local_demo.history()) == 2


def test_an_empty_line_from_a_pipe_changes_nothing(local_demo, run):
    assert "Now: cuisine" in run("review", "kitchen", stdin="t\n\nel\n\nq").out
    assert local_demo.history() == []


def test_the_special_keys_of_windows_are_not_taken_for_letters(local_demo, run):
    delete, down = "\xe0S", "\xe0P"
    run("review", "plant", stdin=f"{delete}{down}rq")
    assert [sense.status for sense in local_demo.entry("plant").senses] == ["proposed", "rejected"]
