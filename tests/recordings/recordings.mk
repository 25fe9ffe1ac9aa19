# Runs a script that imports recording.py.
COMPARE = PPROF_EXTENSION='$(abspath $(EXTENSION))' SQLITE3='$(SQLITE3)' \
	PYTHONPATH=tests/recordings python3 -B
