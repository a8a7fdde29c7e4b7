package fetch

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
)

const (
	maxHeadBytes  = 256 << 10
	defaultAccept = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
)

// formatRequest writes the request as the shop will see it.
func formatRequest(req Request, rt route) ([]byte, error) {
	host, err := httpguts.PunycodeHostPort(req.URL.Host)
	if err != nil || !httpguts.ValidHostHeader(host) {
		return nil, fmt.Errorf("invalid host %q", req.URL.Host)
	}
	b := append(make([]byte, 0, 384), "GET "...)
	if rt.forwarded() {
		b = append(append(b, "http://"...), host...)
	}
	for _, c := range []byte(req.URL.RequestURI()) {
		if c <= ' ' || c >= 0x7f {
			b = fmt.Appendf(b, "%%%02X", c)
		} else {
			b = append(b, c)
		}
	}
	b = append(b, " HTTP/1.1\r\n"...)

	var cookies []string
	if req.Jar != nil {
		for _, c := range req.Jar.Cookies(req.URL) {
			cookies = append(cookies, (&http.Cookie{Name: c.Name, Value: c.Value, Quoted: c.Quoted}).String())
		}
	}
	for _, f := range [...]struct {
		name, value string
		fromShop    bool // left out if invalid, so that a bad validator does not block its page
	}{
		{"Host", host, false},
		{"User-Agent", req.UserAgent, false},
		{"From", req.From, false},
		{"Accept", cmp.Or(req.Accept, defaultAccept), false},
		{"Accept-Encoding", "gzip", false},
		{"Connection", "keep-alive", false}, // makes Apache announce its idle time-out
		{"If-None-Match", req.ETag, true},
		{"If-Modified-Since", req.LastModified, true},
		{"Cookie", strings.Join(cookies, "; "), true},
	} {
		valid := httpguts.ValidHeaderFieldValue(f.value)
		if !valid && !f.fromShop {
			return nil, fmt.Errorf("invalid %s header %q", f.name, f.value)
		}
		if valid && f.value != "" {
			b = append(append(append(append(b, f.name...), ": "...), f.value...), "\r\n"...)
		}
	}
	return append(b, "\r\n"...), nil
}

// head is a response's status line and header.
type head struct {
	raw    []byte
	status int
	http10 bool
	header http.Header
}

// readHead reads the final response's head, past any 1xx.
func readHead(br *bufio.Reader) (head, error) {
	for room := maxHeadBytes; ; {
		raw, err := readHeadBytes(br, &room)
		if err != nil {
			return head{}, err
		}
		h, err := parseHead(raw)
		if err != nil || h.status >= 200 {
			return h, err
		}
	}
}

// readHeadBytes reads up to and including the empty line, taking what it reads from room.
func readHeadBytes(br *bufio.Reader, room *int) ([]byte, error) {
	raw := make([]byte, 0, 512)
	for lineStart := 0; ; {
		part, err := br.ReadSlice('\n')
		if *room -= len(part); *room < 0 {
			return nil, badResponse(Protocol, "the header is larger than %d KB", maxHeadBytes>>10)
		}
		raw = append(raw, part...)
		empty := len(bytes.TrimRight(raw[lineStart:], "\r\n")) == 0
		if lineStart == 0 && !empty && len(raw) >= 5 && !bytes.HasPrefix(raw, []byte("HTTP/")) {
			return nil, badResponse(Protocol, "it starts with %.40q, not with a status line", raw)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case errors.Is(err, io.EOF):
			return nil, errors.New("the server closed it before a whole header")
		case err != nil:
			return nil, err
		case empty && lineStart == 0:
			raw = raw[:0]
		case empty:
			return raw, nil
		default:
			lineStart = len(raw)
		}
	}
}

// parseHead is as lenient as a browser: it takes bare line feeds and folded lines, and skips lines
// that are not fields.
func parseHead(raw []byte) (head, error) {
	line, rest, _ := strings.Cut(string(raw), "\n")
	words := strings.Fields(line)
	h := head{raw: raw, header: make(http.Header, 12)}
	if len(words) >= 2 && len(words[1]) == 3 {
		h.status, _ = strconv.Atoi(words[1])
	}
	if h.status < 100 {
		return head{}, badResponse(Protocol, "bad status line %.40q", line)
	}
	h.http10 = words[0] != "HTTP/1.1"
	for rest != "" {
		end := 0
		for folded := true; folded; folded = end < len(rest) && (rest[end] == ' ' || rest[end] == '\t') {
			line, _, _ := strings.Cut(rest[end:], "\n")
			end = min(end+len(line)+1, len(rest))
		}
		name, value, ok := strings.Cut(rest[:end], ":")
		rest = rest[end:]
		if name = strings.Trim(name, " \t"); !ok || !httpguts.ValidHeaderFieldName(name) {
			continue
		}
		if value = strings.Trim(value, " \t\r\n"); strings.ContainsAny(value, "\r\n") {
			value = strings.Join(strings.Fields(value), " ")
		}
		h.header.Add(name, value)
	}
	return h, nil
}

// framing says how the body ends (RFC 9112, 6.3). Without chunks, -1 means at the connection's end.
func (h head) framing() (length int64, chunked bool, err error) {
	if h.status == http.StatusNoContent || h.status == http.StatusNotModified {
		return 0, false, nil
	}
	if httpguts.HeaderValuesContainsToken(h.header["Transfer-Encoding"], "chunked") {
		return -1, true, nil
	}
	length = -1
	for _, field := range h.header["Content-Length"] {
		for value := range strings.SplitSeq(field, ",") {
			n, err := strconv.ParseUint(strings.TrimSpace(value), 10, 63)
			if err != nil {
				continue
			}
			if length >= 0 && int64(n) != length {
				return 0, false, badResponse(Protocol, "Content-Length is both %d and %d", length, n)
			}
			length = int64(n)
		}
	}
	return length, false, nil
}

// idleLife is how long the connection may wait for another request; 0 or less means not at all.
// It ends a second before the server's own time-out, which is often the same 5 s as our pause.
func (h head) idleLife() time.Duration {
	connection := h.header["Connection"]
	if httpguts.HeaderValuesContainsToken(connection, "close") ||
		h.http10 && !httpguts.HeaderValuesContainsToken(connection, "keep-alive") {
		return 0
	}
	for param := range strings.SplitSeq(h.header.Get("Keep-Alive"), ",") {
		if value, ok := strings.CutPrefix(strings.TrimSpace(param), "timeout="); ok {
			if seconds, err := strconv.ParseUint(value, 10, 16); err == nil {
				return min(time.Duration(seconds)*time.Second-time.Second, maxIdleTime)
			}
		}
	}
	return maxIdleTime
}
