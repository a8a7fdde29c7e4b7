package offers

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/grcrawler/grcrawler/internal/sheet"
)

// kind is the type of a column, in the formats that have types.
type kind int

const (
	kindText kind = iota
	kindDecimal
	kindTime
	kindFlag
)

type column struct {
	name string
	kind kind
	text func(*Row) string
}

// columns is the table that docs/offers.md describes.
var columns = []column{
	{"site", kindText, func(r *Row) string { return r.Site }},
	{"page", kindText, func(r *Row) string { return r.Page }},
	{"fetched_at", kindTime, func(r *Row) string {
		if r.FetchedAt.IsZero() {
			return ""
		}
		return r.FetchedAt.UTC().Format(time.RFC3339)
	}},
	{"name", kindText, func(r *Row) string { return r.Name }},
	{"brand", kindText, func(r *Row) string { return r.Brand }},
	{"sku", kindText, func(r *Row) string { return r.SKU }},
	{"gtin", kindText, func(r *Row) string { return r.GTIN }},
	{"mpn", kindText, func(r *Row) string { return r.MPN }},
	{"price", kindDecimal, func(r *Row) string { return string(r.Price) }},
	{"price_raw", kindText, func(r *Row) string { return r.PriceRaw }},
	{"price_max", kindDecimal, func(r *Row) string { return string(r.PriceMax) }},
	{"list_price", kindDecimal, func(r *Row) string { return string(r.ListPrice) }},
	{"currency", kindText, func(r *Row) string { return r.Currency }},
	{"vat_included", kindFlag, func(r *Row) string { return string(r.VATIncluded) }},
	{"availability", kindText, func(r *Row) string { return r.Availability }},
	{"condition", kindText, func(r *Row) string { return r.Condition }},
	{"valid_through", kindText, func(r *Row) string { return r.ValidThrough }},
	{"seller", kindText, func(r *Row) string { return r.Seller }},
	{"image", kindText, func(r *Row) string { return r.Image }},
	{"vocabulary", kindText, func(r *Row) string { return r.Vocabulary }},
	{"syntax", kindText, func(r *Row) string { return r.Syntax }},
}

// Formats lists what NewWriter can write.
var Formats = []string{"csv", "jsonl", "parquet"}

// Writer writes rows in one format. Close ends the file, and leaves the
// underlying writer open.
type Writer interface {
	Write(Row) error
	Close() error
}

// NewWriter starts a file in one of the Formats.
func NewWriter(w io.Writer, format string) (Writer, error) {
	switch format {
	case "csv":
		header := make([]string, len(columns))
		for i, c := range columns {
			header[i] = c.name
		}
		return &csvWriter{sheet.NewWriter(w, header...), header}, nil
	case "jsonl":
		j := &jsonWriter{out: bufio.NewWriter(w)}
		j.encoder = json.NewEncoder(&j.line)
		j.encoder.SetEscapeHTML(false)
		return j, nil
	case "parquet":
		return newParquetWriter(w), nil
	}
	return nil, fmt.Errorf("%q is none of csv, jsonl, parquet", format)
}

type csvWriter struct {
	sheet *sheet.Writer
	cells []string
}

func (w *csvWriter) Write(row Row) error {
	for i, c := range columns {
		w.cells[i] = c.text(&row)
	}
	return w.sheet.Write(w.cells...)
}

func (w *csvWriter) Close() error { return w.sheet.Flush() }

type jsonWriter struct {
	out     *bufio.Writer
	line    bytes.Buffer
	encoder *json.Encoder
}

func (w *jsonWriter) Write(row Row) error {
	w.line.Reset()
	separator := `{"`
	for _, c := range columns {
		w.line.WriteString(separator + c.name + `":`)
		separator = `,"`
		switch text := c.text(&row); {
		case c.kind != kindFlag:
			if err := w.encoder.Encode(text); err != nil {
				return err
			}
			w.line.Truncate(w.line.Len() - len("\n"))
		case text == "":
			w.line.WriteString("null")
		default:
			w.line.WriteString(text)
		}
	}
	w.line.WriteString("}\n")
	_, err := w.out.Write(w.line.Bytes())
	return err
}

func (w *jsonWriter) Close() error { return w.out.Flush() }
