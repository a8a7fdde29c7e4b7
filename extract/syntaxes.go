package extract

import (
	"io"

	"github.com/grcrawler/grcrawler/extract/jsonld"
	"github.com/grcrawler/grcrawler/extract/microdata"
	"github.com/grcrawler/grcrawler/extract/rdfa"
	"github.com/grcrawler/grcrawler/extract/rdfxml"
	"github.com/grcrawler/grcrawler/internal/emit"
	"github.com/grcrawler/grcrawler/internal/markup"
)

// embedded reads the syntaxes that live in markup. r.Base is the document's
// own address, and r.result.Base is that after any <base>.
func (r *run) embedded(doc *markup.Document) error {
	for _, s := range []struct {
		syntax Syntax
		read   func(*emit.Emitter) error
	}{
		{RDFa, func(e *emit.Emitter) error { return rdfa.Extract(doc, r.Base, e) }},
		{Microdata, func(e *emit.Emitter) error { return microdata.Extract(doc, r.Base, e) }},
		{JSONLD, func(e *emit.Emitter) error { return jsonld.Extract(doc, r.result.Base, e) }},
		{RDFXML, func(e *emit.Emitter) error { return rdfxml.ExtractEmbedded(doc, r.Base, e) }},
	} {
		if err := r.collect(s.syntax, s.read); err != nil {
			return err
		}
	}
	return nil
}

// jsonFile reads a JSON-LD document.
func (r *run) jsonFile(body []byte, e *emit.Emitter) error {
	return jsonld.ExtractFile(body, r.Base, e)
}

// dump reads RDF/XML or N-Triples.
func (r *run) dump(s Syntax, in io.Reader, e *emit.Emitter) error {
	if s == RDFXML {
		return rdfxml.Extract(markup.NewXMLReader(in, r.parsing()), r.Base, e)
	}
	return e.Copy(in)
}
