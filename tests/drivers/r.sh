#!/bin/sh
# Runs docs/r.md. Its other numbers are those of `go tool pprof -tags` and `-raw`.
. tests/drivers/support.sh

install_extension
blocks r.md r >guide.R
check_page r.md Rscript --no-init-file guide.R
