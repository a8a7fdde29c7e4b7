package jsonld_test

import (
	"fmt"
	"log"

	"github.com/grcrawler/grcrawler/extract"
	"github.com/grcrawler/grcrawler/extract/jsonld"
	"github.com/grcrawler/grcrawler/ntriples"
)

func ExampleParse() {
	document := `{"@context": "https://schema.org", "@id": "#mug", "name": "Mug", "image": "mug.jpg"}`
	err := jsonld.Parse([]byte(document), "https://shop.example/", func(t ntriples.Triple) error {
		_, err := fmt.Println(t.Subject, t.Predicate, t.Object)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// <https://shop.example/#mug> <http://schema.org/name> "Mug"
	// <https://shop.example/#mug> <http://schema.org/image> <https://shop.example/mug.jpg>
}

// The trailing comma is not JSON; it is passed over, and reported.
func Example_repairs() {
	page := `<script type="application/ld+json">
		{"@context": "https://schema.org", "@id": "#offer", "price": 19.99, "url": "/mug",}
	</script>`
	result, err := extract.Document([]byte(page), extract.Options{
		Base:        "https://shop.example/",
		ContentType: "text/html; charset=utf-8",
		Syntaxes:    []extract.Syntax{extract.JSONLD},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, t := range result.Graphs[0].Triples {
		fmt.Println(t.Subject, t.Predicate, t.Object)
	}
	fmt.Println(result.Repairs[0].Kind)
	// Output:
	// <https://shop.example/#offer> <http://schema.org/price> "19.99"^^<http://www.w3.org/2001/XMLSchema#double>
	// <https://shop.example/#offer> <http://schema.org/url> <https://shop.example/mug>
	// json-syntax
}
