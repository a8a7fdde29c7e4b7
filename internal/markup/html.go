package markup

import (
	"bytes"

	"golang.org/x/net/html"
)

// ParseHTML reads an HTML document as a browser with scripting off does.
func ParseHTML(body []byte, _ Options) (*Document, error) {
	top, err := html.ParseWithOptions(bytes.NewReader(bytes.TrimPrefix(body, []byte("\uFEFF"))), html.ParseOptionEnableScripting(false))
	if err != nil {
		return nil, err
	}
	d := &Document{}
	for c := range top.ChildNodes() {
		switch c.Type {
		case html.DoctypeNode:
			for _, a := range c.Attr {
				if a.Key == "public" {
					d.PublicID = a.Val
				} else {
					d.SystemID = a.Val
				}
			}
		case html.ElementNode:
			d.Root = convert(c, nil)
		}
	}
	d.index(d.Root)
	return d, nil
}

func convert(h *html.Node, parent *Node) *Node {
	n := &Node{Parent: parent}
	switch h.Type {
	case html.TextNode:
		n.Type, n.Data = TextNode, h.Data
	case html.ElementNode:
		n.Name, n.Space = h.Data, NSHTML
		switch h.Namespace {
		case "svg":
			n.Space = NSSVG
		case "math":
			n.Space = NSMathML
		}
	default:
		n.Type, n.Data = CommentNode, h.Data
	}
	for _, a := range h.Attr {
		if a.Namespace != "" {
			a.Key = a.Namespace + ":" + a.Key
		}
		n.Attrs = append(n.Attrs, Attr{Name: a.Key, Value: a.Val})
	}
	link := &n.FirstChild
	for c := range h.ChildNodes() {
		*link = convert(c, n)
		link = &(*link).NextSibling
	}
	return n
}
