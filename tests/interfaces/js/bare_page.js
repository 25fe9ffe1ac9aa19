// The script of a page that has the engine and none of the views.
import { makeEngine } from "../../../ext/js/page/engine.js";

globalThis.engine = makeEngine();
