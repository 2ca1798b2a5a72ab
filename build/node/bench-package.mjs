// Times the npm package, object to object.
import { readFileSync } from "node:fs";
import { engine, plan, report, time } from "./bench-timing.mjs";

const store = readFileSync(plan.store);
const start = performance.now();
const unsigned = await engine.load({ store });
if (plan.load) report("load", "JavaScript", performance.now() - start);

for (const { name, operation, signed, requests } of plan.jobs) {
  const raos = signed ? await engine.load({ store, key: readFileSync(plan.key) }) : unsigned;
  const method = raos[operation.replace(/-(.)/g, (dashed) => dashed[1].toUpperCase())];
  const call = (/** @type {unknown} */ request) => method(request, plan.options);
  call(requests[0]); // It may build an index.
  report(name, "JavaScript", time(requests, call));
}
