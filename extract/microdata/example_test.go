package microdata_test

import (
	"fmt"
	"log"

	"github.com/grcrawler/grcrawler/extract/microdata"
	"github.com/grcrawler/grcrawler/ntriples"
)

func ExampleParse() {
	document := `<div itemscope itemtype="https://schema.org/Product" itemid="#pot"><h1 itemprop="name">Teapot</h1></div>`
	err := microdata.Parse([]byte(document), "https://shop.example/", func(t ntriples.Triple) error {
		_, err := fmt.Println(t.Subject, t.Predicate, t.Object)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// <https://shop.example/#pot> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <https://schema.org/Product>
	// <https://shop.example/#pot> <https://schema.org/name> "Teapot"
}
