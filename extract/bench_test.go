package extract_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/grcrawler/grcrawler/extract"
	"github.com/grcrawler/grcrawler/internal/testenv"
)

// BenchmarkPages reads all real pages once an iteration, as extract does and as a crawl does.
func BenchmarkPages(b *testing.B) {
	files, _ := filepath.Glob(filepath.Join(testenv.Shared(b, "pages"), "*", "*.html"))
	var pages [][]byte
	size := 0
	for _, file := range files {
		page, err := os.ReadFile(file)
		if err != nil {
			b.Fatal(err)
		}
		pages, size = append(pages, page), size+len(page)
	}
	for _, c := range []struct {
		name string
		extract.Options
	}{
		{"triples", extract.Options{}},
		{"page", extract.Options{Page: true}},
		{"links", extract.Options{Page: true, Links: true}},
		{"text", extract.Options{Page: true, Links: true, Text: true}},
	} {
		b.Run(c.name, func(b *testing.B) {
			c.Base = "https://shop.example/"
			b.SetBytes(int64(size))
			b.ReportAllocs()
			for b.Loop() {
				for _, page := range pages {
					if _, err := extract.Document(page, c.Options); err != nil {
						b.Fatal(err)
					}
				}
			}
			b.ReportMetric(float64(b.N*len(pages))/b.Elapsed().Seconds(), "pages/s")
		})
	}
}
