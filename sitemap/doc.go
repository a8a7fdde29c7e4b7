// Package sitemap streams the entries of a sitemap in flat memory.
//
// [Read] judges by content, never by name or media type. It reads XML sitemaps
// and indexes, Semantic Sitemaps, RSS, Atom and plain lists, gzipped or not. A
// file need not be well formed: a dirty or cut-off one gives every entry that
// can be read. [Sniff] tells a sitemap from a page by its first bytes.
package sitemap
