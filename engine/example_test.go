package engine_test

import (
	"fmt"
	"log"
	"time"

	"github.com/retailagentos/raos/engine"
)

const teaShop = `{
  "format": 1,
  "merchant": {"merchantId": "tea-shop", "currency": "USD", "homeCountry": "US"},
  "products": [{"id": "tea", "title": "Green tea", "variants": [
    {"id": "tin", "title": "Tin", "basePrice": 12.5},
    {"id": "case", "title": "Case", "basePrice": 120,
     "eligibilityRules": {"requireWholesale": true},
     "bulkPricing": {"moq": 5, "tiers": [{"minQuantity": 10, "price": 99}]}}
  ]}]
}`

func Example() {
	store, err := engine.Load([]byte(teaShop))
	if err != nil {
		log.Fatal(err)
	}
	decision, err := store.Evaluate(engine.Host{Now: time.Now()}, engine.EvaluateRequest{VariantID: "case", Quantity: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(decision.Status, decision.CartValidation.Valid)
	for reason := range decision.Reasons() {
		fmt.Println(reason.Code, reason.Requirements)
	}
	// Output:
	// CONDITIONAL false
	// WHOLESALE_ONLY [{customer_type wholesale}]
	// BELOW_MOQ [{moq 5}]
}

// Behind your own sign-in, the privileges come from the account, whatever the request claims.
func ExampleHost() {
	store, err := engine.Load([]byte(teaShop))
	if err != nil {
		log.Fatal(err)
	}
	request := engine.EvaluateRequest{VariantID: "case", Quantity: 10, Context: engine.BuyerContext{CustomerType: engine.Wholesale}}
	for _, kind := range []engine.CustomerType{engine.Member, engine.Wholesale} {
		host := engine.Host{Now: time.Now(), BuyerID: "account-17", Account: &engine.BuyerContext{CustomerType: kind}}
		decision, err := store.Evaluate(host, request)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(decision.CartValidation.Valid, decision.Price.LineTotal, decision.IgnoredClaims)
	}
	// Output:
	// false 990.00 [customerType]
	// true 990.00 []
}

func ExampleLoad() {
	_, err := engine.Load([]byte(`{"merchant": {"merchantId": "tea-shop", "currency": "USD"}, "products": [
{"id": "tea", "variants": [{"id": "case", "basePrice": 120, "eligibilityRules": {"requiresWholesale": true}}]}]}`))
	fmt.Println(err)
	// Output:
	// line 2, column 103: products[0].variants[0].eligibilityRules.requiresWholesale: unknown field "requiresWholesale"; did you mean "requireWholesale"?
}

func ExampleStore_Cart() {
	store, err := engine.Load([]byte(teaShop))
	if err != nil {
		log.Fatal(err)
	}
	cart, err := store.Cart(engine.Host{Now: time.Now()}, engine.CartRequest{
		Lines: []engine.CartLine{{VariantID: "tin", Quantity: 2}, {VariantID: "tin", Quantity: 1}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(cart.Valid, len(cart.Lines), store.Currency().Format(cart.CartTotal))
	// Output: true 1 37.50 USD
}

func ExampleStore_ValidateQuote() {
	store, err := engine.Load([]byte(teaShop))
	if err != nil {
		log.Fatal(err)
	}
	now := time.Now()
	quoted, err := store.Quote(engine.Host{Now: now}, engine.QuoteRequest{VariantID: "tin", Quantity: 2})
	if err != nil || quoted.Quote == nil {
		log.Fatal("no quote: ", err)
	}
	for _, later := range []time.Duration{time.Minute, time.Hour} {
		validation, err := store.ValidateQuote(engine.Host{Now: now.Add(later)}, engine.ValidateQuoteRequest{Quote: *quoted.Quote})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(validation.Outcome, len(validation.Lines))
	}
	// Output:
	// HONORED 1
	// REQUOTE_REQUIRED 0
}

// A session verifies the buyer once, and a reused line makes each decision free of allocation.
func ExampleSession_Decide() {
	store, err := engine.Load([]byte(teaShop))
	if err != nil {
		log.Fatal(err)
	}
	session, err := store.Admit(engine.Host{Now: time.Now()}, engine.BuyerContext{MarketRegion: "NY"})
	if err != nil {
		log.Fatal(err)
	}
	var line engine.Line
	for _, item := range store.Items() {
		if session.Decide(&line, item, 1) == nil && line.Visibility.Status == engine.Visible {
			fmt.Println(item.Title, line.Status)
		}
	}
	// Output:
	// Green tea – Tin ELIGIBLE
	// Green tea – Case CONDITIONAL
}

func ExampleStatusOf() {
	fmt.Println(engine.StatusOf([]*engine.Reason{{Code: "SOMETHING_NEW", Severity: engine.Condition, Blocking: true}}))
	// Output: BLOCKED false
}
