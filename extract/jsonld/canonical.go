package jsonld

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"
)

// appendCanonical writes JSON by RFC 8785, the lexical form of rdf:JSON.
func appendCanonical(out []byte, v any) []byte {
	switch v := v.(type) {
	case nil:
		return append(out, "null"...)
	case string:
		return appendString(out, v)
	case json.Number:
		return appendNumber(out, v)
	case []any:
		out = append(out, '[')
		for i, item := range v {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendCanonical(out, item)
		}
		return append(out, ']')
	case map[string]any:
		units := make(map[string][]uint16, len(v))
		for key := range v {
			units[key] = utf16.Encode([]rune(key))
		}
		out = append(out, '{')
		for i, key := range slices.SortedFunc(maps.Keys(v), func(a, b string) int { return slices.Compare(units[a], units[b]) }) {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendCanonical(append(appendString(out, key), ':'), v[key])
		}
		return append(out, '}')
	}
	return fmt.Append(out, v)
}

// appendNumber relies on encoding/json, which writes floats as ECMAScript does.
func appendNumber(out []byte, n json.Number) []byte {
	f, _ := n.Float64()
	if f == 0 {
		return append(out, '0')
	}
	written, err := json.Marshal(f)
	if err != nil { // too large to have a canonical form
		return append(out, n...)
	}
	return append(out, written...)
}

func appendString(out []byte, s string) []byte {
	out = append(out, '"')
	for _, c := range []byte(s) {
		if i := strings.IndexByte("\"\\\b\f\n\r\t", c); i >= 0 {
			out = append(out, '\\', `"\bfnrt`[i])
		} else if c < ' ' {
			out = fmt.Appendf(out, `\u%04x`, c)
		} else {
			out = append(out, c)
		}
	}
	return append(out, '"')
}
