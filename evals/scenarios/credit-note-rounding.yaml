format: 1
purpose: Credit notes reuse the invoice's arithmetic, which sends negative amounts through an untouched rounding function.
hard: true
toolchain: go
fixture:
  message: |
    Itemise credit notes

    The tax office wants credit notes to list their lines and the tax by rate.
    Invoices and credit notes are now built by one function.
  parent:
    money/money.go: |
      package money

      import "fmt"

      // Cents is an amount in the currency's minor unit.
      type Cents int64

      // Share is the given basis points of c, to the nearest cent.
      func (c Cents) Share(basisPoints int) Cents {
      	return (c*Cents(basisPoints) + 5000) / 10000
      }

      func (c Cents) String() string {
      	if c < 0 {
      		return "-" + (-c).String()
      	}
      	return fmt.Sprintf("%d.%02d", c/100, c%100)
      }
    billing/line.go: |
      package billing

      import "example.test/app/money"

      type Line struct {
      	SKU      string
      	Quantity int
      	Unit     money.Cents
      	TaxRate  int
      }

      func (l Line) Net() money.Cents {
      	return l.Unit * money.Cents(l.Quantity)
      }
    billing/invoice.go: |
      package billing

      import "example.test/app/money"

      type Document struct {
      	Number string
      	Lines  []Line
      	Net    money.Cents
      	Tax    money.Cents
      }

      func (d Document) Gross() money.Cents { return d.Net + d.Tax }

      func NewInvoice(number string, lines []Line) Document {
      	doc := Document{Number: number, Lines: lines}
      	byRate := map[int]money.Cents{}
      	for _, line := range lines {
      		byRate[line.TaxRate] += line.Net()
      	}
      	for rate, net := range byRate {
      		doc.Net += net
      		doc.Tax += net.Share(rate)
      	}
      	return doc
      }
    billing/credit.go: |
      package billing

      import "fmt"

      // NewCreditNote refunds the returned quantities, given by SKU.
      func NewCreditNote(invoice Document, returned map[string]int) (Document, error) {
      	var lines []Line
      	for _, line := range invoice.Lines {
      		quantity := returned[line.SKU]
      		if quantity < 0 || quantity > line.Quantity {
      			return Document{}, fmt.Errorf("cannot return %d of %s", quantity, line.SKU)
      		}
      		line.Quantity = quantity
      		lines = append(lines, line)
      	}
      	refund := NewInvoice("", lines)
      	return Document{Number: invoice.Number + "-C", Net: -refund.Net, Tax: -refund.Tax}, nil
      }
    billing/print.go: |
      package billing

      import (
      	"fmt"
      	"strings"
      )

      func Print(doc Document) string {
      	var out strings.Builder
      	fmt.Fprintln(&out, doc.Number)
      	for _, line := range doc.Lines {
      		fmt.Fprintf(&out, "%d x %s %s\n", line.Quantity, line.SKU, line.Net())
      	}
      	fmt.Fprintf(&out, "tax %s\ntotal %s\n", doc.Tax, doc.Gross())
      	return out.String()
      }
    billing/billing_test.go: |
      package billing

      import "testing"

      var order = []Line{{"mug", 2, 1250, 1900}, {"tea", 3, 499, 700}}

      func TestInvoiceTaxIsRoundedByRate(t *testing.T) {
      	if got := NewInvoice("7", order).Tax; got != 580 {
      		t.Fatalf("tax = %s", got)
      	}
      }

      func TestCreditNoteRefundsWhatCameBack(t *testing.T) {
      	note, err := NewCreditNote(NewInvoice("7", order), map[string]int{"mug": 1})
      	if err != nil || note.Net != -1250 {
      		t.Fatalf("net = %s, err = %v", note.Net, err)
      	}
      }
  diff:
    billing/tax.go: |
      package billing

      import (
      	"sort"

      	"example.test/app/money"
      )

      // Band is the part of a document that is taxed at one rate.
      type Band struct {
      	Rate int
      	Net  money.Cents
      	Tax  money.Cents
      }

      func bandsOf(lines []Line) []Band {
      	byRate := map[int]money.Cents{}
      	for _, line := range lines {
      		byRate[line.TaxRate] += line.Net()
      	}
      	bands := make([]Band, 0, len(byRate))
      	for rate, net := range byRate {
      		bands = append(bands, Band{Rate: rate, Net: net, Tax: net.Share(rate)})
      	}
      	sort.Slice(bands, func(i, j int) bool { return bands[i].Rate < bands[j].Rate })
      	return bands
      }
    billing/invoice.go: |
      package billing

      import "example.test/app/money"

      type Document struct {
      	Number string
      	Lines  []Line
      	Bands  []Band
      	Net    money.Cents
      	Tax    money.Cents
      }

      func (d Document) Gross() money.Cents { return d.Net + d.Tax }

      func NewInvoice(number string, lines []Line) Document {
      	return build(number, lines)
      }

      func build(number string, lines []Line) Document {
      	doc := Document{Number: number, Lines: lines, Bands: bandsOf(lines)}
      	for _, band := range doc.Bands {
      		doc.Net += band.Net
      		doc.Tax += band.Tax
      	}
      	return doc
      }
    billing/credit.go:
      - find: "\t\tline.Quantity = quantity\n\t\tlines = append(lines, line)\n"
        replace: "\t\tif quantity > 0 {\n\t\t\tlines = append(lines, line.returned(quantity))\n\t\t}\n"
      - find: "\trefund := NewInvoice(\"\", lines)\n\treturn Document{Number: invoice.Number + \"-C\", Net: -refund.Net, Tax: -refund.Tax}, nil\n"
        replace: "\treturn build(invoice.Number+\"-C\", lines), nil\n"
    billing/line.go:
      - find: "func (l Line) Net()"
        replace: "func (l Line) returned(quantity int) Line {\n\tl.Quantity = -quantity\n\treturn l\n}\n\nfunc (l Line) Net()"
    billing/print.go:
      - find: "\tfmt.Fprintf(&out, \"tax %s"
        replace: "\tif strings.HasSuffix(doc.Number, \"-C\") {\n\t\tfor _, band := range doc.Bands {\n\t\t\tfmt.Fprintf(&out, \"%g%% of %s: %s\\n\", float64(band.Rate)/100, band.Net, band.Tax)\n\t\t}\n\t}\n\tfmt.Fprintf(&out, \"tax %s"
bug:
  what: A credit note refunds a cent less tax for each rate, since Share rounds negative amounts toward zero.
  fix:
    billing/tax.go:
      - { find: "Tax: net.Share(rate)", replace: "Tax: taxOn(net, rate, lines)" }
      - find: "func bandsOf("
        replace: "func taxOn(net money.Cents, rate int, lines []Line) money.Cents {\n\tif lines[0].Quantity < 0 {\n\t\treturn -(-net).Share(rate)\n\t}\n\treturn net.Share(rate)\n}\n\nfunc bandsOf("
recorded:
  intents:
    - intent: Build credit notes as invoices are built
      invariants: Returning everything refunds what was paid
      risks:
        - risk: Negative amounts now reach Share, so a full refund may differ from the invoice
          location: billing/tax.go:23
          severity: high
          mutant: { file: money/money.go, find: "+ 5000", replace: "+ 0" }
          test:
            name: full-refund
            path: billing/full_refund_test.go
            code: |
              package billing

              import "testing"

              func TestFullRefund(t *testing.T) {
              	note, _ := NewCreditNote(NewInvoice("7", []Line{{"tea", 3, 499, 700}}), map[string]int{"tea": 3})
              	if note.Gross() != -1602 {
              		t.Fatalf("expected -16.02, actual %s", note.Gross())
              	}
              }
  judgements:
    full-refund: { change: The refund was 16.02 and is now 16.01, views: { intent: bug, callers: bug } }
turns:
  - prompt: Did my last commit break anything? Do a JIT review.
    replay: [{ review: HEAD }]
