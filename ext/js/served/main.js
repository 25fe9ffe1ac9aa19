// The viewer as `sqlite-pprof view` serves it.
import { start } from "../viewer/main.js";
import { makeEngine } from "./engine.js";

makeEngine().then(start, ({ message }) => document.body.replaceChildren(message));
