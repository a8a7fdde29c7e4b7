package jsonld

import (
	"math/rand/v2"
	"testing"

	"github.com/grcrawler/grcrawler/ntriples"
)

func addSeeds(f *testing.F, wild bool) {
	g := generator{rand.New(rand.NewPCG(7, 8)), wild}
	for range 20 {
		f.Add(g.document())
	}
	f.Add(mug)
}

func FuzzJSON(f *testing.F) {
	addSeeds(f, false)
	f.Add(`[-0.5e+3,"\ud83d\ude00\ud83d\u0041\/",true,false,{"a":1,"a":null}]`)
	f.Fuzz(checkJSON)
}

func FuzzPathsAgree(f *testing.F) {
	addSeeds(f, false)
	f.Fuzz(func(t *testing.T, src string) {
		comparePaths(t, src, false)
		comparePaths(t, src, true)
	})
}

// FuzzParse checks that all output can be written, and that valid JSON is never
// beyond repair.
func FuzzParse(f *testing.F) {
	addSeeds(f, true)
	f.Add("//<![CDATA[\n{&quot;@context&quot;:'schema.org', name: “24\" \\x41”, /* c */ \"a\":[1,,2}};")
	f.Add(`{"@context":{"@base":"/b/","@protected":true,"n":{"@id":"@nest","@context":{"@vocab":"v#"}},"j":{"@id":"ex:j","@type":"@json"},
		"g":{"@id":"ex:g","@container":["@graph","@id"],"@context":null},"r":{"@reverse":"ex:r"}},"n":{"a":{"@list":[[1]]}},"j":{"b":1},"g":{"x":{"r":{}}}}`)
	f.Fuzz(func(t *testing.T, src string) {
		for _, strict := range []bool{true, false} {
			got := readFile(src, strict)
			for _, triple := range got.triples {
				if _, err := ntriples.Append(nil, triple); err != nil {
					t.Fatal(err)
				}
			}
			if v, _, err := parseJSON(src); err == nil && !v.scalar() && !strict && got.err != nil && !isLimit(got.err) {
				t.Fatal(got.err)
			}
		}
	})
}
