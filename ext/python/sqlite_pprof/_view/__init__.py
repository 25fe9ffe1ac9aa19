"""The server behind `sqlite-pprof view`. ext/js/served is its other half, in the browser."""
