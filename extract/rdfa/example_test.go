package rdfa_test

import (
	"fmt"
	"log"

	"github.com/grcrawler/grcrawler/extract/rdfa"
	"github.com/grcrawler/grcrawler/ntriples"
)

func ExampleParse() {
	document := `<div about="#pot" typeof="gr:Offering"><h1 property="gr:name">Teapot</h1></div>`
	err := rdfa.Parse([]byte(document), "https://shop.example/", func(t ntriples.Triple) error {
		_, err := fmt.Println(t.Subject, t.Predicate, t.Object)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// <https://shop.example/#pot> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://purl.org/goodrelations/v1#Offering>
	// <https://shop.example/#pot> <http://purl.org/goodrelations/v1#name> "Teapot"
}
