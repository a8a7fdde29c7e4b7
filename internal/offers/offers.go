// Package offers turns the triples of a page into one row for each offer.
//
// Each syntax is read on its own into items: a product with its offers
// (read.go, opengraph.go). Items that describe the same product are merged
// (merge.go), the page's main product is moved to the front (rank.go), and
// each offer becomes a Row. docs/offers.md states the rules.
package offers

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/grcrawler/grcrawler/internal/corpus"
	"github.com/grcrawler/grcrawler/internal/price"
)

// Row is one offer. What the markup does not say is empty.
type Row struct {
	Site, Page string
	FetchedAt  time.Time

	Name, Brand, SKU, GTIN, MPN string

	Price               price.Decimal
	PriceRaw            string
	PriceMax, ListPrice price.Decimal
	Currency            string
	VATIncluded         Flag

	Availability, Condition, ValidThrough, Seller, Image string
	// Vocabulary and Syntax list all that described the offer, joined by "+".
	Vocabulary, Syntax string
}

// Flag is a boolean that may be unstated, which is "".
type Flag string

// The stated values of a Flag.
const (
	Yes Flag = "true"
	No  Flag = "false"
)

// Read returns the offers of a page, those of its main product first.
func Read(p *corpus.Page) []Row {
	pg := newPage(p)
	items := pg.merge(pg.items())
	pg.rank(items)

	// An offer's own name or SKU tells it apart even where no column shows it.
	type identity struct {
		row            Row
		iri, name, sku string
	}
	var rows []Row
	seen := map[identity]bool{}
	for _, it := range items {
		for _, o := range it.offers {
			row := it.row(o)
			row.Site, row.Page, row.FetchedAt = p.Site, p.URL, p.FetchedAt
			if id := (identity{row, o.iri, o.name, o.sku}); !o.foreign && !seen[id] {
				seen[id], rows = true, append(rows, row)
			}
		}
	}
	return rows
}

// Each calls emit with every offer of a source, in order.
func Each(ctx context.Context, src corpus.Source, emit func(Row) error) error {
	return corpus.Each(ctx, src, Read, func(rows []Row) error {
		for _, row := range rows {
			if err := emit(row); err != nil {
				return err
			}
		}
		return nil
	})
}

// Sample returns up to limit offers with a price, at most perSite from a site.
func Sample(ctx context.Context, src corpus.Source, limit, perSite int) ([]Row, error) {
	var rows []Row
	taken, enough := map[string]int{}, errors.New("enough offers")
	err := Each(ctx, src, func(row Row) error {
		if row.Price != "" && taken[row.Site] < perSite && len(rows) < limit {
			taken[row.Site]++
			rows = append(rows, row)
		}
		if len(rows) >= limit {
			return enough
		}
		return nil
	})
	if errors.Is(err, enough) {
		err = nil
	}
	return rows, err
}

func (it *item) row(o offer) Row {
	f := it.factsOf(o)
	if o.price.IsZero() && o.max == "" && unavailable(o.availability) {
		o.price = "" // a placeholder: nothing is given away
	}
	return Row{
		Name: f.name, Brand: f.brand, SKU: cmp.Or(f.sku, f.id), GTIN: f.gtin, MPN: f.mpn, Image: f.image, Condition: f.condition,
		Price: o.price, PriceRaw: o.raw, PriceMax: o.max, ListPrice: o.list, Currency: o.currency, VATIncluded: o.vat,
		Availability: o.availability, ValidThrough: o.validThrough, Seller: cmp.Or(o.seller, o.sellerIRI),
		Vocabulary: (o.origin | it.origin).vocabularies(), Syntax: (o.origin | it.origin).syntaxes(),
	}
}

func unavailable(availability string) bool {
	return slices.Contains([]string{"OutOfStock", "SoldOut", "Discontinued"}, availability)
}
