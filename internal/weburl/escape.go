package weburl

import "strings"

// escape percent-encodes what a browser does, and also what browsers let pass
// but no IRI may hold: ^ ` { | } \ and a % that starts no escape.
func escape(s string, query bool) string {
	var b []byte
	done := 0
	for i := range len(s) {
		c := s[i]
		switch {
		case unreserved(c), c == '/', c == '%' && isEscape(s[i:]), c == '\'' && !query:
		case strings.IndexByte("=&?,;:+@!$()*[]", c) >= 0:
		default:
			b = appendEscape(append(b, s[done:i]...), c)
			done = i + 1
		}
	}
	if b == nil {
		return s
	}
	return string(append(b, s[done:]...))
}

// canonicalEscapes gives equivalent escapes one spelling (RFC 3986, 6.2.2).
func canonicalEscapes(s string) string {
	if !strings.Contains(s, "%") {
		return s
	}
	b := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		if !isEscape(s[i:]) {
			b = append(b, s[i])
			continue
		}
		if c := byte(hexValue(s[i+1])<<4 | hexValue(s[i+2])); unreserved(c) {
			b = append(b, c)
		} else {
			b = appendEscape(b, c)
		}
		i += 2
	}
	return string(b)
}

func appendEscape(b []byte, c byte) []byte {
	const digits = "0123456789ABCDEF"
	return append(b, '%', digits[c>>4], digits[c&15])
}

func isEscape(s string) bool {
	return len(s) >= 3 && s[0] == '%' && hexValue(s[1]) >= 0 && hexValue(s[2]) >= 0
}

func hexValue(c byte) int {
	switch {
	case isDigit(c):
		return int(c - '0')
	case 'a' <= c|0x20 && c|0x20 <= 'f':
		return int(c|0x20-'a') + 10
	}
	return -1
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

func unreserved(c byte) bool {
	return isLower(c|0x20) || isDigit(c) || c == '-' || c == '.' || c == '_' || c == '~'
}
