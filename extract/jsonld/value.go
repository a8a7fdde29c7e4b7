package jsonld

import "strings"

type kind uint8

const (
	null kind = iota
	boolean
	number
	text
	array
	object
)

// value is a JSON value that, unlike encoding/json's, keeps the order of an
// object's members and the spelling of numbers.
type value struct {
	kind kind
	// key is the value's name in the object that holds it.
	key string
	// text is a string's content, or the spelling of a number or boolean.
	text string
	// items are an array's elements or an object's members. Keys are distinct.
	items []value
}

// member returns an object's member, or nil.
func (v *value) member(key string) *value {
	if v.kind == object {
		for i := range v.items {
			if v.items[i].key == key {
				return &v.items[i]
			}
		}
	}
	return nil
}

// each returns an array's elements, or any other value alone.
func (v *value) each() []value {
	if v.kind == array {
		return v.items
	}
	return []value{*v}
}

// keep removes the items that the function, which may change them, rejects.
func (v *value) keep(f func(*value) bool) {
	n := 0
	for i := range v.items {
		if f(&v.items[i]) {
			v.items[n] = v.items[i]
			n++
		}
	}
	v.items = v.items[:n]
}

// brief shows a value in a message.
func (v *value) brief() string {
	switch v.kind {
	case null:
		return "null"
	case array:
		return "[...]"
	case object:
		return "{...}"
	case text:
		return `"` + clip(v.text) + `"`
	}
	return clip(v.text)
}

func clip(s string) string {
	const most = 80
	if len(s) > most {
		return strings.ToValidUTF8(s[:most], "") + "..."
	}
	return s
}

// visit calls f on a value and on all within it.
func (v *value) visit(f func(*value)) {
	f(v)
	for i := range v.items {
		v.items[i].visit(f)
	}
}

// set replaces a value, which stays under its key.
func (v *value) set(to value) {
	to.key = v.key
	*v = to
}

// remove takes a member out of an object.
func (v *value) remove(key string) {
	v.keep(func(m *value) bool { return m.key != key })
}

func (v *value) scalar() bool { return v.kind != array && v.kind != object }
