// Package ntriples holds RDF terms, and reads and writes N-Triples and N-Quads.
//
// It cannot write an invalid line. IRIs are checked by RFC 3987, language
// tags by BCP 47 and text for valid UTF-8; a statement that fails is refused
// whole. What is written is canonical N-Triples, so equal statements give
// equal bytes.
package ntriples
