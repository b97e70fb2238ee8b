"""Prints the arguments that a real shell makes of `annals LINE<Tab>`: press_tab.py SHELL SHARE LINE"""

import os
import pty
import re
import signal
import sys

shell, share, line = sys.argv[1:]
posix_echo = 'annals() { printf "<%s>\\n" "$*"; }'
flags, setup = {
    "bash": (["--norc"], f"source {share}/bash-completion/completions/annals; {posix_echo}"),
    "zsh": (["-f"], f"fpath=({share}/zsh/site-functions $fpath); autoload compinit; compinit -uD; {posix_echo}"),
    "fish": (
        ["--no-config"],
        f'source {share}/fish/vendor_completions.d/annals.fish; function annals; printf "<%s>\\n" "$argv"; end',
    ),
}[shell]

child, terminal = pty.fork()
if child == 0:
    os.execvpe(shell, [shell, *flags, "-i"], {**os.environ, "LANG": "C.UTF-8", "TERM": "dumb"})
signal.alarm(60)


def answer_to(typed):
    os.write(terminal, typed.encode())
    screen = b""
    while not (answer := re.search(rb"<([^%<>]*)>\r\n", screen)):
        screen += os.read(terminal, 4096)
    return answer[1].decode()


answer_to(f"{setup}; annals ready\n")
print(answer_to(f"annals {line}\t\n"))
os.kill(child, signal.SIGKILL)
