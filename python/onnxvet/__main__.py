"""`python -m onnxvet` is the command, with the ONNX Runtime of this Python."""

import os
import signal
import sys

from onnxvet._program import environment, program

# Python ignores these, and the program would inherit that.
for number in (signal.SIGPIPE, signal.SIGXFSZ):
    signal.signal(number, signal.SIG_DFL)
os.execve(program(), ["onnxvet", *sys.argv[1:]], environment())
