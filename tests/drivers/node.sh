#!/bin/sh
# Runs docs/node.md with the node_modules folder $1. Its timestamp is that of `go tool pprof -raw`.
. tests/drivers/support.sh

install_extension
ln -s "$1" node_modules
blocks node.md js >top.mjs
unset FORCE_COLOR
check_page node.md node top.mjs
