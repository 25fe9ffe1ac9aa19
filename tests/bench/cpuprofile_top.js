// The 20 functions of a .cpuprofile with the most time of their own, as one would get them in Node.
const { readFileSync } = require("node:fs");

const { nodes, samples, timeDeltas } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const own = new Float64Array(nodes.reduce((most, node) => Math.max(most, node.id), 0) + 1);
for (let i = 1; i < samples.length; i++) own[samples[i - 1]] += timeDeltas[i];

const flat = new Map();
for (const { id, callFrame: frame } of nodes) {
  if (own[id] === 0) continue;
  const file = frame.url.slice(frame.url.lastIndexOf("/") + 1);
  const name = frame.functionName || `(anonymous ${file}:${frame.lineNumber + 1}:${frame.columnNumber + 1})`;
  flat.set(name, (flat.get(name) ?? 0) + own[id] * 1000);
}
for (const row of [...flat].sort((a, b) => b[1] - a[1]).slice(0, 20)) console.log(row.join("|"));
