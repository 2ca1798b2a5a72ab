import { load } from "./lib/index.mjs";

const raos = await load();
const { eligibility, price, envelope } = raos.evaluate(
  { merchant: "m_wholesale_002", variantId: "v_w_001_1", context: { customerType: "member", marketRegion: "CA", fulfillmentMode: "shipping" } },
  { now: 100000 },
);
document.querySelector("output").textContent = `${eligibility.reasons[0].code} ${price.unitPrice} ${envelope.signature}`;
