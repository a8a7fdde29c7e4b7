// Package weburl reads web addresses as browsers do, and derives from them the
// keys of a crawl: site, origin, domain and the identity of a page.
//
// An address from this package is http or https, has a lower-case ASCII host
// without a final dot, no default port, a path without dot segments, and
// neither credentials nor a fragment. Parsing its String gives it again.
package weburl

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"unicode/utf8"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// MaxLength is the longest address in bytes, once escaped.
const MaxLength = 8192

// maxHost is the longest name that DNS can carry.
const maxHost = 253

// The reasons for which an address is refused.
var (
	ErrScheme      = errors.New("not an http or https address")
	ErrCredentials = errors.New("the address holds a user name or password")
	ErrTooLong     = fmt.Errorf("the address is longer than %d bytes", MaxLength)
	ErrMalformed   = errors.New("the host or port is not valid")
)

// Parse reads an absolute address. Its errors do not repeat the address.
func Parse(raw string) (*url.URL, error) { return Resolve(nil, raw) }

// Resolve reads a link or a Location header found at base, which may be nil.
func Resolve(base *url.URL, ref string) (*url.URL, error) {
	ref, _, _ = strings.Cut(strings.TrimFunc(ref, func(r rune) bool { return r <= ' ' }), "#")
	if len(ref) > MaxLength {
		return nil, ErrTooLong
	}
	if base != nil && base.Scheme != "http" && base.Scheme != "https" {
		base = nil
	}
	u := resolveOrdinary(base, ref)
	if u == nil {
		var err error
		if u, err = resolveAny(base, ref); err != nil {
			return nil, err
		}
	}
	if len(u.Scheme)+len("://?")+len(u.Host)+max(len(u.Path), len(u.RawPath))+len(u.RawQuery) > MaxLength {
		return nil, ErrTooLong
	}
	return u, nil
}

// resolveOrdinary is the fast path. It returns nil for whatever needs more than
// cutting and escaping, and otherwise agrees with resolveAny.
func resolveOrdinary(base *url.URL, ref string) *url.URL {
	for i := range len(ref) {
		if ref[i] < ' ' || ref[i] == '\\' {
			return nil
		}
	}
	path, query, hasQuery := strings.Cut(ref, "?")
	var scheme, host string
	switch {
	case strings.HasPrefix(path, "https://"):
		scheme = "https"
		host, path = cutHost(path[len("https://"):])
	case strings.HasPrefix(path, "http://"):
		scheme = "http"
		host, path = cutHost(path[len("http://"):])
	case base == nil || base.User != nil:
		return nil
	case strings.HasPrefix(path, "//"):
		scheme = base.Scheme
		host, path = cutHost(path[2:])
	case strings.HasPrefix(path, "/"):
		scheme, host = base.Scheme, base.Host
	case strings.Contains(path, ":") || !strings.HasPrefix(base.Path, "/"):
		return nil
	case path == "":
		scheme, host, path = base.Scheme, base.Host, base.EscapedPath()
		if !hasQuery {
			query, hasQuery = base.RawQuery, base.ForceQuery || base.RawQuery != ""
		}
	default:
		dir := base.EscapedPath()
		scheme, host, path = base.Scheme, base.Host, dir[:strings.LastIndexByte(dir, '/')+1]+path
	}
	if !ordinaryHost(host) || strings.Contains(path, "/.") || strings.Contains(path, "/%2e") || strings.Contains(path, "/%2E") {
		return nil
	}
	return build(scheme, host, path, query, hasQuery)
}

func cutHost(s string) (host, path string) {
	if i := strings.IndexByte(s, '/'); i >= 0 {
		return s[:i], s[i:]
	}
	return s, "/"
}

// resolveAny follows the WHATWG URL Standard.
func resolveAny(base *url.URL, ref string) (*url.URL, error) {
	if scheme, _, ok := strings.Cut(ref, ":"); ok && (scheme == "javascript" || scheme == "mailto" || scheme == "tel") {
		return nil, ErrScheme
	}
	ref = protect(ref)
	var w *whatwg.Url
	var err error
	if base == nil {
		w, err = parser().Parse(ref)
	} else {
		w, err = parser().ParseRef(base.String(), ref)
	}
	switch {
	case err != nil && base == nil && !strings.HasPrefix(strings.ToLower(ref), "http"):
		return nil, ErrScheme
	case err != nil:
		return nil, ErrMalformed
	case w.Scheme() != "http" && w.Scheme() != "https":
		return nil, ErrScheme
	case w.Username() != "" || w.Password() != "":
		return nil, ErrCredentials
	}
	host := strings.TrimSuffix(w.Hostname(), ".")
	if !strings.HasPrefix(host, "[") && !validName(host) {
		return nil, ErrMalformed
	}
	if w.Port() != "" {
		host += ":" + w.Port()
	}
	_, query, hasQuery := strings.Cut(w.Href(true), "?")
	return build(w.Scheme(), host, w.Pathname(), query, hasQuery), nil
}

var parser = sync.OnceValue(func() whatwg.Parser { return whatwg.NewParser() })

// protect escapes what the WHATWG parser would lose: bytes that are not UTF-8,
// as in a Latin-1 Location header, and spaces that stood before a fragment.
func protect(s string) string {
	if utf8.ValidString(s) && !strings.HasSuffix(s, " ") {
		return s
	}
	var b []byte
	for len(s) > 0 {
		r, n := utf8.DecodeRuneInString(s)
		if r == ' ' || r == utf8.RuneError && n == 1 {
			b = appendEscape(b, s[0])
		} else {
			b = append(b, s[:n]...)
		}
		s = s[n:]
	}
	return string(b)
}

func build(scheme, host, path, query string, hasQuery bool) *url.URL {
	path = escape(path, false)
	u := &url.URL{Scheme: scheme, Host: host, Path: path, RawQuery: escape(query, true), ForceQuery: hasQuery && query == ""}
	if strings.ContainsAny(path, "%!'()*[]") {
		u.RawPath = path
		u.Path, _ = url.PathUnescape(path) // escape leaves no bad escape
	}
	return u
}
