package markup

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strings"

	"golang.org/x/net/html/charset"
)

// TokenType tells the tokens of an XML stream apart.
type TokenType uint8

// The types of token. An empty element gives a start and an end.
const (
	StartToken TokenType = iota + 1
	EndToken
	TextToken
	CommentToken
	ProcInstToken
)

// Token is a piece of an XML stream, with references and namespaces resolved.
type Token struct {
	Type TokenType
	// Name is an element's name as written, with its prefix, or the target
	// of a processing instruction.
	Name string
	// Space is an element's namespace.
	Space string
	// Attrs belong to a start tag. The slice is valid until the next call of
	// Next; its strings stay valid.
	Attrs []Attr
	// Data is the content of text, a comment or a processing instruction.
	// One run of text may come as several tokens.
	Data string
}

// Local returns the name without its prefix.
func (t Token) Local() string { return localName(t.Name) }

// XMLReader reads the tokens within the document element of an XML stream,
// that element's own tags included. It checks that tags match.
type XMLReader struct {
	d                  *xml.Decoder
	open               []openElement
	bound              []binding
	publicID, systemID string
}

type openElement struct {
	name, space string
	bindings    int
}

type binding struct{ prefix, space string }

// NewXMLReader starts reading XML from r.
func NewXMLReader(r io.Reader, _ Options) *XMLReader {
	d := xml.NewDecoder(r)
	d.CharsetReader, d.Entity = charset.NewReaderLabel, map[string]string{}
	return &XMLReader{d: d, bound: []binding{{"xml", NSXML}, {"xmlns", NSXMLNS}}}
}

// Line returns the number of the line being read.
func (r *XMLReader) Line() int {
	line, _ := r.d.InputPos()
	return line
}

func (r *XMLReader) space(name string) string {
	prefix := name[:max(strings.IndexByte(name, ':'), 0)]
	for i := len(r.bound) - 1; i >= 0; i-- {
		if r.bound[i].prefix == prefix {
			return r.bound[i].space
		}
	}
	return ""
}

func qualified(n xml.Name) string {
	if n.Space == "" {
		return n.Local
	}
	return n.Space + ":" + n.Local
}

// Next returns the next token, and io.EOF after the document element's end.
func (r *XMLReader) Next() (Token, error) {
	for {
		raw, err := r.d.RawToken()
		if errors.Is(err, io.EOF) && len(r.open) > 0 {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return Token{}, err
		}
		var t Token
		switch raw := raw.(type) {
		case xml.StartElement:
			t = Token{Type: StartToken, Name: qualified(raw.Name)}
			bindings := len(r.bound)
			for _, a := range raw.Attr {
				name := qualified(a.Name)
				if name == "xmlns" || a.Name.Space == "xmlns" {
					r.bound = append(r.bound, binding{strings.TrimPrefix(name[5:], ":"), a.Value})
				}
				t.Attrs = append(t.Attrs, Attr{Name: name, Value: a.Value})
			}
			for i, a := range t.Attrs {
				if a.Name == "xmlns" {
					t.Attrs[i].Space = NSXMLNS
				} else if strings.Contains(a.Name, ":") {
					t.Attrs[i].Space = r.space(a.Name)
				}
			}
			t.Space = r.space(t.Name)
			r.open = append(r.open, openElement{t.Name, t.Space, bindings})
		case xml.EndElement:
			if len(r.open) == 0 || r.open[len(r.open)-1].name != qualified(raw.Name) {
				return Token{}, errors.New("mismatched end tag")
			}
			e := r.open[len(r.open)-1]
			r.open, r.bound = r.open[:len(r.open)-1], r.bound[:e.bindings]
			return Token{Type: EndToken, Name: e.name, Space: e.space}, nil
		case xml.CharData:
			t = Token{Type: TextToken, Data: string(raw)}
		case xml.Comment:
			t = Token{Type: CommentToken, Data: string(raw)}
		case xml.ProcInst:
			t = Token{Type: ProcInstToken, Name: raw.Target, Data: string(raw.Inst)}
		case xml.Directive:
			if m := regexp.MustCompile(`^DOCTYPE\s+\S+\s+PUBLIC\s+"(.*?)"\s+"(.*?)"`).FindSubmatch(raw); m != nil {
				r.publicID, r.systemID = string(m[1]), string(m[2])
			}
			for _, m := range regexp.MustCompile(`<!ENTITY\s+(\S+)\s+["'](.*?)["']`).FindAllSubmatch(raw, -1) {
				r.d.Entity[string(m[1])] = string(m[2])
			}
		}
		if len(r.open) > 0 && t.Type != 0 {
			return t, nil
		}
	}
}

// ParseXML reads an XML document into a tree.
func ParseXML(body []byte, o Options) (*Document, error) {
	r := NewXMLReader(bytes.NewReader(body), o)
	d := &Document{XML: true}
	var parent *Node
	link := &d.Root
	for {
		t, err := r.Next()
		if err != nil {
			return nil, err
		}
		if t.Type == EndToken {
			link, parent = &parent.NextSibling, parent.Parent
			if parent == nil {
				d.PublicID, d.SystemID = r.publicID, r.systemID
				d.index(d.Root)
				return d, nil
			}
			continue
		}
		n := &Node{Name: t.Name, Space: t.Space, Attrs: t.Attrs, Data: t.Data, Parent: parent}
		*link, link = n, &n.NextSibling
		switch t.Type {
		case StartToken:
			parent, link = n, &n.FirstChild
		case TextToken:
			n.Type = TextNode
		case CommentToken:
			n.Type = CommentNode
		case ProcInstToken:
			n.Type = ProcInstNode
		}
	}
}
