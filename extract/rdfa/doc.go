// Package rdfa turns RDFa into triples: RDFa Core 1.1 in HTML, XHTML, XML and
// SVG, and RDFa 1.0 in XHTML.
//
// The root element's version attribute chooses between 1.0 and 1.1; without
// one the DOCTYPE does, and the default is 1.1. The numbered steps in the code
// are those of RDFa Core 1.1, section 7.5. Vocabulary expansion and the
// processor graph, both optional, are not implemented.
//
// Parse reads this syntax alone, by the letter of the standard. Package
// extract reads all syntaxes from one parse, and repairs what shops get wrong.
package rdfa
