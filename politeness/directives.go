package politeness

import (
	"slices"
	"strings"
	"unicode"
)

// Directives is what a page asks of a crawler. The zero value asks nothing, and
// a restriction once added stays, whatever else the page says.
type Directives struct {
	NoIndex, NoFollow bool
}

// AddMeta reads a meta element. It counts if it is named "robots" or after the
// crawler, whose product token is agent (see [Robots.For]).
func (d *Directives) AddMeta(agent, name, content string) {
	name = strings.ToLower(strings.TrimSpace(name))
	if name == "robots" || name == "x-robots-tag" || slices.Contains(names(agent), name) {
		d.AddHeader(agent, content)
	}
}

// AddHeader reads the values of X-Robots-Tag headers. A prefix such as
// "otherbot:" holds until the next prefix or the end of its value.
func (d *Directives) AddHeader(agent string, values ...string) {
	for _, value := range values {
		ours := true
		for item := range strings.FieldsFuncSeq(strings.ToLower(value), func(r rune) bool { return r == ',' || r == ';' }) {
			if prefix, rest, ok := strings.Cut(item, ":"); ok && isAgentPrefix(strings.TrimSpace(prefix)) {
				name := strings.TrimSpace(prefix)
				ours, item = name == "*" || name == "robots" || slices.Contains(names(agent), name), rest
			}
			if ours {
				d.add(item)
			}
		}
	}
}

func (d *Directives) add(item string) {
	isSetting := false // "none" in "max-image-preview: none" is that setting's value
	for word := range strings.FieldsFuncSeq(item, unicode.IsSpace) {
		word = strings.Trim(word, `"'`)
		none := word == "none" && !isSetting
		d.NoIndex = d.NoIndex || none || word == "noindex"
		d.NoFollow = d.NoFollow || none || word == "nofollow"
		isSetting = strings.HasSuffix(word, ":")
	}
}

// isAgentPrefix tells a crawler's name from what else may precede a colon: a
// directive with a value, or part of a date.
func isAgentPrefix(s string) bool {
	return s != "" && !unicode.IsDigit(rune(s[0])) && !strings.ContainsAny(s, " \t") &&
		!strings.HasPrefix(s, "max-") && s != "unavailable_after"
}
