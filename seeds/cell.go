package seeds

import "strings"

// inCell returns the addresses in a cell or a line of plain text. Among other
// words, an address counts if it has a scheme or "www.", or else if it stands
// first or last, so "Lamps of Leeds  lamps.example" and "lamps.example (old)"
// both give one.
func inCell(cell string) ([]Seed, error) {
	var words []string
	for word := range strings.FieldsSeq(cell) {
		if word[0] == '#' && len(words) > 0 {
			break
		}
		words = append(words, unwrap(word))
	}
	var explicit, bare []Seed
	var firstErr error
	for i, word := range words {
		seed, err := Parse(word)
		switch {
		case err != nil && isExplicit(word):
			return nil, err
		case err != nil:
			if len(words) == 1 {
				firstErr = err
			}
		case len(words) > 1 && !strings.Contains(word, ".") && !isExplicit(word) && !strings.HasPrefix(word, "localhost"):
			// A time of day is not a host and a port.
		case isExplicit(word):
			explicit = append(explicit, seed)
		case i == len(bare) || i == len(words)-1:
			bare = append(bare, seed)
		}
	}
	switch {
	case len(explicit) == 1 && len(words) > 1 && isExplicit(words[0]) && len(bare) == 0 && hasSpacedPath(explicit[0], words):
		seed, err := Parse(strings.Join(words, " "))
		if err != nil {
			return nil, err
		}
		return []Seed{seed}, nil
	case len(explicit) > 0:
		return explicit, nil
	case len(bare) > 0:
		return bare, nil
	case firstErr != nil:
		return nil, firstErr
	}
	return nil, errNoAddress
}

// hasSpacedPath reports whether the words after an address continue its path,
// as in https://shop.example/site map.xml.
func hasSpacedPath(s Seed, words []string) bool {
	last := words[len(words)-1]
	return !strings.HasSuffix(s.URL.Path, "/") && !isSitemapName(words[0]) && (isSitemapName(last) || strings.HasSuffix(last, ".html"))
}

// unwrap removes the brackets, quotes and punctuation around an address.
func unwrap(word string) string {
	if _, target, ok := strings.Cut(word, "]("); ok { // a Markdown link
		word = "(" + target
	}
	word = strings.TrimRight(trim(word), ",;")
	for _, pair := range [...][2]string{{"<", ">"}, {"(", ")"}, {`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}, {"`", "`"}} {
		if inner, ok := strings.CutPrefix(word, pair[0]); ok {
			word = strings.TrimSuffix(inner, pair[1])
		}
	}
	return word
}

// isExplicit reports whether text says of itself that it is an address.
func isExplicit(text string) bool {
	return strings.Contains(text, "://") || len(text) > 4 && strings.EqualFold(text[:4], "www.")
}

func looksLikeAddress(text string) bool {
	return isExplicit(text) || !strings.Contains(text, " ") && strings.ContainsAny(strings.TrimRight(text, ".:"), ".:@")
}
