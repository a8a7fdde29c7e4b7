package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// headers is the value of report_headers.
type headers struct{ p *map[string]string }

func (v headers) String() string { return strings.Join(slices.Sorted(maps.Keys(*v.p)), ",") }

func (v headers) encode() any {
	if *v.p == nil {
		return object{}
	}
	return *v.p
}

func (v headers) decode(raw json.RawMessage) error {
	members, err := readObject(raw)
	if err != nil {
		return err
	}
	*v.p = nil
	if len(members) > 0 {
		*v.p = map[string]string{}
	}
	for _, m := range members {
		s, ok := jsonString(m.raw)
		if !ok {
			return fmt.Errorf("%q: want a string in double quotes", m.key)
		}
		(*v.p)[m.key] = s
	}
	return v.check()
}

func (v headers) check() error {
	seen := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(*v.p)) {
		if seen[strings.ToLower(name)] {
			return fmt.Errorf("header %q is given twice", name)
		}
		seen[strings.ToLower(name)] = true
		if err := checkHeader(name, (*v.p)[name]); err != nil {
			return fmt.Errorf("%q: %w", name, err)
		}
	}
	return nil
}

func checkHeader(name, template string) error {
	if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(template) {
		return errors.New("not a valid HTTP header")
	}
	variables := 0
	if _, err := expand(template, func(string) (string, error) { variables++; return "", nil }); err != nil {
		return err
	}
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' })
	for _, secret := range []string{"authorization", "auth", "cookie", "key", "apikey", "token", "secret", "password"} {
		if variables == 0 && slices.Contains(words, secret) && !slices.Contains(words, "idempotency") {
			return errors.New(`a secret must come from the environment: write, for example, "Bearer ${REPORT_TOKEN}"`)
		}
	}
	return nil
}

// expand replaces each ${NAME} in template.
func expand(template string, lookup func(string) (string, error)) (string, error) {
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(template, "${")
		b.WriteString(before)
		if !found {
			return b.String(), nil
		}
		name, after, closed := strings.Cut(rest, "}")
		if !closed || name == "" || checkVariable(name) != nil {
			return "", errors.New("an environment variable is written ${NAME}")
		}
		s, err := lookup(name)
		if err != nil {
			return "", err
		}
		b.WriteString(s)
		template = after
	}
}

// ReportHeader returns the report's headers with their variables filled in by
// getenv. An error never shows a variable's value.
func ReportHeader(c Config, getenv func(string) string) (http.Header, error) {
	header := http.Header{}
	for _, name := range slices.Sorted(maps.Keys(c.ReportHeaders)) {
		filled, err := expand(c.ReportHeaders[name], func(variable string) (string, error) {
			s := strings.TrimSpace(getenv(variable))
			if s == "" || !httpguts.ValidHeaderFieldValue(s) {
				return "", fmt.Errorf("set the environment variable %s to one line of text", variable)
			}
			return s, nil
		})
		if err != nil {
			return nil, fmt.Errorf("report_headers: %q: %w", name, err)
		}
		header.Set(name, filled)
	}
	return header, nil
}
