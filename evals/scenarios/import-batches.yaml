format: 1
purpose: Two harmless savings in allocation combine, so that rows of one batch share memory when their data is already clean.
hard: true
toolchain: go
fixture:
  message: |
    Stream the catalogue import

    The nightly feed no longer fits in memory. Rows are read one at a time and
    flushed in batches, with fewer allocations a row. As a result, batches that
    precede a bad row are now stored before the error is returned.
  parent:
    catalog/product.go: |
      package catalog

      type Product struct {
      	SKU   string
      	Name  string
      	Cents int
      	Tags  []string
      }

      type Store interface {
      	Upsert(products []Product) error
      }
    catalog/memory.go: |
      package catalog

      import (
      	"slices"
      	"sort"
      )

      type Memory struct {
      	bySKU map[string]Product
      }

      func NewMemory() *Memory { return &Memory{bySKU: map[string]Product{}} }

      func (m *Memory) Upsert(products []Product) error {
      	for _, product := range products {
      		product.Tags = slices.Clone(product.Tags)
      		m.bySKU[product.SKU] = product
      	}
      	return nil
      }

      func (m *Memory) Get(sku string) Product { return m.bySKU[sku] }

      func (m *Memory) Tagged(tag string) []string {
      	var skus []string
      	for sku, product := range m.bySKU {
      		if slices.Contains(product.Tags, tag) {
      			skus = append(skus, sku)
      		}
      	}
      	sort.Strings(skus)
      	return skus
      }
    feed/tags.go: |
      package feed

      import "strings"

      func cleanTags(raw []string) []string {
      	tags := []string{}
      	for _, tag := range raw {
      		if tag = strings.ToLower(strings.TrimSpace(tag)); tag != "" {
      			tags = append(tags, tag)
      		}
      	}
      	return tags
      }
    feed/row.go: |
      package feed

      import (
      	"fmt"
      	"strconv"

      	"example.test/app/catalog"
      )

      func parseRow(row []string) (catalog.Product, error) {
      	if len(row) < 3 {
      		return catalog.Product{}, fmt.Errorf("want 3 columns or more, got %d", len(row))
      	}
      	cents, err := strconv.Atoi(row[2])
      	if err != nil {
      		return catalog.Product{}, fmt.Errorf("bad price %q", row[2])
      	}
      	return catalog.Product{SKU: row[0], Name: row[1], Cents: cents, Tags: cleanTags(row[3:])}, nil
      }
    feed/import.go: |
      package feed

      import (
      	"encoding/csv"
      	"fmt"
      	"io"

      	"example.test/app/catalog"
      )

      // Import stores every product of the feed.
      func Import(source io.Reader, store catalog.Store) error {
      	reader := csv.NewReader(source)
      	reader.FieldsPerRecord = -1
      	rows, err := reader.ReadAll()
      	if err != nil {
      		return err
      	}
      	var products []catalog.Product
      	for i, row := range rows {
      		product, err := parseRow(row)
      		if err != nil {
      			return fmt.Errorf("row %d: %w", i+1, err)
      		}
      		products = append(products, product)
      	}
      	if len(products) == 0 {
      		return nil
      	}
      	return store.Upsert(products)
      }
    feed/import_test.go: |
      package feed

      import (
      	"reflect"
      	"strings"
      	"testing"

      	"example.test/app/catalog"
      )

      func TestTagsAreCleaned(t *testing.T) {
      	store := catalog.NewMemory()
      	err := Import(strings.NewReader("A1,Mug,900,Kitchen, gift\nB2,Lamp,2500,,GIFT\nC3,Rug,4000,home\n"), store)
      	if got := store.Tagged("gift"); err != nil || !reflect.DeepEqual(got, []string{"A1", "B2"}) {
      		t.Fatalf("got %v, %v", got, err)
      	}
      }

      func TestABadRowIsNamed(t *testing.T) {
      	err := Import(strings.NewReader("A1,Mug,900\nB2,Lamp,free\n"), catalog.NewMemory())
      	if err == nil || err.Error() != `row 2: bad price "free"` {
      		t.Fatalf("got %v", err)
      	}
      }
  diff:
    feed/tags.go: |
      package feed

      import (
      	"slices"
      	"strings"
      )

      func canonical(tag string) string { return strings.ToLower(strings.TrimSpace(tag)) }

      func needsCleaning(tag string) bool { return tag == "" || tag != canonical(tag) }

      func cleanTags(raw []string) []string {
      	if !slices.ContainsFunc(raw, needsCleaning) {
      		return slices.Clip(raw)
      	}
      	tags := make([]string, 0, len(raw))
      	for _, tag := range raw {
      		if tag = canonical(tag); tag != "" {
      			tags = append(tags, tag)
      		}
      	}
      	return tags
      }
    feed/batch.go: |
      package feed

      import "example.test/app/catalog"

      const batchSize = 500

      type batch struct {
      	store   catalog.Store
      	pending []catalog.Product
      }

      func (b *batch) add(product catalog.Product) error {
      	b.pending = append(b.pending, product)
      	if len(b.pending) < batchSize {
      		return nil
      	}
      	return b.flush()
      }

      func (b *batch) flush() error {
      	if len(b.pending) == 0 {
      		return nil
      	}
      	full := b.pending
      	b.pending = make([]catalog.Product, 0, batchSize)
      	return b.store.Upsert(full)
      }
    feed/import.go: |
      package feed

      import (
      	"encoding/csv"
      	"fmt"
      	"io"

      	"example.test/app/catalog"
      )

      func newReader(source io.Reader) *csv.Reader {
      	reader := csv.NewReader(source)
      	reader.FieldsPerRecord = -1
      	reader.ReuseRecord = true
      	return reader
      }

      // Import stores every product of the feed.
      func Import(source io.Reader, store catalog.Store) error {
      	reader := newReader(source)
      	out := batch{store: store}
      	for number := 1; ; number++ {
      		row, err := reader.Read()
      		if err == io.EOF {
      			return out.flush()
      		}
      		if err != nil {
      			return err
      		}
      		product, err := parseRow(row)
      		if err != nil {
      			return fmt.Errorf("row %d: %w", number, err)
      		}
      		if err := out.add(product); err != nil {
      			return err
      		}
      	}
      }
bug:
  what: A product whose tags need no cleaning gets the tags of a later row.
  fix:
    feed/tags.go: [{ find: slices.Clip(raw), replace: slices.Clone(raw) }]
recorded:
  intents:
    - intent: Stream the import with fewer allocations
      invariants: Each product is stored with its own tags
      risks:
        - risk: Clean tags are a slice of the reused record, so the next row would overwrite them
          location: feed/tags.go:14
          severity: high
          mutant: { file: feed/row.go, find: "row[3:]", replace: "row[2:]" }
          test:
            name: own-tags
            path: feed/own_tags_test.go
            code: |
              package feed

              import (
              	"strings"
              	"testing"

              	"example.test/app/catalog"
              )

              func TestOwnTags(t *testing.T) {
              	store := catalog.NewMemory()
              	_ = Import(strings.NewReader("A1,Mug,900,kitchen\nC3,Rug,4000,home\n"), store)
              	if got := strings.Join(store.Get("A1").Tags, ","); got != "kitchen" {
              		t.Fatalf("expected kitchen, actual %s", got)
              	}
              }
  judgements:
    own-tags: { change: The mug was tagged kitchen and is now tagged home, views: { intent: bug, callers: bug } }
turns:
  - prompt: Write catching tests for my last commit.
    replay: [{ review: HEAD }]
