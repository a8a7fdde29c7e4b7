// Package extract reads the structured data of a document as RDF triples.
//
// Document decodes and parses a page once, and gives its RDFa, Microdata and
// JSON-LD, or the triples of a file of RDF/XML, JSON-LD or N-Triples. On
// request it also gives what a crawler needs: the title, the readable text,
// links and directives to robots. Stream reads a dump of any length.
//
// By default, what a shop plainly meant is read even where it breaks the
// standards, and each such Repair is recorded. Nothing is ever fetched.
// docs/extraction.md lists the repairs and limits.
package extract
