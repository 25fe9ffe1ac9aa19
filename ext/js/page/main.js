// The viewer as one HTML file.
// The engine comes first, as it keeps the document for saving before the views add to that.
import { makeEngine } from "./engine.js";
import { start } from "../viewer/main.js";

start(makeEngine());
