package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	versionKey    = "version"
	formatVersion = 1
)

// MarshalJSON writes every setting in the form of the config file.
func (c Config) MarshalJSON() ([]byte, error) {
	return append(object{{versionKey, formatVersion}}, encodeSettings(table(&c))...).MarshalJSON()
}

// UnmarshalJSON reads the form of the config file. Absent keys get their defaults.
func (c *Config) UnmarshalJSON(data []byte) error {
	if err := checkSyntax(data); err != nil {
		return err
	}
	members, err := readObject(bytes.TrimSpace(data))
	if err != nil {
		return err
	}
	// The version goes first: a newer format explains any unknown key.
	if i := slices.IndexFunc(members, func(m member) bool { return m.key == versionKey }); i >= 0 {
		var n int
		if err := count(&n, 1).decode(members[i].raw); err != nil {
			return fmt.Errorf("%s: %w", versionKey, err)
		}
		if n > formatVersion {
			return fmt.Errorf("%s: format %d is newer than format %d, which this grcrawler reads; upgrade grcrawler", versionKey, n, formatVersion)
		}
	}
	read := Default()
	if err := decodeSettings(append(table(&read), Setting{Key: versionKey, value: anyCount(new(int))}), members); err != nil {
		return err
	}
	*c = read
	return nil
}

func checkSyntax(data []byte) error {
	if len(bytes.TrimSpace(data)) == 0 {
		return errors.New("the file is empty; {} stands for the defaults")
	}
	err := json.Unmarshal(data, new(json.RawMessage))
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return err
	}
	at := max(int(syntax.Offset)-1, 0)
	before, rest := string(data[:at]), string(data[at:])
	hint := ""
	switch {
	case strings.Contains(err.Error(), "escape"):
		hint = `; a backslash is written \\`
	case rest[0] == '/' || rest[0] == '#':
		hint = "; JSON has no comments"
	case strings.HasSuffix(strings.TrimSpace(before), ",") && (rest[0] == '}' || rest[0] == ']'):
		hint = "; remove the comma before it"
	case rest[0] == '\'' || rest[0] > '~':
		hint = `; use plain spaces and straight double quotes (")`
	}
	line := 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
	return fmt.Errorf("line %d: not valid JSON: %w%s", line, err, hint)
}

func decodeSettings(settings []Setting, members []member) error {
	keys := make([]string, len(settings))
	for i, s := range settings {
		keys[i] = s.Key
	}
	for _, m := range members {
		i := slices.Index(keys, m.key)
		if i < 0 {
			return fmt.Errorf("unknown key %q; the nearest is %q", m.key, nearest(m.key, keys))
		}
		if err := settings[i].value.decode(m.raw); err != nil {
			return fmt.Errorf("%s: %w", m.key, err)
		}
	}
	return nil
}

func encodeSettings(settings []Setting) object {
	var o object
	for _, s := range settings {
		if v := s.value.encode(); v != nil {
			o = append(o, field{s.Key, v})
		}
	}
	return o
}

// member is one key of an object being read.
type member struct {
	key string
	raw json.RawMessage
}

// readObject splits valid JSON into its members, and refuses a repeated key.
func readObject(raw json.RawMessage) ([]member, error) {
	dec := json.NewDecoder(bytes.NewReader(raw))
	if open, err := dec.Token(); err != nil || open != json.Delim('{') {
		return nil, errors.New(`want an object, written {"key": value, ...}`)
	}
	var members []member
	seen := map[string]bool{}
	for dec.More() {
		token, err := dec.Token()
		if err != nil {
			return nil, err
		}
		var m member
		m.key, _ = token.(string)
		if seen[m.key] {
			return nil, fmt.Errorf("key %q is given twice; keep one", m.key)
		}
		seen[m.key] = true
		if err := dec.Decode(&m.raw); err != nil {
			return nil, err
		}
		members = append(members, m)
	}
	return members, nil
}

func jsonString(raw json.RawMessage) (string, bool) {
	var s string
	ok := raw[0] == '"' && json.Unmarshal(raw, &s) == nil
	return s, ok
}

// brief shortens JSON for a message.
func brief(raw json.RawMessage) string {
	const most = 60
	s := strings.Join(strings.Fields(string(raw)), " ")
	if len(s) > most {
		return strings.ToValidUTF8(s[:most], "") + "..."
	}
	return s
}

// object is a JSON object that is written in order.
type object []field

type field struct {
	key   string
	value any
}

func (o object) MarshalJSON() ([]byte, error) {
	b := bytes.NewBufferString("{")
	enc := json.NewEncoder(b)
	enc.SetEscapeHTML(false)
	for i, f := range o {
		if i > 0 {
			b.WriteByte(',')
		}
		if err := enc.Encode(f.key); err != nil {
			return nil, err
		}
		b.WriteByte(':')
		if err := enc.Encode(f.value); err != nil {
			return nil, err
		}
	}
	b.WriteByte('}')
	var compact bytes.Buffer
	err := json.Compact(&compact, b.Bytes())
	return compact.Bytes(), err
}
