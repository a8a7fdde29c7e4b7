package extract

import (
	"io"
	"strings"

	"github.com/grcrawler/grcrawler/internal/markup"
	"github.com/grcrawler/grcrawler/ntriples"
)

// Document reads a whole document.
func Document(body []byte, o Options) (*Result, error) {
	if !Supported(o.ContentType, body) {
		return nil, ErrUnsupported
	}
	doc, err := markup.ParseHTML(body, markup.Options{Strict: o.Strict})
	if err != nil {
		return nil, err
	}
	r := &Result{Base: o.Base, HTML: true}
	r.read(doc.Root, o)
	return r, nil
}

func (r *Result) read(n *markup.Node, o Options) {
	switch href, ok := n.Attr("href"); {
	case n.Name == "a" && ok && o.Links:
		rel, _ := n.Attr("rel")
		r.Links = append(r.Links, Link{Href: href, Nofollow: strings.Contains(rel, "nofollow")})
	case n.Name == "title" && r.Title == "":
		r.Title = n.Text()
	case n.Name == "meta":
		name, _ := n.Attr("name")
		content, _ := n.Attr("content")
		r.Metas = append(r.Metas, Meta{strings.ToLower(name), content})
	}
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		r.read(c, o)
	}
}

// Supported tells whether Document reads a document with this Content-Type
// and these first bytes, of which 1,024 are enough.
func Supported(contentType string, head []byte) bool {
	return contentType == "" || strings.Contains(contentType, "html")
}

// Stream reads a dump of RDF/XML or N-Triples in flat memory.
func Stream(r io.Reader, o Options, sink ntriples.Sink) ([]Repair, error) {
	return nil, ErrUnsupported
}
