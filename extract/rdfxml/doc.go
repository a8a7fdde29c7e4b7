// Package rdfxml turns RDF/XML into triples, by "RDF 1.1 XML Syntax".
//
// It streams: each triple goes to the sink as soon as it is known, so a dump of
// any length is read in flat memory. The one exception is strict reading, which
// remembers a hash of each rdf:ID in order to refuse a second use. Entities
// declared in the DOCTYPE are expanded, and external ones are never fetched.
//
// Parse reads by the letter of the standard. Package extract also repairs what
// shops get wrong.
package rdfxml
