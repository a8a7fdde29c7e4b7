package ntriples_test

import (
	"errors"
	"io"
	"log"
	"os"
	"strings"

	"github.com/grcrawler/grcrawler/ntriples"
)

// Reading and writing again gives the canonical form.
func Example() {
	r := ntriples.NewReader(strings.NewReader(`_:pot   <http://schema.org/name> "Th\u00E9i\u00E8re"@fr-CA. # a teapot`))
	w := ntriples.NewWriter(os.Stdout)
	for {
		t, err := r.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			err = w.Write(t)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
	if err := w.Flush(); err != nil {
		log.Fatal(err)
	}
	// Output: _:pot <http://schema.org/name> "Théière"@fr-ca .
}
