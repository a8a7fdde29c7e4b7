package web

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// page is a body that is ready to be sent.
type page struct {
	contentType, coding string
	body                []byte
	size                int // before compression
}

// loadCorpus reads the pages that were saved from live shops.
func loadCorpus(spec Spec) (pages []page, err error) {
	if spec.Corpus == "" {
		return nil, nil
	}
	var manifest []struct{ File, Kind, Charset string }
	data, err := os.ReadFile(filepath.Join(spec.Corpus, "manifest.json"))
	if err == nil {
		err = json.Unmarshal(data, &manifest)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the saved pages: %w", err)
	}
	for _, entry := range manifest {
		body, err := os.ReadFile(filepath.Join(spec.Corpus, entry.File))
		if err != nil {
			return nil, err
		}
		if entry.Kind != "real" || spec.MaxBytes > 0 && len(body) > spec.MaxBytes {
			continue
		}
		p := page{contentType: "text/html; charset=" + entry.Charset, body: body, size: len(body)}
		if spec.Gzip {
			p.coding, p.body = "gzip", compress(body)
		}
		pages = append(pages, p)
	}
	if len(pages) == 0 {
		return nil, fmt.Errorf("%s has no page that fits", spec.Corpus)
	}
	return pages, nil
}

func compress(body []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(body) // writing to memory cannot fail
	_ = w.Close()
	return packed.Bytes()
}
