// The viewer as one HTML file.
import { start } from "../viewer/main.js";
import { makeEngine } from "./engine.js";

start(makeEngine());
