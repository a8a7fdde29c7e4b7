// Package focus learns which of a site's addresses lead to offers.
//
// A Model is a logistic regression, trained after each page, over hashed
// features of an address's form: its segments, their shapes and lengths, its
// words and its query names. It knows no vocabulary, so it works in any
// language and on meaningless addresses. It is optimistic about forms that it
// has not met, which makes it try each of them.
package focus

import (
	"encoding/binary"
	"math"
)

const (
	size     = 1024
	optimism = 1.5
	rate     = 6.0
	// Promising is the score from which an address is worth fetching at once.
	Promising = 0.7
)

// Model is one site's experience. The zero value has none.
type Model struct{ weights [size]float32 }

// Score estimates the chance that an address has product data.
func (m *Model) Score(address string) float64 {
	var f features
	f.read(address)
	return m.score(&f)
}

func (m *Model) score(f *features) float64 {
	sum := optimism
	for _, i := range f.list[:f.n] {
		sum += float64(m.weights[i])
	}
	return 1 / (1 + math.Exp(-sum))
}

// Learn records what an address turned out to hold.
func (m *Model) Learn(address string, product bool) {
	var f features
	f.read(address)
	miss := -m.score(&f)
	if product {
		miss++
	}
	step := float32(rate * miss / float64(f.n))
	for _, i := range f.list[:f.n] {
		m.weights[i] += step
	}
}

// Bytes returns the model for Load.
func (m *Model) Bytes() []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, m.weights[:]) // a fixed size cannot fail
	return data
}

// Load returns a saved model, or a new one if data holds none.
func Load(data []byte) *Model {
	m := &Model{}
	if len(data) == 4*size {
		_, _ = binary.Decode(data, binary.LittleEndian, m.weights[:]) // the length has been checked
	}
	return m
}
