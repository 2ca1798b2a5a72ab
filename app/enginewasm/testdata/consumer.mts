import { InputError, load, type Decision, type EvaluateRequest, type StoreFile } from "@retailagentos/raos";

const request: EvaluateRequest = {
  merchant: "m_wholesale_002",
  variantId: "v_w_001_1",
  context: { customerType: "member", marketRegion: "CA", fulfillmentMode: "shipping" },
};
const raos = await load();
const decision: Decision = raos.evaluate(request, { now: 100000, state: { holds: [] } });
console.log(`${decision.eligibility.reasons[0].code} ${decision.price?.unitPrice} ${decision.envelope.signature}`);

try {
  raos.evaluate({ ...request, variantId: "nothing" });
} catch (error) {
  if (error instanceof InputError) console.log(error.code, error.path);
}

const store: StoreFile = { format: 1, merchant: { merchantId: "m", currency: "EUR" }, products: [{ id: "p", variants: [{ id: "v", basePrice: 1 }] }] };
(await load({ store })).manifest();

export function mistakes() {
  // @ts-expect-error: there is no such customer type
  raos.evaluate({ variantId: "v", context: { customerType: "vip" } });
  // @ts-expect-error: variantId is required
  raos.evaluate({ quantity: 1 });
  // @ts-expect-error: a request cannot say that it is verified
  raos.evaluate({ variantId: "v", verified: true });
  // @ts-expect-error: a hidden item has no price
  decision.price.unitPrice;
}
