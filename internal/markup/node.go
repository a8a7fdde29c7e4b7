package markup

import (
	"strings"

	"github.com/grcrawler/grcrawler/internal/repair"
)

// Namespaces that HTML and XML give a meaning.
const (
	NSHTML   = "http://www.w3.org/1999/xhtml"
	NSSVG    = "http://www.w3.org/2000/svg"
	NSMathML = "http://www.w3.org/1998/Math/MathML"
	NSXML    = "http://www.w3.org/XML/1998/namespace"
	NSXMLNS  = "http://www.w3.org/2000/xmlns/"
)

// NodeType tells the nodes of a tree apart.
type NodeType uint8

// The types of node.
const (
	ElementNode NodeType = iota
	TextNode
	CommentNode
	ProcInstNode
)

// Attr is an attribute. Namespace declarations are attributes too.
type Attr struct {
	// Name is the name as written, with its prefix: "xml:lang", "xmlns:gr".
	// HTML lower-cases it, except for SVG's and MathML's own names.
	Name string
	// Space is the namespace of a prefixed name in XML; NSXMLNS for a
	// namespace declaration, the default one included. It is empty in HTML.
	Space string
	Value string
}

// Local returns the name without its prefix.
func (a Attr) Local() string { return localName(a.Name) }

// Node is a node of a Document. Its strings never alias the input.
type Node struct {
	Type NodeType
	// Name is an element's name as written, with its prefix, and in lower
	// case in HTML; or the target of a processing instruction.
	Name string
	// Space is an element's namespace.
	Space string
	// Attrs are in source order. A pruned tree may leave out those that no
	// syntax reads, such as class, style and data-*.
	Attrs []Attr
	// Data is the content of a node that is no element.
	Data string

	Parent, FirstChild, NextSibling *Node
}

// Local returns the name without its prefix.
func (n *Node) Local() string { return localName(n.Name) }

// Attr returns the value of the attribute with a name, and whether it is there.
func (n *Node) Attr(name string) (string, bool) {
	for i := range n.Attrs {
		if n.Attrs[i].Name == name {
			return n.Attrs[i].Value, true
		}
	}
	return "", false
}

// Text returns all text within the node, as the DOM's textContent does.
func (n *Node) Text() string {
	var b strings.Builder
	n.writeText(&b)
	return b.String()
}

func (n *Node) writeText(b *strings.Builder) {
	if n.Type == TextNode {
		b.WriteString(n.Data)
	}
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		c.writeText(b)
	}
}

// Complete returns the element with nothing pruned within it: every
// attribute, element, text and comment. Its Parent is that of n.
func (n *Node) Complete() *Node { return n }

func localName(name string) string {
	return name[strings.IndexByte(name, ':')+1:]
}

// Document is a parsed HTML or XML document.
type Document struct {
	// Root is the document element. The tree below it holds at least <head>,
	// <body>, each element with an RDFa or Microdata attribute, each that an
	// itemref names, and their ancestors. Nodes of other types may be absent.
	// It is at most MaxDepth deep, so recursion is safe.
	Root *Node
	// XML tells that the XML parser read the document.
	XML bool
	// PublicID and SystemID are the identifiers in the DOCTYPE.
	PublicID, SystemID string
	// BaseHref is the unresolved href of the first <base> that has one.
	BaseHref string
	HasBase  bool
	// Scripts are the JSON-LD script elements, in document order.
	Scripts []Script
}

// Script is a <script type="application/ld+json">.
type Script struct {
	ID string
	// Type is the type attribute as written.
	Type string
	Text string
}

// MaxDepth bounds the nesting of elements.
const MaxDepth = 10_000

func (d *Document) index(n *Node) {
	if n.Type != ElementNode {
		return
	}
	switch n.Local() {
	case "base":
		if !d.HasBase && n.Space == NSHTML {
			d.BaseHref, d.HasBase = n.Attr("href")
		}
	case "script":
		if t, _ := n.Attr("type"); isJSONLD(t) {
			id, _ := n.Attr("id")
			d.Scripts = append(d.Scripts, Script{ID: id, Type: t, Text: n.Text()})
		}
	}
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		d.index(c)
	}
}

func isJSONLD(mediaType string) bool {
	essence, _, _ := strings.Cut(mediaType, ";")
	return strings.EqualFold(strings.TrimSpace(essence), "application/ld+json")
}

// Options say how to read a document.
type Options struct {
	// Charset is the label that came with the document, if any.
	Charset string
	// Strict turns repairs off.
	Strict bool
	// Log receives the repairs. It may be nil.
	Log *repair.Log
}
