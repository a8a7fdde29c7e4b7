package offers

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/grcrawler/grcrawler/extract"
	"github.com/grcrawler/grcrawler/internal/corpus"
	"github.com/grcrawler/grcrawler/internal/price"
	"github.com/grcrawler/grcrawler/internal/store"
	"github.com/grcrawler/grcrawler/internal/store/storetest"
)

// catalogue is a dump of n offers, sorted by property so that no offer's lines are together.
func catalogue(n int) []byte {
	var data []byte
	for _, line := range []string{
		"<x:shop> <gr#offers> <x:o%d>", "<x:o%d> <rdf#type> <gr#Offering>", "<x:o%d> <gr#includes> <x:p%[1]d>",
		`<x:p%d> <gr#name> "Item %[1]d"`, "<x:o%d> <gr#hasPriceSpecification> _:s%[1]d", `_:s%d <gr#hasCurrencyValue> "%[1]d.5"`,
	} {
		for i := range n {
			data = fmt.Appendf(data, line+" .\n", i)
		}
	}
	data = append(data, "<x:shop> <gr#legalName> \"Ann Ltd\" .\n"...)
	data = bytes.ReplaceAll(data, []byte("<gr#"), []byte("<http://purl.org/goodrelations/v1#"))
	return bytes.ReplaceAll(data, []byte("<rdf#"), []byte("<http://www.w3.org/1999/02/22-rdf-syntax-ns#"))
}

func TestADumpInPartsGivesEachOfferOnce(t *testing.T) {
	const n = corpus.WholeLimit/6 + 1
	st, _ := storetest.New(t)
	storetest.Put(t, st, storetest.Page{URL: "https://shop.example/all.nt", Chunks: []store.Chunk{{Syntax: "ntriples", Data: catalogue(n)}}})
	seen := map[price.Decimal]bool{}
	must(t, Each(t.Context(), corpus.Store(st), func(row Row) error {
		if seen[row.Price] || row.Name+".5" != "Item "+string(row.Price) || row.Seller != "Ann Ltd" {
			return fmt.Errorf("a wrong or repeated row: %+v", row)
		}
		seen[row.Price] = true
		return nil
	}))
	if len(seen) != n {
		t.Errorf("got %d offers, want %d", len(seen), n)
	}
}

func TestSample(t *testing.T) {
	st, _ := storetest.New(t)
	for _, site := range []string{"a", "b", "c"} {
		storetest.Put(t, st, storetest.Page{URL: "https://" + site + ".example/", Chunks: []store.Chunk{{Syntax: "ntriples", Data: catalogue(4)}}})
	}
	rows, err := Sample(t.Context(), corpus.Store(st), 3, 2)
	must(t, err)
	if got, want := show(rows, "site price"), "a.example|0.5 ; a.example|1.5 ; b.example|0.5"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// BenchmarkRead shows that the time for an offer does not grow with the page.
func BenchmarkRead(b *testing.B) {
	for _, shape := range []struct{ name, outer, each string }{
		{"products", "%s", `{T:'Product', 'name':'N#', 'offers':{'price':#}}`},
		{"one name", "%s", `{T:'Product', 'name':'N', 'offers':{'price':#}}`},
		{"offers", `{T:'Product', 'name':'N', 'offers':[%s]}`, `{'sku':'S#', 'price':#}`},
		{"variants", `{T:'ProductGroup', ID:'g', 'name':'N', 'hasVariant':[%s]}`, `{T:'Product', 'isVariantOf':{ID:'g'}, 'sku':'S#', 'offers':{'price':#}}`},
		{"models", `{T:'Product', 'name':'N', 'model':[%s]}`, `{T:'ProductModel', 'sku':'S#', 'offers':{'price':#}}`},
		{"aggregate", `{T:'Product', 'offers':{T:'AggregateOffer', 'offers':[%s]}}`, `{T:'Offer', 'price':#}`},
		{"one offer", "%s", `{T:'Product', 'name':'N#', 'offers':{ID:'o', T:'Offer', 'price':#}}`},
		{"one seller", `{T:'Store', 'makesOffer':[%s], 'name':'Ann'}`, `{T:'Offer', 'name':'N#', 'price':#}`},
		{"a page's offers", `{T:'WebPage', 'offers':[%s]}`, `{T:'Offer', 'price':#}`},
	} {
		for _, n := range []int{1000, 16000} {
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				parts := make([]string, n)
				for i := range parts {
					parts[i] = strings.ReplaceAll(shape.each, "#", fmt.Sprint(i+1))
				}
				p := pageOf(b, ld(fmt.Sprintf(shape.outer, strings.Join(parts, ","))))
				for b.Loop() {
					Read(p)
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/offer")
			})
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(kettle(`'price':'1.299,00 €', 'availability':'InStock'`) + microdata("Kettle", "5", "sku", "K") + og("og:price:amount", "5"))
	f.Add(ld(`{T:'ProductGroup', ID:'#g', 'name':'S', 'hasVariant':[{T:'Product', 'model':{ID:'#g'}, 'offers':{T:'AggregateOffer', 'lowPrice':1, 'offers':[{'price':2}]}}]}`))
	f.Add(rdfa(`<p typeof="gr:Offering" rel="gr:includesObject"><b rel="gr:typeOfGood" resource="#a"></b></p>` + grPrice("UnitPriceSpecification", "5", "")))
	f.Fuzz(func(t *testing.T, html string) {
		result, err := extract.Document([]byte(html), extract.Options{Base: pageURL, ContentType: "text/html"})
		if err != nil {
			return
		}
		for _, row := range Read(&corpus.Page{URL: pageURL, Graphs: result.Graphs}) {
			if _, ok := price.Plain(string(row.Price)); row.Price != "" && (!ok || row.Price.Negative() || row.PriceRaw == "") {
				t.Errorf("price %q from %q", row.Price, row.PriceRaw)
			}
			if row.Currency != "" && !price.IsCurrency(row.Currency) || row.Syntax == "" {
				t.Errorf("a bad row: %+v", row)
			}
		}
	})
}
