"""Queries and merges over more profiles than one machine can take, on Dask."""

try:
    from ._files import ProfileError, SkippedProfileWarning
    from ._merge import merge
    from ._read_sql import read_sql
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"{error}; sqlite_pprof.dask needs the extra sqlite-pprof[dask]", name=error.name
    ) from error

__all__ = ["ProfileError", "SkippedProfileWarning", "merge", "read_sql"]
