package rdfxml_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/grcrawler/grcrawler/extract/rdfxml"
	"github.com/grcrawler/grcrawler/ntriples"
)

func ExampleParse() {
	document := `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:gr="http://purl.org/goodrelations/v1#">
		<gr:Offering rdf:ID="pot"><gr:name>Teapot</gr:name></gr:Offering>
	</rdf:RDF>`
	err := rdfxml.Parse(strings.NewReader(document), "https://shop.example/", func(t ntriples.Triple) error {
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
