// Package xmllit writes markup as the text of a literal. RDF/XML, RDFa's XML
// literals and RDFa's HTML literals each have their own form.
package xmllit

import (
	"strings"

	"github.com/grcrawler/grcrawler/internal/markup"
)

// Binding gives a prefix its namespace. The default namespace has no prefix.
type Binding struct{ Prefix, Space string }

func (b Binding) attr() markup.Attr {
	if b.Prefix == "" {
		return markup.Attr{Name: "xmlns", Value: b.Space}
	}
	return markup.Attr{Name: "xmlns:" + b.Prefix, Value: b.Space}
}

// The escapes of Canonical XML, section 2.3.
var (
	textEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#xD;")
	attrEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;", "\t", "&#x9;", "\n", "&#xA;", "\r", "&#xD;")
)

// output collects a literal.
type output struct{ strings.Builder }

func (o *output) write(parts ...string) {
	for _, part := range parts {
		o.WriteString(part)
	}
}

func (o *output) startTag(name string, attrs []markup.Attr, escaper *strings.Replacer) {
	o.write("<", name)
	for _, a := range attrs {
		o.write(" ", a.Name, `="`, escaper.Replace(a.Value), `"`)
	}
	o.write(">")
}

func (o *output) endTag(name string)  { o.write("</", name, ">") }
func (o *output) comment(text string) { o.write("<!--", text, "-->") }

func (o *output) instruction(target, data string) {
	if data != "" {
		target += " "
	}
	o.write("<?", target, data, "?>")
}

func prefixOf(name string) string { return name[:max(strings.IndexByte(name, ':'), 0)] }

func isDeclaration(name string) bool { return name == "xmlns" || strings.HasPrefix(name, "xmlns:") }
