// Times the reference engine on the jobs that it can do, or serves it over HTTP or MCP. See modes, at the end.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { engine, plan, report, time } from "./bench-timing.mjs";

const { now } = plan.options;
const store = JSON.parse(readFileSync(plan.store, "utf8"));
const { merchantId, issuer, currency } = plan.manifest;
const merchant = { merchantId, endpoints: { catalog: `${issuer}/ucp/catalog` }, manifest: plan.manifest };
const honorPolicy = { onExpiry: "requote", onStockLoss: "reject", onContextChange: "requote" };
const PAGE = 50;

/** @type {any[]} */
const variants = store.products.flatMap((/** @type {any} */ product) => product.variants);
for (const variant of variants) {
  variant.currency = currency;
  variant.basePrice ??= 0;
  if (variant.promoPricing) variant.promoPricing.available ??= true;
}
const byId = new Map(variants.map((variant) => [variant.id, variant]));

/** @type {(variant: any, quantity: number, context: any) => any} */
const decide = (variant, quantity, context) => engine.evaluateOffer({ merchant, variant, quantity, context, now });

/** @type {Record<string, (request: any) => any>} */
const operations = {
  evaluate: ({ variantId, quantity, context }) => decide(byId.get(variantId), quantity, context),
  catalog({ quantity, context }) {
    const page = { items: /** @type {object[]} */ ([]), blocked: 0 };
    for (const variant of variants) {
      /** @type {any[]} */
      const reasons = decide(variant, quantity, context).reasons;
      if (reasons.some((reason) => reason.severity === "BLOCK")) page.blocked++;
      if (page.items.length < PAGE) page.items.push({ variantId: variant.id, codes: reasons.map((reason) => reason.code) });
    }
    return page;
  },
  cart: ({ lines, context }) => lines.map((/** @type {any} */ line) => decide(byId.get(line.variantId), line.quantity, context)),
  explain: (request) => engine.renderBuyerTrace(engine.buildDecisionTrace(operations.evaluate(request))),
  quote: (request) => engine.issueQuote(operations.evaluate(request), honorPolicy, merchantId, request.variantId, request.quantity, now),
  "validate-quote": ({ token, context }) => engine.validateQuote({ token, context, merchant, variant: byId.get(token.variantId) }, now),
  manifest: () => engine.buildManifest(merchant),
};

/**
 * The same requests in the reference's terms: it believes a context that says it is signed, and takes only its own quotes.
 * @param {import("./bench-timing.mjs").Job} job
 */
function translate({ operation, requests }) {
  for (const { context } of requests) if (context) context.trust = { mode: "signed" };
  if (operation !== "validate-quote") return requests;
  return requests.map(({ quote, context }) => ({ token: operations.quote({ ...quote.lines[0], context }), context })).filter(({ token }) => token);
}

function measure() {
  for (const job of plan.jobs) {
    const run = operations[job.operation];
    if (!run || job.signed || job.requests[0].query) continue;
    const requests = translate(job);
    // Its manifest is a field that it hands back, so only writing that out is work.
    const objects = job.operation === "manifest" ? 0 : time(requests, run);
    if (objects > 0) report(job.name, "Reference", objects);
    // Beside a sweep, its JSON is nothing.
    const texts = requests.map((request) => JSON.stringify(request));
    report(job.name, "Reference, JSON", job.slow ? objects : time(texts, (text) => JSON.stringify(run(JSON.parse(text)))));
  }
  if (plan.feed) report("feed, JSON-LD", "Reference", time([variants], (all) => JSON.stringify(all.map(engine.toSchemaOrgProduct))));
}

function serveHTTP() {
  const server = createServer((request, response) => {
    /** @type {Buffer[]} */
    const chunks = [];
    request.on("data", (chunk) => chunks.push(chunk));
    request.on("end", () => {
      const run = operations[String(request.url).slice("/v1/".length)];
      response.setHeader("Content-Type", "application/json");
      response.end(JSON.stringify(run(JSON.parse(Buffer.concat(chunks).toString()))));
    });
  });
  server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`));
}

/** The SDK's low-level server, which is its fastest: it checks neither arguments nor results against a schema. */
async function serveMCP() {
  const { Server } = await import("@modelcontextprotocol/sdk/server/index.js");
  const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
  const { CallToolRequestSchema } = await import("@modelcontextprotocol/sdk/types.js");
  const server = new Server({ name: "reference", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
    const answer = operations[params.name](params.arguments);
    // Structured content must be an object.
    const structuredContent = Array.isArray(answer) || answer === null ? { answer } : answer;
    return { content: [{ type: "text", text: JSON.stringify(structuredContent) }], structuredContent };
  });
  await server.connect(new StdioServerTransport());
}

/** Prints each job's requests in the reference's terms, a line for each job. */
function printRequests() {
  for (const job of plan.jobs) console.log(JSON.stringify(translate(job)));
}

const modes = { http: serveHTTP, mcp: serveMCP, requests: printRequests, measure };
await modes[/** @type {keyof typeof modes} */ (process.argv[3] ?? "measure")]();
