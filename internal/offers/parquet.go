package offers

import (
	"io"
	"math/big"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/snappy"
)

const (
	// Prices are DECIMAL(38, 18) in 16 bytes, the widest that all readers take.
	precision, scale, decimalBytes = 38, 18, 16
	// rowGroup bounds the rows held in memory.
	rowGroup = 50_000
)

type parquetWriter struct {
	file   *parquet.GenericWriter[any]
	values parquet.Row
}

// ordered is a group whose fields are in the order of the columns, not by name.
type ordered struct{ parquet.Group }

func (o ordered) Fields() []parquet.Field {
	fields := o.Group.Fields()
	place := func(f parquet.Field) int {
		return slices.IndexFunc(columns, func(c column) bool { return c.name == f.Name() })
	}
	slices.SortFunc(fields, func(a, b parquet.Field) int { return place(a) - place(b) })
	return fields
}

func newParquetWriter(w io.Writer) *parquetWriter {
	types := map[kind]parquet.Node{
		kindText:    parquet.String(),
		kindDecimal: parquet.Decimal(scale, precision, parquet.FixedLenByteArrayType(decimalBytes)),
		kindTime:    parquet.Timestamp(parquet.Millisecond),
		kindFlag:    parquet.Leaf(parquet.BooleanType),
	}
	group := parquet.Group{}
	for _, c := range columns {
		group[c.name] = parquet.Optional(types[c.kind])
	}
	file := parquet.NewGenericWriter[any](w, parquet.NewSchema("offer", ordered{group}), parquet.Compression(&snappy.Codec{}), parquet.MaxRowsPerRowGroup(rowGroup))
	return &parquetWriter{file, make(parquet.Row, len(columns))}
}

func (w *parquetWriter) Write(row Row) error {
	for i, c := range columns {
		var value parquet.Value
		switch text := c.text(&row); {
		case text == "":
		case c.kind == kindDecimal:
			value = decimalValue(text)
		case c.kind == kindTime:
			value = parquet.Int64Value(row.FetchedAt.UnixMilli())
		case c.kind == kindFlag:
			value = parquet.BooleanValue(Flag(text) == Yes)
		default:
			value = parquet.ByteArrayValue([]byte(text))
		}
		defined := 1
		if value.IsNull() {
			defined = 0
		}
		w.values[i] = value.Level(0, defined, i)
	}
	_, err := w.file.WriteRows([]parquet.Row{w.values})
	return err
}

// decimalValue is null for a number that the type cannot hold exactly.
func decimalValue(text string) parquet.Value {
	whole, fraction, _ := strings.Cut(text, ".")
	if fraction = strings.TrimRight(fraction, "0"); len(whole) > precision-scale || len(fraction) > scale {
		return parquet.Value{}
	}
	n, ok := new(big.Int).SetString(whole+fraction+strings.Repeat("0", scale-len(fraction)), 10)
	if !ok || n.Sign() < 0 {
		return parquet.Value{}
	}
	return parquet.FixedLenByteArrayValue(n.FillBytes(make([]byte, decimalBytes)))
}

func (w *parquetWriter) Close() error { return w.file.Close() }
