package web

import (
	"bytes"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"
)

const retryAfter = 8 * time.Second

// faults are given to the unruly sites in turn. Each shows on every third page.
var faults = []struct {
	name  string
	serve func(*reply)
}{
	{"stall", func(w *reply) { <-w.request.Context().Done() }},
	{"drip", func(w *reply) { pour(w, []byte("<p>"), 200*time.Millisecond) }},
	{"endless body", func(w *reply) { pour(w, bytes.Repeat([]byte("<p>more</p>\n"), 20_000), 10*time.Millisecond) }},
	{"reset", func(w *reply) {
		hijack(w, func(c net.Conn) {
			if tcp, ok := c.(*net.TCPConn); ok {
				_ = tcp.SetLinger(0)
			}
		})
	}},
	{"not HTTP", func(w *reply) { hijack(w, func(c net.Conn) { _, _ = c.Write(noise()) }) }},
	{"cut-off body", func(w *reply) {
		w.Header().Set("Content-Length", "100000")
		_, _ = w.Write([]byte("<html><body>"))
	}},
	{"500", func(w *reply) { w.WriteHeader(http.StatusInternalServerError) }},
	{"429", func(w *reply) { w.WriteHeader(http.StatusTooManyRequests) }},
	{"503 with Retry-After", func(w *reply) {
		w.note(func(e *exchange) { e.asked = retryAfter })
		w.Header().Set("Retry-After", strconv.Itoa(int(retryAfter.Seconds())))
		w.WriteHeader(http.StatusServiceUnavailable)
	}},
	{"redirect loop", func(w *reply) { http.Redirect(w, w.request, w.request.URL.Path, http.StatusFound) }},
	{"gzip bomb", func(w *reply) { page{contentType: "text/html", coding: "gzip", body: bomb()}.send(w) }},
	{"damaged gzip", func(w *reply) {
		page{contentType: "text/html", coding: "gzip", body: append([]byte{0x1f, 0x8b, 8, 0}, noise()...)}.send(w)
	}},
	{"deep nesting", func(w *reply) {
		page{contentType: "text/html", body: bytes.Repeat([]byte(`<div typeof="x"><b itemscope>`), 5000)}.send(w)
	}},
}

// Faults returns how many different faults the web's sites show.
func (s Spec) Faults() int {
	if !s.Unruly {
		return 0
	}
	return min(s.Sites/10, len(faults))
}

var bomb = sync.OnceValue(func() []byte { return compress(bytes.Repeat([]byte("<p>"), 10<<20)) })

func (s *site) misbehave(w *reply) {
	fault := faults[s.number/10%len(faults)]
	w.note(func(e *exchange) { e.fault = fault.name })
	fault.serve(w)
}

// pour sends a piece again and again, until the client leaves.
func pour(w *reply, piece []byte, gap time.Duration) {
	w.Header().Set("Content-Type", "text/html")
	var seen time.Time
	// The last writes may have come after the client left, so only the first counts.
	defer w.note(func(e *exchange) { e.end = seen })
	for seen = time.Now(); ; time.Sleep(gap) {
		if _, err := w.Write(piece); err != nil || http.NewResponseController(w).Flush() != nil {
			return
		}
	}
}

func hijack(w *reply, use func(net.Conn)) {
	if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
		use(conn)
		conn.Close()
	}
}

func noise() []byte {
	b := make([]byte, 2000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(b) // it cannot fail
	return b
}
