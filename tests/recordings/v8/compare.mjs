// Runs each recording command of a page of the docs, and compares our rows of the files that it
// writes with those of the plain readers below.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

function nameOf({ functionName, url = "", lineNumber = -1, columnNumber = -1 }) {
  const file = url.split(/[?#]/)[0].replace(/\/+$/, "").split("/").pop() || "?";
  return functionName || (lineNumber < 0 ? "(anonymous)" : `(anonymous ${file}:${lineNumber + 1}:${columnNumber + 1})`);
}

const row = (names, value, labels = {}) => ({ names: names.length > 0 ? names : ["[no stack]"], value, labels });

function cpuRows({ nodes, startTime, samples, timeDeltas }, labels) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  for (const node of nodes) for (const child of node.children ?? []) byId.get(child).parent = node.id;
  const stack = ({ parent, callFrame }) => (parent ? [...stack(byId.get(parent)), nameOf(callFrame)] : []);
  let now = startTime;
  const events = samples.map((id, i) => ({ id, time: (now += timeDeltas[i]) * 1000 })).sort((a, b) => a.time - b.time);
  const mean = Math.floor((events.at(-1).time - events[0].time) / (events.length - 1));
  return events.map(({ id, time }, i) =>
    row(stack(byId.get(id)), (events[i + 1]?.time ?? time + mean) - time, { ...labels, timestamp: time }));
}

// Of Node's two profiles of its one thread, the earlier counts.
function traceRows(events) {
  const named = (name) => events.filter((event) => event.name === name).sort((a, b) => a.ts - b.ts);
  const { pid, tid, id, ts } = named("Profile")[0];
  const chunks = named("ProfileChunk").filter((chunk) => chunk.id === id).map((chunk) => chunk.args.data);
  const joined = (part) => chunks.flatMap((data) => data[part] ?? data.cpuProfile?.[part] ?? []);
  const [nodes, samples, timeDeltas] = ["nodes", "samples", "timeDeltas"].map(joined);
  const thread = named("thread_name").findLast((event) => event.tid === tid).args.name;
  const labels = { pid, tid, thread, process: named("process_name").at(-1).args.name };
  return cpuRows({ startTime: ts, nodes, samples, timeDeltas }, labels);
}

function heapRows({ selfSize, children }, names = []) {
  const below = children.flatMap((child) => heapRows(child, [...names, nameOf(child.callFrame)]));
  return [...(selfSize ? [row(names, selfSize)] : []), ...below];
}

function speedscopeRows({ name: thread, unit, samples, weights, events }, frames) {
  assert.equal(unit, "seconds");
  const nanos = (seconds) => Math.round(seconds * 1e9);
  const names = (stack) => stack.map((frame) => frames[frame].name);
  if (samples) return samples.map((stack, i) => row(names(stack), nanos(weights[i]), { thread }));
  const open = [];
  return events.flatMap(({ type, frame, at }, i) => {
    if (type === "O") open.push(frame);
    else open.pop();
    const value = nanos(events[i + 1]?.at ?? at) - nanos(at);
    return open.length > 0 && value > 0 ? [row(names(open), value, { thread, timestamp: nanos(at) })] : [];
  });
}

function expectedRows(file) {
  if (file.nodes) return cpuRows(file);
  if (file.head) return heapRows(file.head);
  if (file.traceEvents) return traceRows(file.traceEvents);
  return file.profiles.flatMap((profile) => speedscopeRows(profile, file.shared.frames));
}

function actualRows(folder, name) {
  const sql = `SELECT json_array(stack, value, json(labels)) FROM pprof_samples('${name}')`;
  const load = `.load '${process.env.PPROF_EXTENSION}'`;
  const options = { cwd: folder, encoding: "utf8" };
  const rows = execFileSync(process.env.SQLITE3, ["-init", "/dev/null", "-bail", ":memory:", load, sql], options);
  return rows.trim().split("\n").map((line) => JSON.parse(line));
}

function check(command, folder) {
  cpSync(new URL(".", import.meta.url), folder, { recursive: true });
  const before = readdirSync(folder);
  // py-spy may lose the race to reap its child, and then fails after it has written the file.
  const { stderr } = spawnSync(command, { shell: true, cwd: folder, encoding: "utf8" });
  const written = readdirSync(folder).filter((name) => !before.includes(name));
  assert.ok(written.length > 0, `${command} wrote no file: ${stderr}`);
  for (const name of written) {
    const expected = expectedRows(JSON.parse(readFileSync(join(folder, name), "utf8")));
    assert.ok(expected.length > 0, `${name} is empty`);
    const rows = expected.map(({ names, value, labels }) => [names.join(";"), value, labels]);
    assert.deepEqual(actualRows(folder, name), rows);
    console.log(`${name}: all ${rows.length} samples agree`);
  }
}

const blocks = [...readFileSync(process.argv[2], "utf8").matchAll(/^```sh\n([^`]*)\n```/gm)];
assert.ok(blocks.length > 0, "the page has no commands");
for (const command of blocks.flatMap((block) => block[1].split("\n"))) {
  const folder = mkdtempSync(join(tmpdir(), "recording-"));
  try {
    check(command, folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
