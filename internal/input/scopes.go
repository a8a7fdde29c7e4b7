package input

import (
	"hash/fnv"
	"strconv"
)

// scopes keeps apart the blank nodes of documents that share an address: files
// under one --base, or two captures of a page. It is a Bloom filter, so its
// size is fixed; a false alarm only gives a page other labels.
type scopes struct {
	seen    []uint64
	repeats int
}

const scopeBits = 1 << 24

// next returns the extract.Options.Scope for a document, which is empty the
// first time that an address is seen.
func (s *scopes) next(base string) string {
	if s.seen == nil {
		s.seen = make([]uint64, scopeBits/64)
	}
	h := fnv.New64a()
	h.Write([]byte(base))
	sum, fresh := h.Sum64(), false
	for _, bit := range [...]uint64{sum % scopeBits, sum >> 20 % scopeBits, sum >> 40} {
		fresh = fresh || s.seen[bit/64]&(1<<(bit%64)) == 0
		s.seen[bit/64] |= 1 << (bit % 64)
	}
	if fresh {
		return ""
	}
	s.repeats++
	return strconv.Itoa(s.repeats)
}
