// Package jsonld reads JSON-LD 1.1, in files and in the script elements of
// pages, as RDF statements.
//
// A block is parsed as JSON, and each object at its top takes one of two paths,
// which give the same statements. The direct path reads the part of JSON-LD
// that nearly every shop keeps to: schema.org's context or a small inline one,
// nested nodes, and a top-level @graph. Anything else is expanded by json-gold,
// and the expanded form is walked here. Both take time in line with the input.
//
// No context is ever fetched. That of schema.org is built in; any other remote
// context is an error when strict, and is otherwise reported and left out.
//
// Unless strict, a block that is not JSON is read again as almost-JSON, and an
// object that the standard refuses is mended in ever rougher steps until it
// can be read. Each repair, and each thing dropped, is noted by kind.
package jsonld
