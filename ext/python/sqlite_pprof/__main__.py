"""`python -m sqlite_pprof` is the command `sqlite-pprof`."""

import sys

from ._cli import main

sys.exit(main())
