"""`sqlite-pprof flamegraph`."""

from .._flamegraph import flamegraph
from .arguments import Options, refuse
from .display import write
from .filters import Reader
from .messages import Misuse
from .session import Session


def run(options: Options) -> None:
    if not options.output:
        raise Misuse("say where to save the graph: -o OUT.svg")
    if not options.base:
        refuse(options, "absolute", "needs --base")
    session = Session(options)
    words = [*options.words, *filter(None, [options.base])]
    reader = Reader(session, words, by_lines=bool(options.lines))
    reader.sources.check_sides(options.base, options.words[0])
    base = reader.merged(options.base) if options.base else None
    source = reader.merged(*options.words)
    flags = {"static": bool(options.static), "absolute": bool(options.absolute)}
    graph = flamegraph(
        source, options.type, base, title=options.title, conn=session.conn, width=None, **flags
    )
    if options.output == "-":
        write(graph.svg)
    else:
        graph.save(options.output)
