// Package microdata turns HTML's Microdata into triples, as the W3C Note
// "Microdata to RDF" (second edition) does with its default registry. It reads
// itemref and itemprop-reverse.
//
// One walk indexes the page's items and properties. After it, the properties
// that an itemref brings in are a ready slice, so time grows with the page
// plus the output, however long the chains of references are.
//
// Parse reads this syntax alone, by the letter of the standard. Package
// extract reads all syntaxes from one parse, and repairs what shops get wrong.
package microdata
